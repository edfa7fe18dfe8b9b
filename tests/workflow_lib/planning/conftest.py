import pytest
import yaml
from snakemake.utils import update_config
from support.workflow import ROOT


@pytest.fixture
def config_with():
    """The shipped config under an overlay, merged as Snakemake does it."""

    def merged(**overlay):
        config = {}
        for name in ("config.yaml", "workflow/supplement.yaml"):
            update_config(config, yaml.safe_load((ROOT / name).read_text()))
        update_config(config, overlay)
        return config

    return merged

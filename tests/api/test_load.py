import json
from pathlib import Path

import pytest
import xarray as xr
from support.fields import burgers, field

import pdesift

# Results as version 0.1.0 wrote them, in format 1.
RELEASED = sorted((Path(__file__).parent / "released").iterdir())


def holds(new, old):
    """Whether all that was stored is still there."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items() if key != "format_version")
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.name)
def test_format_1_opens_whole(path):
    text = xr.load_dataset(path).attrs["result"] if path.suffix == ".nc" else path.read_text()
    result = pdesift.load(path)
    assert holds(result.to_dict(), json.loads(text))
    assert "u_t = " in str(result) and result.to_latex()


def test_a_loaded_result_is_checked_on_the_data_that_it_is_given(tmp_path):
    pdesift.discover(field(burgers)).to_json(tmp_path / "result.json")
    result = pdesift.load(tmp_path / "result.json")
    assert result.check(field(burgers)[20:]).status == "good"
    with pytest.raises(pdesift.InputError, match="no data of its own"):
        result.check()
    with pytest.raises(pdesift.InputError, match="same names"):
        result.check(field(burgers, name="h"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no result"), ("[1]", "no result"), ('{"format_version": 99}', "upgrade")],
)
def test_other_files_are_refused(text, cause, tmp_path):
    (tmp_path / "other.json").write_text(text)
    with pytest.raises(pdesift.InputError, match=cause):
        pdesift.load(tmp_path / "other.json")

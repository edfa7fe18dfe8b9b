"""A faulty config is refused while the Snakefile loads, and so before any job."""

import pytest
import yaml
from snakemake.api import ConfigSettings, ResourceSettings, SnakemakeApi
from snakemake.exceptions import WorkflowError
from support.workflow import ROOT

RELEASED_OVERLAY = """
seeds: [0, 4]
models: [burgers, kdv]
simulation:
  burgers: {coefficients: {u_t: {u_xx: 0.05}}}
corruption:
  kdv: {outliers: 5, noise: 0.01}
settings:
  burgers: {methods: {dlrsr: {regress: {refit_every: 2}}}}
breakdown: {seeds: [0]}
generality: {seeds: [0]}
datasets:
  tank:
    files: [repaired.nc]
    methods: [sift, dlrsr]
    read: {var: u}
    search: {degree: 2, extra: [sin(u)]}
    settings: {dlrsr: {regress: {penalty: 0.3}}}
"""


def load(overlay, folder):
    with SnakemakeApi() as api:
        api.workflow(
            ResourceSettings(cores=1),
            config_settings=ConfigSettings(configfiles=[overlay]),
            snakefile=ROOT / "Snakefile",
            workdir=folder,
        ).list_rules()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: [1]", "'seed' was unexpected"),
        ("models: [burger]", "Unknown name 'burger'"),
        ("methods: {constant: [dlsr]}", "Unknown method 'dlsr'"),
        ("corruption: {kdv: {outlier: 1}}", "corruption.kdv: .*'outlier'"),
        ("corruption: {kvd: {outliers: 1}}", "Unknown name 'kvd'"),
        ("simulation: {kdv: {points: {y: 8}}}", "no axis 'y'"),
        ("simulation: {kdv: {step: 1e-3}}", "simulation.kdv.step: .*1.0e-3"),
        ("settings: {ks: {u: {denoise: {sparsty: 1}}}}", "no setting 'sparsty'"),
        ("settings: {ks: {methods: {sift: {library: {width: 1}}}}}", "no setting 'width'"),
        ("{models: [kdv], settings: {ks: {default: {library: {spaec: 1}}}}}", "'spaec'"),
        ("datasets: {a: {files: a.nc, search: {degre: 2}}}", "'degre' was unexpected"),
        ("datasets: {a: {files: a.nc, settings: {str: {regress: {rige: 1}}}}}", "'rige'"),
        ("sampling: {cases: {samplings: {few: {point: 9}}}}", "'point' was unexpected"),
        ("sampling: {sweep: {models: [kvd]}}", "Unknown name 'kvd'"),
        ("sampling: {intervals: {models: [kdv]}}", "equations.kdv: Give this model"),
        ("sampling: {intervals: {equations: {kpz: {truth: {D: 1}}}}}", "D is no parameter"),
        ("generality: {trials: {without: [luck]}}", "Unknown rule 'luck'"),
        ("generality: {trials: {cases: '(flaw'}}", "trials.cases: .*no regular expression"),
        ("generality: {trials: {cases: ^flow}}", "No case's name matches"),
        ("generality: {trials: {settings: {library: {form: week}}}}", "Unknown name 'week'"),
        ("datasets: {../a: {files: a.nc}}", "does not match"),
    ],
)
def test_refuses_a_mistake_and_names_it(text, message, tmp_path):
    (tmp_path / "overlay.yaml").write_text(text)
    with pytest.raises(WorkflowError, match=message):
        load(tmp_path / "overlay.yaml", tmp_path)


def test_the_overlay_of_the_first_release_loads(tmp_path):
    (tmp_path / "overlay.yaml").write_text(RELEASED_OVERLAY)
    load(tmp_path / "overlay.yaml", tmp_path)


def test_the_quick_overlay_loads_and_the_cluster_profile_names_only_real_rules(tmp_path, capsys):
    load(ROOT / "workflow" / "quick.yaml", tmp_path)
    rules = {line.split()[0] for line in capsys.readouterr().out.splitlines() if line.strip()}
    profile = yaml.safe_load((ROOT / "profiles" / "slurm" / "config.yaml").read_text())
    assert (
        {"simulate", "identify"} <= set(profile["set-resources"]) | set(profile["groups"]) <= rules
    )

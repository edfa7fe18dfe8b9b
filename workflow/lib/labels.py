"""What tables and figures call the methods and scenarios."""

METHODS = {
    "dlrsr": "DLrSR",
    "str": "STR",
    "rstr": "rSTR",
    "sgtr": "SGTR",
    "rsgtr": "rSGTR",
    "median_weak": "median filter, then weak form",
}
SCENARIOS = {"clean": "no outliers", "u": "outliers in U", "u_ut": "outliers in U and Ut"}


def method_label(method: str) -> str:
    return METHODS.get(method, method)


def scenario_label(scenario: str, maths: bool = False) -> str:
    label = SCENARIOS.get(scenario, scenario)
    return label.replace(" Ut", " $U_t$").replace(" U", " $U$") if maths else label

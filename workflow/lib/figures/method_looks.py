"""Each method has one colour and one marker in all figures."""

from pdesift.report.style import BLUE, GREEN, GREY, ORANGE, PURPLE, VERMILION

_METHODS = {
    "published": (GREY, "s"),
    "sift": (VERMILION, "o"),
    "dlrsr": (BLUE, "s"),
    "rstr": (GREEN, "^"),
    "rsgtr": (GREEN, "^"),
    "str": (ORANGE, "v"),
    "sgtr": (ORANGE, "v"),
    "median_weak": (PURPLE, "D"),
}

_OTHER = (GREY, "P")


def method_colour(method: str) -> str:
    return _METHODS.get(method, _OTHER)[0]


def method_marker(method: str) -> str:
    return _METHODS.get(method, _OTHER)[1]

"""The library's messages name Python's arguments. This respells them as the command's flags."""

import re

# Arguments whose flag has the same name.
OPTIONS = (
    "average|bins|boundary|bounds|coords|degree|dims|dt|errors|estimator|exclude|extra|fields|frames"
    "|geometry|include|lags|lhs|method|missing|order|origin|radius|scalars|select|start|terms|time"
    "|var|vary"
)
_OPTION = re.compile(rf'`({OPTIONS})(?:=("?)([^`]*)\2)?`')
_SCALAR = re.compile(r'`scalars=\{"(\w+)": VALUE\}`')
_SPACING = re.compile(r"`spacing=\{([^`]*)\}`")


def as_flags(message: str) -> str:
    """`var` becomes --var, `dims="t,x"` --dims t,x, and `spacing={"x": STEP}` --dx STEP."""
    message = _SPACING.sub(lambda m: re.sub(r'"(\w+)":', r"--d\1", m[1]).replace(",", ""), message)
    message = message.replace("`spacing`", "--dt, --dx, --dy or --dz")
    message = _SCALAR.sub(r"--scalars \1=VALUE", message)
    message = message.replace("`t`", "--until or --times")
    return _OPTION.sub(lambda m: f"--{m[1]} {m[3]}" if m[3] else f"--{m[1]}", message)

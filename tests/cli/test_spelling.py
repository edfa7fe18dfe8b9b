import numpy as np
import pytest
from support.saving import wave

from pdesift.cli.spelling import as_flags


@pytest.mark.parametrize(
    ("message", "respelled"),
    [
        ("choose with `var` from u, v", "choose with --var from u, v"),
        ('give `dims="t,x"` or `dims="x,t"`.', "give --dims t,x or --dims x,t."),
        ('`spacing={"x": STEP, "t": STEP}`', "--dx STEP --dt STEP"),
        ("`repair` takes one file", "`repair` takes one file"),
    ],
)
def test_arguments_become_flags(message, respelled):
    assert as_flags(message) == respelled


def test_refusals_and_the_notes_of_repair_name_flags(pdesift_command):
    u = wave()
    np.save("bare.npy", u)
    assert "--dims x,t, and give their spacing with --dx STEP --dt STEP" in (
        pdesift_command("discover", "bare.npy").err
    )
    np.savez("square.npz", u=u.values[..., None] * np.cos(u.x.values), t=u.t, x=u.x, y=u.x)
    assert "--dims gives another order" in pdesift_command("repair", "square.npz").out

"""`sift`'s library: that of the weak form on full grids, and that of the joint fit otherwise."""

from collections.abc import Sequence

import xarray as xr

from pdesift.core.search import Search
from pdesift.sift import joint, weak
from pdesift.sift.sampling import needs_joint_fit
from pdesift.sift.weak_form.weak_library import WeakLibrary


def build(runs: Sequence[xr.Dataset], search: Search) -> WeakLibrary | joint.JointLibrary:
    return (joint if any(map(needs_joint_fit, runs)) else weak).build(runs, search)


time_derivative = weak.time_derivative


def from_dataset(data: xr.Dataset) -> WeakLibrary | joint.JointLibrary:
    return (joint if "joint" in data.attrs else weak).from_dataset(data)

"""Radial symmetry and the globe, against exact solutions."""

import numpy as np
import pytest
from support.curved import on_a_sphere, radial
from support.opening import open_runs

import pdesift
from pdesift.core.errors import InputError
from pdesift.core.geometry import Geometry
from pdesift.reading.notes import notes_of

LAT, LON = np.arange(40.0, 70), np.arange(0.0, 64, 2)
REGION = on_a_sphere(LAT, LON)


@pytest.mark.parametrize(("kind", "power"), [("cylindrical", 1), ("spherical", 2)])
def test_radial_diffusion(kind, power):
    result = pdesift.discover(radial(kind), geometry=kind)
    found = {str(term): c for term, c in result.equations[0].coefficients.items()}
    assert found == pytest.approx({"u_rr": 0.05, "u_r/r": 0.05 * power}, 0.01)
    assert any("line at r = 0" in note for note in result.notes)
    fitted = pdesift.fit(radial(kind), "u_t = D*laplacian(u)", geometry=kind)
    assert fitted.parameters["D"].value == pytest.approx(0.05, 0.01)


def test_one_diffusivity_on_a_sphere():
    (entry,) = pdesift.discover(REGION, radius=1).equations[0].groups
    assert (entry.group.text, entry.coefficient) == ("laplacian(u)", pytest.approx(0.001, 0.02))


@pytest.mark.parametrize("north", ["degrees_north", "degree_north", "degree_N", "degreesN"])
def test_cf_units_select_the_earth(north):
    data = REGION.rename(lat="j", lon="i")
    data = data.assign_coords(j=data.j.assign_attrs(units=north))
    (run,) = open_runs(data)
    assert Geometry.of(run) == Geometry(("i", "j"), "globe", ("j", "i"), 6371000)
    assert np.array_equal(run.j, LAT) and any("the Earth" in note for note in notes_of(run))


def test_the_papers_methods_refuse_curved_space():
    with pytest.raises(InputError, match="curved space"):
        pdesift.discover(REGION, "str")


def test_what_stays_flat():
    bare = REGION.assign_coords(lat=LAT, lon=LON)
    flat = open_runs(REGION, geometry="flat")
    for runs in (flat, open_runs(flat), open_runs(REGION.isel(lat=0)), open_runs(bare)):
        assert Geometry.of(runs[0]).kind == "flat"
    assert Geometry.of(open_runs(bare, geometry="globe")[0]).kind == "globe"


def test_poles_are_left_out_of_grids_and_samples_but_not_of_a_repair():
    globe = on_a_sphere(np.arange(90.0, -91, -10), np.arange(0.0, 360, 15))
    samples = globe.to_dataframe().reset_index().sample(500, random_state=0)
    for (run,) in (open_runs(globe), open_runs(samples, geometry="globe")):
        assert (run.lat.min(), run.lat.max(), np.ptp(run.lon.values)) == (-80, 80, 345)
    assert pdesift.repair(globe).cleaned.notnull().all()


@pytest.mark.parametrize("lon", [np.arange(-24.0, 24, 2), np.arange(-130.0, 130, 5)])
def test_wrapped_longitudes_are_one_region(lon):
    data = on_a_sphere(LAT, lon)
    (run,) = open_runs(data.assign_coords(lon=data.lon.copy(data=lon % 360)).sortby("lon"))
    assert np.array_equal(run.lon, lon) and np.array_equal(run.u, data)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (radial("spherical", np.linspace(-1, 1, 20)), {"geometry": "spherical"}, "negative"),
        (radial("spherical"), {"geometry": "round"}, "Unknown `geometry`"),
        (radial("spherical"), {"radius": 2}, "needs a latitude"),
        (radial("spherical"), {"geometry": "spherical", "radius": 2}, "that of a globe"),
        (REGION, {"radius": -1}, "positive"),
        (REGION.rename(lat="y", lon="x"), {"geometry": "cylindrical"}, "name that axis r"),
        (REGION.rename(lat="r", lon="theta"), {"geometry": "cylindrical"}, "angle"),
        (on_a_sphere(LAT + 40, LON), {}, "in degrees"),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(InputError, match=message):
        open_runs(data, **options)

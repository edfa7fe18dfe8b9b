import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from support.exact_runs import plume_run

import pdesift

CLEAN = plume_run(48, 64).u
SPIKES = [(10, 20), (30, 41)]


def spiked(field):
    field = field.copy()
    for cell in SPIKES:
        field[cell] += 3
    return field


def test_arrays_datasets_paths_and_lists_give_one_equation(tmp_path):
    CLEAN.to_netcdf(tmp_path / "plume.nc")
    sources = [CLEAN.T, CLEAN.to_dataset(), tmp_path / "plume.nc", [CLEAN, plume_run(60, 80)]]
    for source in sources:
        (equation,) = pdesift.discover(source).equations
        found = {str(term): value for term, value in equation.coefficients.items()}
        assert found == pytest.approx({"u_x": -1, "u_xx": 0.25}, rel=2e-3)


def test_the_result_keeps_its_data_and_what_the_reader_chose():
    result = pdesift.discover(spiked(CLEAN).isel(x=slice(None, None, -1)))
    assert result.runs[0].u[SPIKES[0]] > 3 > result.cleaned[0].u[SPIKES[0]]
    assert any("Sorted x" in note for note in result.notes)
    assert "check" not in result.to_dict()
    assert result.check().to_dict() == result.to_dict()["check"]
    assert "Predicts well" in repr(result)


@pytest.mark.parametrize("function", [pdesift.discover, pdesift.repair])
@pytest.mark.parametrize("data", [CLEAN.values, [], None])
def test_data_without_named_axes_is_refused(function, data):
    with pytest.raises(pdesift.InputError):
        function(data)


def test_u_and_t_stand_for_a_sole_field_and_time():
    data = CLEAN.rename("heat").rename(t="time")
    (equation,) = pdesift.discover(data, lhs="u_t", terms=["u_x", "heat_xx"]).equations
    assert [str(equation.lhs), *sorted(map(str, equation.coefficients))] == [
        "heat_time",
        "heat_x",
        "heat_xx",
    ]


def test_dims_may_be_one_text_as_on_the_command_line(tmp_path):
    np.save(tmp_path / "bare.npy", CLEAN.values.T)
    cleaned, _ = pdesift.repair(tmp_path / "bare.npy", dims="x,t", spacing={"x": 1, "t": 1})
    assert cleaned.u.sizes == {"x": 64, "t": 48}


def test_options_for_files_are_not_ignored_on_an_array():
    assert pdesift.discover(CLEAN, spacing={"x": 2.0}).runs[0].x[1] == 2
    with pytest.raises(pdesift.InputError, match="`dims`"):
        pdesift.discover(CLEAN, dims="x,y")


@settings(derandomize=True, max_examples=10, deadline=None)
@given(st.booleans(), st.booleans(), st.booleans(), st.sampled_from([None, "heat", "x"]))
def test_repair_answers_in_the_layout_that_it_was_given(transposed, flipped, dated, name):
    def arranged(field):
        field = field.drop_isel(t=5).rename(name).expand_dims(level=[2.0], axis=1)
        if dated:
            seconds = np.delete(np.arange(48), 5).astype("timedelta64[s]")
            field = field.assign_coords(t=np.datetime64("2020-01-01") + seconds)
        field = field.isel(x=slice(None, None, -1)) if flipped else field
        return field.T if transposed else field

    given = arranged(spiked(CLEAN))
    untouched = given.copy()
    cleaned, mask = pdesift.repair(given)
    assert cleaned.name == mask.name == name
    xr.testing.assert_allclose(cleaned, arranged(CLEAN), atol=1e-3)
    assert mask.values[(given - arranged(CLEAN)).values > 1].all() and mask.mean() < 0.05
    xr.testing.assert_equal(cleaned.where(~mask), given.where(~mask))
    xr.testing.assert_identical(given, untouched)


def test_repair_keeps_fields_and_runs_apart():
    def stacked(first, second):
        runs = [
            xr.Dataset({"a": first, "b": 1j * second + 1}),
            xr.Dataset({"a": second, "b": first}),
        ]
        return xr.concat(runs, "run")

    cleaned, mask = pdesift.repair(stacked(spiked(CLEAN), 2 * CLEAN))
    xr.testing.assert_allclose(cleaned, stacked(CLEAN, 2 * CLEAN), atol=1e-3)
    assert list(mask.a[(slice(None), *SPIKES[0])]) == [True, False]
    assert list(mask.b[(slice(None), *SPIKES[0])]) == [False, True]

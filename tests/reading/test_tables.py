import numpy as np
import pandas as pd
import pytest
import xarray as xr
from support.saving import assert_same, long_table, tidy, wave

from pdesift.core.errors import InputError
from pdesift.core.runs import names
from pdesift.reading.files import read
from pdesift.reading.tables.cells import parse_cells
from pdesift.reading.to_runs import as_runs

U = wave()
LONG = long_table(U).to_csv(index=False, lineterminator="\n")
ROWS = LONG.partition("\n")[2]
WIDE = U.to_pandas().to_csv(lineterminator="\n")


@pytest.fixture
def run_of(tmp_path):
    def run(table, encoding="utf-8", **options):
        text = table if isinstance(table, str) else table.to_csv(index=False)
        (tmp_path / "a.csv").write_bytes(text.encode(encoding))
        return tidy(tmp_path / "a.csv", **options)

    return run


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.5", "−2", "(3.5)", "4-", "1.5D+01"], [1234.5, -2, -3.5, -4, 15]),
        (["1.234,5", "0,25", "1,234", "1\xa0000,5", "2.000"], [1234.5, 0.25, 1.234, 1000.5, 2000]),
        (["1", "n/a", "#DIV/0!", "", "-"], [1, np.nan, np.nan, np.nan, np.nan]),
        (["1+2i", "(3-4j)", "5"], [1 + 2j, 3 - 4j, 5]),
    ],
)
def test_spellings_of_numbers(cells, numbers):
    np.testing.assert_array_equal(parse_cells(pd.Series(cells), "u"), numbers)


@pytest.mark.parametrize(
    ("cells", "hours"),
    [
        (["12/03/2024", "13/03/2024"], 24),
        (["3/12/2024", "3/13/2024"], 24),
        (["01.03.2024", "02.03.2024"], 24),
        (["1 Mar 2024", "2 Mar 2024"], 24),
        (["01/03/24 10:00", "01/03/24 12:00"], 2),
        (["2024-03-31T01:00+01:00", "2024-03-31T03:00+02:00"], 1),
        (["00:30:00", "02:30:00.000"], 2),
    ],
)
def test_spellings_of_times(cells, hours):
    assert np.diff(parse_cells(pd.Series(cells), "t")) == np.timedelta64(hours, "h")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/03/2024", "02/03/2024"], "day or the month first"),
        (["1,234", "2,345"], "decimals or thousands"),
        (["1", "2", "about 3"], "'about 3' in entry 2"),
    ],
)
def test_doubtful_cells_are_refused(cells, message):
    with pytest.raises(InputError, match=message):
        parse_cells(pd.Series(cells), "u")


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("t (s),x [µm],u (°C)", "utf-8"),
        ("t (s),x [µm],u (°C)", "cp1252"),
        ("t,x,u\ns,µm,°C", "utf-8"),
        ("Grid,,Signal\nt,x,u\n[s],[µm],[°C]", "utf-8"),
    ],
)
def test_units_in_the_header(header, encoding, run_of):
    run = run_of(f"{header}\n{ROWS}", encoding)
    assert [run[name].units for name in "txu"] == ["s", "µm", "°C"]
    assert_same(run["u"], U)


@pytest.mark.parametrize("header", ["t,x,T", "t,x,y", "T,X,U", "time,depth,height", "Zeit,Ort,c"])
def test_a_field_may_be_named_like_an_axis(header, run_of):
    time, space, field = header.split(",")
    run = run_of(f"{header}\n{ROWS}")
    assert run[field].dims == (time, space)
    assert_same(run[field], U)


def test_further_columns(run_of):
    table = long_table(U).assign(
        v=lambda d: d.u**2, V=lambda d: d.x**2, frame=lambda d: 4 * d.t, gain=2, remark="fine"
    )
    run = run_of(table)
    assert (names(run, "field"), names(run, "input")) == (["u", "v"], ["V"])


def test_two_space_axes_with_the_obstacle_left_out(run_of):
    field = (U * xr.DataArray(np.arange(1.0, 13), {"y": np.arange(12.0)})).rename("u")
    field = field.where(~((abs(field.x) < 0.3) & (abs(field.y - 5) < 2)))
    assert_same(run_of(long_table(field).dropna()[["y", "u", "x", "t"]])["u"], field)


def test_coordinates_that_differ_in_the_last_digit_are_one(run_of):
    table = long_table(U)
    table.loc[::3, "x"] += 1e-15
    assert_same(run_of(table)["u"], U)


def test_a_run_column_gives_several_runs(tmp_path):
    both = pd.concat([long_table(U).assign(trial="a"), long_table(2 * U).assign(trial="b")])
    both.to_csv(tmp_path / "a.csv", index=False)
    assert_same(as_runs(read(tmp_path / "a.csv"))[1]["u"], 2 * U)


def test_dates_in_other_forms(run_of):
    table = long_table(U)
    stamps = pd.Timestamp("2024-02-20") + pd.to_timedelta(4 * table.pop("t"), "D")
    expected = U.assign_coords(t=4 * 86400 * U.t)
    for columns in (
        {"date": stamps.dt.strftime("%Y%m%d")},
        {"date": 45342 + (stamps - stamps[0]).dt.days},
        {"date": stamps.dt.strftime("%d.%m.%Y"), "time": "12:30:00"},
    ):
        assert_same(run_of(table.assign(**columns))["u"], expected)


def test_a_long_table_without_a_header(run_of):
    assert_same(run_of(ROWS, dims=["t", "x"])["u"], U)


@pytest.mark.parametrize(
    ("corner", "options", "dims"),
    [
        ("time [s]", {}, ("time", "x")),
        ("t\\depth", {}, ("t", "depth")),
        ("t/s", {}, ("t", "x")),
        ("age", {"time": "age"}, ("age", "x")),
        ("", {"dims": ["t", "x"]}, ("t", "x")),
        ("0", {"dims": ["t", "x"]}, ("t", "x")),
        ("nan", {"dims": ["t", "x"]}, ("t", "x")),
    ],
)
def test_corner_cells(corner, options, dims, run_of):
    run = run_of(corner + WIDE[1:], **options)
    assert run["u"].dims == dims
    assert_same(run["u"], U)


def test_labelled_columns_of_a_wide_table(run_of):
    table = U.to_pandas()
    for label in ("x={}", "x_{}", "{} mm"):
        assert_same(run_of(table.rename(columns=label.format).to_csv())["u"], U)
    numbered = table.set_axis([f"sensor{i}" for i in range(24)], axis="columns")
    assert_same(run_of(numbered.to_csv(), spacing={"x": 1})["u"], U.assign_coords(x=range(24)))
    with pytest.raises(InputError, match='`spacing={"x": STEP}`'):
        run_of(numbered.to_csv())


@pytest.mark.parametrize("missing", ["", "nan"])
def test_a_bare_matrix_keeps_its_empty_rows_columns_and_corner(missing, run_of):
    field = U.copy()
    field[0, 0] = field[5] = field[:, 7] = np.nan
    text = field.to_pandas().to_csv(header=False, index=False, na_rep=missing)
    run = run_of(text.replace("\n", "\n\n", 3), dims=["t", "x"], spacing={"t": 1, "x": 1})
    np.testing.assert_allclose(run["u"], field, atol=1e-12)


def test_each_sheet_is_a_field(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        U.to_pandas().to_excel(book, sheet_name="a")
        (U**2).to_pandas().to_excel(book, sheet_name="b")
    assert list(tidy(tmp_path / "a.xlsx")) == ["a", "b"]
    assert_same(tidy(tmp_path / "a.xlsx", var=["b"])["b"], U**2)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("t,x,u\n", "no rows"),
        ("\n \n", "no rows"),
        (ROWS, "no header.*`dims"),
        (WIDE[1:], "corner cell.*`dims"),
        (LONG + "4.0,-1", "truncated"),
        (WIDE[:-200], "truncated"),
        (LONG + "1,2,3,4,5\n", "line 386"),
        (LONG.replace("0.25,-1.0,", "0.25,left,"), "'left' in line 26 of column x"),
        ("t,u,u\n" + ROWS, "Two columns"),
        (long_table(U[:, :2]), "too small"),
        (U[:, :2].to_pandas().to_csv(), "too small"),
        (long_table(U[:2, :2]), "too small"),
    ],
    ids=lambda value: "" if len(value) > 40 else value,
)
def test_bad_tables_are_refused(table, message, run_of):
    with pytest.raises(InputError, match=message):
        run_of(table)


def test_a_large_shuffled_table_with_an_unusual_axis_name(tmp_path):
    t, depth = np.arange(12.0), np.linspace(0, 1, 5000)
    values = np.random.default_rng(0).normal(size=(len(t), len(depth)))
    columns = [np.repeat(t, len(depth)), np.tile(depth, len(t)), values.ravel()]
    rows = np.random.default_rng(1).permutation(np.rec.fromarrays(columns, names="t,sigma,u"))
    np.save(tmp_path / "table.npy", rows)
    assert np.array_equal(read(tmp_path / "table.npy").u.transpose("t", "sigma"), values)


def test_typographic_minus_signs_in_utf_8(run_of):
    table = long_table(U).assign(sensor=list("abcd") * 96).round(3)
    text = table.to_csv(index=False).replace("-", "\N{MINUS SIGN}")
    assert_same(run_of(text)["u"], U, 1e-3)

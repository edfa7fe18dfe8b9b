"""The example behind the README's picture: damaged data, its equation, and what follows it."""

import xarray as xr

from pdesift.api.discovery import Discovery, discover
from pdesift.dynamics.simulation.corruption import corrupt
from pdesift.dynamics.simulation.simulate import simulate

MODEL = "ks"
# The data ends at this time, and the prediction starts there.
LAST_SEEN = 60.0


def overview() -> tuple[Discovery, xr.Dataset]:
    """The result, and the fields `measured`, `predicted` and `true` on one grid."""
    # On the full grid, a damaged cell would be thinner than a pixel.
    truth = simulate(MODEL).thin(x=4)
    seen, unseen = truth.sel(t=slice(LAST_SEEN)), truth.sel(t=slice(LAST_SEEN, None))
    measured = corrupt(seen, seed=0, outliers=3.0, share=0.1, noise=0.1, missing=0.05)
    result = discover(measured)
    predicted = result.predict(unseen.isel(t=0), t=unseen.t, boundary="periodic")
    fields = {"measured": measured.u, "predicted": predicted.u, "true": truth.u}
    return result, xr.Dataset({n: u.drop_attrs().reindex_like(truth) for n, u in fields.items()})

import numpy as np
import pytest

from fitreport.stats.intervals import Tails, envelope_and_band, percentiles


def test_percentiles_skip_undefined_replicates_and_keep_infinite_ones():
    values = np.concatenate([np.arange(1.0, 950), np.full(50, np.inf), np.full(30, np.nan)])
    assert percentiles(values, 0.95) == (25, np.inf)


def test_the_band_holds_95_percent_of_whole_curves_and_the_envelope_does_not():
    curves, fresh = np.random.default_rng(0).normal(size=(2, 30, 20_000)).cumsum(axis=1)
    lower, upper, band_lower, band_upper = (
        bound[:, None] for bound in envelope_and_band([Tails.of(curves, 0.95)], 0.95)
    )
    assert ((band_lower <= fresh) & (fresh <= band_upper)).all(axis=0).mean() == pytest.approx(0.95, abs=0.008)
    assert ((lower <= fresh) & (fresh <= upper)).all(axis=0).mean() < 0.8


@pytest.mark.parametrize("step", [1, 5, 12])
def test_the_band_from_pieces_is_the_narrowest_that_a_plain_search_finds(step):
    curves = np.random.default_rng(1).normal(size=(12, 999)).cumsum(axis=0).round(1)
    curves[3, :400], curves[5, 10:], curves[7, :4] = np.nan, np.nan, np.inf
    rows = [np.sort(row[~np.isnan(row)]) for row in curves]

    def band(depth):
        ranks = [depth * len(row) // 999 for row in rows]
        return np.array(
            [row[[k, -1 - k]] if len(row) > 20 else [np.nan] * 2 for row, k in zip(rows, ranks, strict=True)]
        ).T

    def holds(depth):
        lower, upper = band(depth)[..., None]
        return ((curves < lower) | (curves > upper)).any(axis=0).mean() <= 0.1

    found = envelope_and_band([Tails.of(curves[at : at + step], 0.9) for at in range(0, 12, step)], 0.9)
    np.testing.assert_array_equal(found[:2], percentiles(curves, 0.9))
    np.testing.assert_array_equal(found[2:], band(max(filter(holds, range(50)))))

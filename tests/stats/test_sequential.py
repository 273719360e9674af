import numpy as np
import pytest
from statsmodels.stats.meta_analysis import combine_effects

from fitreport.stats.overlap import overlap, sketch
from fitreport.stats.sequential import Scale, windows

PLAIN = Scale(np.asarray, np.asarray, True)


def test_a_window_is_a_fixed_effect_mean_and_keeps_the_references_error():
    estimates, variances = np.array([0.3, -0.1, 0.2, 0.5]), np.array([0.04, 0.01, 0.09, 0.02])
    found, theirs = windows(estimates, variances, 0, 0.01, PLAIN), combine_effects(estimates[1:], variances[1:])
    assert (found.mean[2], found.error[2] ** 2) == pytest.approx((theirs.mean_effect_fe, theirs.var_eff_w_fe + 0.01))


@pytest.mark.parametrize(
    ("estimates", "reference_variance", "fails"),
    [([1.2] * 24, 1e-4, True), ([1.2] * 24, 0.25, False), ([0.9] * 24, 1e-4, False), ([9, 0], 1e-4, False)],
    ids=["a fault", "within the baseline's error", "under the margin", "mended"],
)
def test_only_a_present_fault_beyond_chance_and_the_margin_fails(estimates, reference_variance, fails):
    found = windows(np.array(estimates), np.full(len(estimates), 0.01), 0, reference_variance, PLAIN)
    assert (found.evidence(1, 1, 3.5, 1.96).max() >= 1) == fails


def test_sketches_tell_shared_rows_from_new_ones():
    batches = np.random.default_rng(0).random((30, 100))
    sketches = list(map(sketch, batches))
    assert not any(overlap(one, other) for at, one in enumerate(sketches) for other in sketches[:at])
    assert all(overlap(sketches[at], sketch(batches[at : at + 3].ravel()[::-1])) for at in range(28))
    assert overlap(sketches[0], sketch(batches[0].round(1))) is None

"""The standard checks that need no outcome, on the functions."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest, chi2_contingency, fisher_exact

from fitreport.monitoring.bins import Values, describe
from fitreport.monitoring.drift import shift
from fitreport.monitoring.standard.inputs import on_columns, on_size
from fitreport.monitoring.standard.protocol import Schedule
from fitreport.settings import Margins
from fitreport.stats import stability
from fitreport.stored.summary import RunSummary

MARGINS = Margins(auc=0.55, auc_loss=0.05, auc_gap=0.1, calibration=0.2, ratio=0.8, psi=0.25)
BLANK = {"config_sha256": "", "outcome": "y", "events": 0, "level": 0.95, "verdict": None, "checks": (), "warnings": ()}


def record(month, cases, tallies=()):
    date = f"2026-{month:02}-28"
    return RunSummary(as_of=date, data_sha256=date, cases=cases, models={}, tallies=tallies, **BLANK)


def plain(values, **more):
    return Values(np.asarray(values, float), np.ones(len(values)), **{"effective_cases": len(values)} | more)


def failures(stored, *batches):
    """By measure, the checks that fail on the last of these batches of one input."""
    shifts = [shift("predictor", "x", stored, each, 0.95) for each in batches]
    records = tuple(record(k, each.cases, (each.watch.tally,)) for k, each in enumerate(shifts, 1))
    schedule = Schedule(
        model="m", baseline=record(0, 0), baseline_model="m", batches=records, margins=MARGINS, shifts=(shifts[-1],)
    )
    return {each.measure: each for each in on_columns(schedule) if each.verdict == "fail"}


@pytest.fixture
def normal():
    return np.random.default_rng(0).normal


def test_small_batches_add_up_to_a_drift_that_none_shows_alone(normal):
    stored, usual = describe(plain(normal(size=3000))), plain(normal(size=200))
    batches = [plain(normal(0.7, size=50)) for _ in range(3)]
    assert not failures(stored, batches[-1])
    found = failures(stored, batches[-1], usual, *batches)["psi"]
    assert (found.batches, found.began) == (3, "2026-03-28")
    assert "over the latest 3 batches (limit 0.25)" in found.reason


def test_a_dead_rare_flag_fails_once_enough_rows_lack_it_though_its_psi_is_small():
    stored, dead = describe(plain(np.arange(5000) % 50 == 0)), plain(np.zeros(200))
    assert not failures(stored, dead)
    assert list(failures(stored, *[dead] * 6)) == ["stuck_share"]


def test_a_feed_that_is_mended_clears_at_once(normal):
    stored, stuck = describe(plain(normal(size=3000))), plain(np.zeros(300))
    assert set(failures(stored, stuck, stuck)) == {"psi", "stuck_share"}
    assert not failures(stored, stuck, stuck, plain(normal(size=60)))


def test_a_change_beyond_chance_that_is_too_small_to_matter_does_not_fail(normal):
    values = normal(0.2, size=100_000)
    values[:2000] = np.nan
    assert not failures(describe(plain(normal(size=100_000))), plain(values))


def test_a_baseline_with_no_range_is_checked_on_the_rest(normal):
    stored = replace(describe(plain(normal(size=1000))), range=None, outside=0, dropped=None)
    assert set(failures(stored, plain(normal(5, size=300)))) == {"psi"}


def test_gaps_count_as_rows_if_spread_over_the_clusters_but_not_if_they_fill_a_few(normal):
    cluster = np.arange(2000) % 20
    stored = describe(plain(normal(size=2000), effective_cases=20))

    def with_gaps(rows):
        return plain(np.where(rows, np.nan, normal(size=2000)), effective_cases=20, cluster=cluster)

    assert "missing_share" in failures(stored, with_gaps(np.arange(2000) < 800))
    assert not failures(stored, *[with_gaps(cluster < 3)] * 12)


def test_one_heavy_row_with_a_gap_is_no_evidence(normal):
    weight = np.r_[100.0, np.ones(999)]
    column = Values(np.r_[np.nan, normal(size=999)], weight, weight.sum() ** 2 / (weight**2).sum(), is_sampled=True)
    assert not failures(describe(plain(normal(size=3000))), column)


def test_a_flag_that_one_heavy_row_of_the_baseline_had_is_not_missed():
    weight = np.r_[260.0, np.ones(2999)]
    size = weight.sum() ** 2 / (weight**2).sum()
    stored = describe(Values(1.0 * (np.arange(3000) < 6), weight, size, is_sampled=True))
    assert not failures(stored, plain(np.zeros(3000), is_sampled=True))


@pytest.mark.parametrize(
    ("sizes", "verdict"),
    [([2500, 2400, 15], "fail"), ([2500, 15, 2600, 600], "pass"), ([10, 12, 1], "inconclusive"), ([15], None)],
)
def test_a_batch_fails_under_a_fifth_of_the_usual_rows_if_chance_cannot_explain_it(sizes, verdict):
    baseline = record(0, 50_000)
    batches = (baseline, *(record(k, size) for k, size in enumerate(sizes, 1)))
    schedule = Schedule(model="m", baseline=baseline, baseline_model="m", batches=batches, margins=MARGINS)
    assert next((each.verdict for each in on_size(schedule)), None) == verdict


def test_the_g_test_is_scipys_where_williamss_correction_is_slight():
    table = np.array([[5000, 3000, 2000], [2400, 1500, 1100]])
    found = stability.g_test(*(table / table.sum(1, keepdims=True)), *table.sum(1))
    assert found == pytest.approx(chi2_contingency(table, lambda_="log-likelihood").pvalue, rel=0.005)


@pytest.mark.parametrize(("before", "now"), [(0, 6), (30, 12), (900, 50), (2940, 100)])
def test_the_test_of_a_rise_is_no_bolder_than_fishers(before, now):
    exact = fisher_exact([[now, 100 - now], [before, 3000 - before]], alternative="greater").pvalue
    found = stability.rise_p(before / 3000, now / 100, 3000, 100)
    assert found >= exact
    if before < 1500:
        assert found == pytest.approx(binomtest(now, now + before, 100 / 3100, alternative="greater").pvalue)

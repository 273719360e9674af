"""Tables whose rows count millions of cases. Their merged resamples are held against resamples of the rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit, logit
from sklearn.metrics import brier_score_loss, roc_auc_score
from statsmodels.genmod.families import Binomial

from fitreport.bases import Basis
from fitreport.data.cohort import Grouping, Rows
from fitreport.evaluation.bootstrap import merged_replicates_of, replicates_of
from fitreport.evaluation.lack_of_fit import testing, yes_no
from fitreport.evaluation.merged_counts import CELLS, Merged, as_cuts_of, can_merge
from fitreport.evaluation.operating_points import find_operating_points
from fitreport.evaluation.sample import Sample
from fitreport.report.formatter import Formatter
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.settings import DecisionRule
from fitreport.stats.cases import Cases
from fitreport.stats.scores import Scores

DECISION = DecisionRule()


def tally(cases, scores=1500, level=-1.0, fault=0.0, shares=(0.98, 0.02)):
    """A row for each score, group and outcome, in that order. The log-odds are off by `fault` in the last group."""
    random = np.random.default_rng(1)
    z, group = np.linspace(-4, 4, scores).repeat(len(shares)), np.tile(np.arange(len(shares)), scores)
    density = np.exp(-(z**2) / 2) * np.array(shares)[group]
    size = random.multinomial(int(cases), density / density.sum())
    events = random.binomial(size, expit(level + z + fault * (group == group.max())))
    columns = {"p": expit(level + z).repeat(2), "g": group.repeat(2), "y": np.tile([1, 0], len(z))}
    return pd.DataFrame(columns | {"w": np.c_[events, size - events].ravel()}).query("w > 0")


def sample_of(frame):
    cases = Cases(frame.y.to_numpy(bool), frame.w.to_numpy(float), np.arange(len(frame)), "frequency")
    rows = Rows(cases, np.zeros(len(frame), bool), (Grouping("g", ("a", "b"), frame.g.to_numpy()),))
    return Sample("m", Basis.EXTERNAL, Scores(frame.p.to_numpy()), cases), rows


def config_of(**more):
    data = {"outcome": "y", "weights": {"column": "w", "kind": "frequency"}}
    return {"data": data, "models": {"m": {"score": "p"}}, "bootstrap": {"replicates": 40}, "subgroups": ["g"]} | more


@pytest.mark.parametrize(("cases", "level"), [(3e9, -1), (1e7, -6)])
def test_merged_resamples_scatter_as_those_of_the_rows_do(cases, level):
    sample, rows = sample_of(tally(cases, level=level))
    given, plan = (find_operating_points(sample, DECISION), rows, DECISION), Bootstrap(400, 1)
    ours = merged_replicates_of([sample], *given, plan, plan.batches(CELLS)).fixed[0]
    theirs = replicates_of([sample], None, *given, plan, plan.batches(len(rows.cases))).fixed[0]
    for merged, plain in [
        (ours.statistics, theirs.statistics),
        *((ours.groups[g], theirs.groups[g]) for g in ours.groups),
    ]:
        for name in ("events", "auc", "ks", "average_precision", "squared_error", "log_loss", "expected"):
            found, wanted = getattr(merged, name), getattr(plain, name)
            assert found.std() == pytest.approx(wanted.std(), rel=0.2), name
            assert found.mean() == pytest.approx(wanted.mean(), abs=0.5 * wanted.std()), name


@pytest.mark.parametrize("seed", range(3))
def test_merging_keeps_the_counts_at_every_cut(seed):
    sample, rows = sample_of(tally(3e9))
    rank, cases = sample.scores.rank, sample.cases
    # Cuts that equal a score are the hardest.
    cuts = np.r_[np.random.default_rng(seed).choice(rank, 20), -np.inf, np.inf]
    merged = Merged.whole(sample, cuts, cuts[:2]).sample
    assert len(merged.cases) < len(cases) / 2
    wanted = [[cases.weight[(rank > cut) & (cases.outcome == kind)].sum() for cut in cuts] for kind in (True, False)]
    assert merged.statistics(cuts).flagged[..., 0].tolist() == wanted
    own = as_cuts_of(sample, merged, anywhere := np.linspace(0, 1, 50))
    assert np.array_equal(sample.statistics(own).flagged, merged.statistics(anywhere).flagged)
    only = rows.groups(False)["g=b"]
    by_group = Merged.by_group(sample, {"g=b": only}, cuts[:1])
    assert by_group.sample.cases.n == cases.n
    assert np.array_equal(
        by_group.sample.within("", by_group.groups["g=b"]).statistics(cuts[:1]).flagged,
        sample.within("", only).statistics(cuts[:1]).flagged,
    )


def test_what_needs_the_rows_themselves_is_not_merged():
    sample, _ = sample_of(tally(1e8))
    ones = np.ones(len(sample.cases))
    assert can_merge([sample], models=1)
    assert not can_merge([sample], models=2)
    assert not can_merge([replace(sample, basis=Basis.APPARENT)], models=1)
    for change in (
        {"weighting": "sampling"},
        {"cluster": np.arange(len(ones)) // 2},
        {"cost_if_wrong": ones, "cost_if_right": 0 * ones},
        {"weight": 10 * ones},
    ):
        assert not can_merge([replace(sample, cases=replace(sample.cases, **change))], models=1)


def test_three_billion_cases_are_counted_exactly_and_a_trifle_fails_nothing(analyse):
    frame = tally(3e9, fault=0.01)
    findings, _ = analyse(config_of(threshold=0.1), frame)
    [model] = findings.models
    found = {row.measure: row for row in findings.estimates if not row.group and row.point in ("", "chosen")}
    assert model.classification.resamples.are_merged
    assert found["n"].estimate == 3e9
    assert found["fp"].estimate == frame.query("p > 0.1 and y == 0").w.sum()
    assert found["auc"].estimate == pytest.approx(roc_auc_score(frame.y, frame.p, sample_weight=frame.w), abs=1e-12)
    assert found["brier"].lower < brier_score_loss(frame.y, frame.p, sample_weight=frame.w) < found["brier"].upper
    assert model.lack_of_fit.overall.verdict == "slight"
    assert {getattr(findings.verdicts["m"], each).verdict for each in ("calibration", "fit", "groups")} == {"pass"}


def test_the_search_of_a_tally_sizes_a_fault_on_all_its_rows(analyse, monkeypatch):
    """Every fourth row is of the first group, and would give the fault its size in that group alone."""
    frame = tally(1e12, scores=50, fault=0.3)
    monkeypatch.setattr(yes_no, "MOST_ROWS_FOR_A_CHANGE", 60)
    monkeypatch.setattr(yes_no, "MOST_REFIT_WORK", 0)
    monkeypatch.setattr(testing, "FEWEST_REFITS", 0)
    found = analyse(config_of(bootstrap={"replicates": 0}), frame)[0].models[0].lack_of_fit
    plain, mended = (
        smf.glm(f"y ~ z{more}", frame.assign(z=logit(frame.p)), family=Binomial(), var_weights=frame.w / 1e9)
        .fit()
        .fittedvalues
        for more in ("", " + g")
    )
    change = next(each.change for each in found.tests if each.test == "omitted")
    assert change == pytest.approx(np.average(abs(mended - plain), weights=frame.w), rel=0.1)


def test_a_tally_of_other_scores_is_swept_between_them():
    sample, _ = sample_of(tally(1e8))
    points = replace(sample, scores=Scores.of_column(600 * sample.scores.rank))
    grid = find_operating_points(points, DECISION).grid
    assert len(grid) == 100
    assert np.array_equal(grid, grid.round(2))


def test_a_hundred_million_cases_earn_digits_that_part_the_ends_of_an_interval():
    numbers = Formatter.for_sample(1e8)
    assert numbers.value("auc", 0.742438) == "0.74244"
    assert numbers.value("observed_expected", 1.01063) == "1.0106"
    assert numbers.money(0.561234) == "0.56123"

"""Cox fits against R's survival package, whose figures r/cox.R wrote, and their refits against fresh fits."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fitreport
from fitreport.config.loading import check_config
from fitreport.errors import InputError
from fitreport.formula import left_side_of, parse
from fitreport.models.cox.cases import TimedCases
from fitreport.models.cox.recipe import Cox
from fitreport.models.summary import Trouble
from fitreport.settings import ModelSettings
from fitreport.stats.cox import PartialLikelihood, RiskSets
from fitreport.stats.cox_chord import Chord
from fitreport.stats.cox_refit import SortedRows

ROWS = pd.read_csv(Path(__file__).parent / "r" / "cox_rows.csv")
FROM_R = pd.read_csv(Path(__file__).parent / "r" / "cox.csv").groupby(["case", "figure"]).value
DATA_S = pd.DataFrame(
    {"t": [1, 2, 2, 2, 3, 4, 5, 6, 7, 8], "status": [1, 1, 1, 0, 1, 0, 1, 1, 0, 1], "x": [3, 4, 1, 2, 3, 1, 0, 2, 1, 0]}
)


def prepared(right, rows=ROWS, horizon=12, rivals=(), weighting="none", cluster=None, impute=None):
    """The recipe, the frame and the cases."""
    time, cause = rows.t.to_numpy(float), np.where(rows.status <= 1 + len(rivals), rows.status, 0)
    weight = np.ones(len(rows)) if weighting == "none" else rows.w.to_numpy(float)
    cases = TimedCases(
        (cause == 1) & (time <= horizon),
        weight / weight.mean() if weighting == "sampling" else weight,
        np.arange(1, len(rows) + 1),
        weighting,
        cluster and pd.factorize(rows[cluster])[0],
        time=time,
        cause=cause,
        horizon=horizon,
        rivals=rivals,
    )
    formula = parse(right, rows.columns)
    frame = rows[list(formula.columns)].astype({name: "category" if name == "g" else float for name in formula.columns})
    return Cox(formula, ModelSettings(name="m", method="cox", impute=impute)), frame, cases


def fitted(*arguments, **keys):
    """The summary, and every row's risk."""
    recipe, frame, cases = prepared(*arguments, **keys)
    predictor = recipe.fit(frame, cases)
    return predictor.summary, predictor.score(frame, cases.row).values


def column(summary, name):
    return np.array([getattr(each, name) for each in summary.coefficients])


def config(formula, models=None, follow_up=None, data=None, **keys):
    return {
        "data": {"path": "rows.csv", "follow_up": {"horizon": 12, **(follow_up or {})}, **(data or {})},
        "models": {"m": {"formula": formula, **(models or {})}},
        "bootstrap": {"replicates": 0},
        "lack_of_fit": False,
    } | keys


@pytest.mark.parametrize(
    ("case", "right", "keys", "units"),
    [
        ("ties", "x + z + g", {}, np.inf),
        ("ties", "x + z + g - 1", {}, np.inf),
        ("strata", "x + z + survival::strata(g)", {}, np.inf),
        ("strata", "x + z + strat(g)", {}, np.inf),
        ("two strata", "x + strata(g, h)", {}, np.inf),
        ("slopes by stratum", "x * strata(g)", {}, np.inf),
        ("rcs", "x + rcs(z, 4)", {}, np.inf),
        ("ns", "x + ns(z, 3)", {}, np.inf),
        ("offset", "x + offset(z / 50)", {}, np.inf),
        ("clusters", "x + z + strata(h)", {"cluster": "id"}, 60),
        ("sampling", "x + z", {"weighting": "sampling"}, 240),
        ("sampling and clusters", "x + z", {"weighting": "sampling", "cluster": "id"}, 60),
        ("frequency", "x + z", {"weighting": "frequency"}, np.inf),
        ("one rival", "x + z", {"rivals": ("2",)}, np.inf),
        ("two rivals", "x + z", {"rivals": ("2", "3")}, np.inf),
    ],
)
def test_coefficients_errors_and_risks_are_those_of_r(case, right, keys, units):
    summary, risk = fitted(right, **keys)
    # The basis of ns is not R's, and a sandwich here has the factor units / (units - 1).
    compared, factor = slice(1 if case == "ns" else None), np.sqrt(1 - 1 / units)
    for name, scale in (("estimate", 1), ("std_error", factor)):
        expected = FROM_R.get_group((case, name)).to_numpy()
        assert scale * column(summary, name)[compared] == pytest.approx(expected[compared], rel=1e-5)
    assert risk[:8] == pytest.approx(FROM_R.get_group((case, "risk")).to_numpy(), abs=3e-4 if "rival" in case else 1e-7)


@pytest.mark.parametrize("shift", [0, -1])
def test_ten_rows_give_the_figures_of_r_even_with_an_event_at_time_0(shift):
    for horizon, expected in ((4.5, 0.40842), (5, 0.64712)):
        summary, risk = fitted("x", DATA_S.assign(t=DATA_S.t + shift), horizon + shift)
        [slope] = summary.coefficients
        assert (slope.estimate, slope.std_error, risk[3]) == pytest.approx((0.73778, 0.39127, expected), abs=1e-5)


def test_neither_units_nor_the_order_of_rows_change_the_risks():
    other = ROWS.assign(z=ROWS.z * 1e6 + 1e12, t=ROWS.t * 30)[::-1]
    assert fitted("x + z + strata(g)", other, 360)[1][::-1] == pytest.approx(fitted("x + z + strata(g)")[1])


def test_with_no_terms_the_risk_is_near_kaplan_and_meiers():
    counts = pd.crosstab(ROWS.t, ROWS.status == 1)
    survival = (1 - counts[True] / counts.sum(axis=1)[::-1].cumsum()).loc[:12].prod()
    summary, risk = fitted("1")
    assert risk == pytest.approx(1 - survival, abs=2e-3)
    assert (summary.coefficients, summary.against_chance) == ((), None)


@pytest.mark.parametrize(
    ("right", "keys"),
    [
        ("x + z + g", {}),
        ("x + offset(z / 50) + strata(h)", {"rivals": ("2", "3")}),
        ("x + z", {"weighting": "sampling"}),
        ("strata(g)", {}),
    ],
)
def test_a_refit_is_the_fit_to_the_resample_written_out(right, keys):
    recipe, frame, cases = prepared(right, **keys)
    drawn = np.random.default_rng(1).integers(len(ROWS), size=len(ROWS))
    refit = recipe.refitter(frame, cases)(np.bincount(drawn, minlength=len(ROWS)) * cases.weight)
    fresh = recipe.fit(frame.iloc[drawn], cases.take(drawn)).score(frame, cases.row)
    assert refit.rank == pytest.approx(fresh.rank, abs=3e-4)
    assert not refit.trouble


@pytest.mark.parametrize("seed", range(3))
def test_the_chord_method_reaches_newtons_maximum_and_its_baseline(seed):
    random = np.random.default_rng(seed)
    x, stratum, event = random.normal(size=(900, 3)), random.integers(3, size=900), random.random(900) < 0.7
    time = random.exponential(np.exp(-0.5 * x[:, 0])).round(seed + 1)
    rows, sets = SortedRows.of(time, event, stratum), RiskSets.of(time, event, stratum)
    weight, copies, none = random.uniform(0.5, 2, 900), 1.0 * random.poisson(1, 900), np.zeros(900)
    start = rows.maximise(x[rows.order], none, weight, none + 1, np.zeros(3)).coefficients
    beta, steps = Chord.of(rows, PartialLikelihood(sets, x, weight, x @ start), none, start).refit(
        weight * copies, copies
    )
    newton = rows.maximise(x[rows.order], none, weight * copies, copies, start).coefficients
    assert beta == pytest.approx(newton, abs=3e-5)
    assert steps == pytest.approx(rows.hazard_steps(x @ beta, weight * copies, copies))


def test_a_level_that_a_resample_lacks_keeps_nothing_of_the_reported_coefficient():
    recipe, frame, cases = prepared("x + g")
    kept = (ROWS.g != "b").to_numpy()
    refit = recipe.refitter(frame, cases)(1.0 * kept)
    as_reference = frame.assign(g=frame.g.where(kept, "a"))
    assert refit.rank == pytest.approx(recipe.fit(frame[kept], cases.take(kept)).score(as_reference, cases.row).rank)
    assert refit.trouble == Trouble.LOST_LEVEL


@pytest.mark.parametrize("followed", [-1, 4])
def test_a_stratum_that_a_resample_lacks_or_cuts_short_borrows_the_baseline_of_all_rows(followed):
    rows = ROWS.assign(status=ROWS.status.where((ROWS.g != "c") | (ROWS.t > 4), 0))
    recipe, frame, cases = prepared("strata(g)", rows)
    kept = ((rows.g != "c") | (rows.t <= followed)).to_numpy()
    refit = recipe.refitter(frame, cases)(1.0 * kept)
    early, whole = (-np.log1p(-fitted("1", rows[kept], horizon)[1][0]) for horizon in (4, 12))
    assert refit.trouble == Trouble.LOST_LEVEL
    assert np.exp(refit.rank[rows.g == "c"]) == pytest.approx(whole - early * (followed > 0))


def test_a_stratum_that_was_not_followed_to_the_horizon_is_refused():
    is_cut = (ROWS.g == "c") & (ROWS.t > 5)
    with pytest.raises(InputError, match=r"no row with g=c was followed to the horizon.* to 5 or less"):
        fitted("x + strata(g)", ROWS.assign(t=ROWS.t.mask(is_cut, 5), status=ROWS.status.mask(is_cut, 0)))


def test_a_level_with_no_events_has_no_estimate_and_leaves_the_others_theirs():
    rows = ROWS.assign(status=ROWS.status.mask(ROWS.g == "c", 0))
    summary, without = fitted("x + g", rows)[0], fitted("x + g", rows[rows.g != "c"])[0]
    assert summary.coefficients[2].note == "no finite estimate: the likelihood is monotone"
    for name in ("estimate", "std_error"):
        assert column(summary, name)[:2] == pytest.approx(column(without, name), rel=1e-4)
    assert [(each.severity, "monotone in g[T.c]," in each.text) for each in summary.alerts] == [("grave", True)]
    recipe, frame, cases = prepared("x + g", rows)
    refit = recipe.refitter(frame, cases)(np.ones(len(rows)))
    assert refit.trouble == Trouble.SEPARATED
    assert refit.rank.min() > -7


def test_a_stratum_with_no_events_is_named():
    summary, _ = fitted("x + strata(g)", ROWS.assign(status=ROWS.status.mask(ROWS.g == "c", 0)))
    assert [(each.severity, "g=c had the event" in each.text) for each in summary.alerts] == [("grave", True)]


def test_a_predictor_that_puts_the_events_in_order_is_refused():
    time = np.random.default_rng(1).exponential(10, len(ROWS))
    with pytest.raises(InputError, match="monotone in z:"):
        fitted("x + z", ROWS.assign(t=time, z=time))


def test_a_column_that_the_strata_determine_is_dropped():
    summary, risk = fitted("x + z + strata(g)", ROWS.assign(z=ROWS.g.map({"a": 0.1, "b": 0.7, "c": 1 / 3})))
    assert summary.coefficients[1].note.startswith("dropped")
    assert risk == pytest.approx(fitted("x + strata(g)")[1])


def test_a_competing_event_that_is_too_rare_gets_a_baseline_alone():
    rows = ROWS.assign(status=ROWS.status.clip(upper=2).replace(2, 0))
    rows.loc[((rows.status == 0) & (rows.t < 12)).idxmax(), "status"] = 2
    summary, risk = fitted("x + z + g", rows, rivals=("2",))
    assert "too few for a model" in summary.alerts[0].text
    assert risk == pytest.approx(fitted("x + z + g", rows)[1], abs=0.01)


@pytest.mark.parametrize("keys", [{}, {"cluster": "id"}, {"weighting": "sampling"}])
def test_strata_count_against_chance_and_noise_does_not(keys):
    rows = ROWS.assign(h=1 * (ROWS.x > 0), z=np.random.default_rng(1).normal(size=len(ROWS)))
    assert fitted("z + strata(h)", rows, **keys)[0].against_chance.p_value < 0.01
    assert fitted("z", rows, **keys)[0].against_chance.p_value > 0.05


def test_multiple_imputation_draws_on_the_follow_up_and_so_keeps_the_slope():
    random = np.random.default_rng(1)
    x = random.normal(size=1000)
    rows = pd.DataFrame({"t": 12 * random.exponential(np.exp(-0.7 * x)), "status": 1, "x": x, "z": random.random(1000)})
    whole = fitted("x + z", rows)[0].coefficients[0]
    pooled = fitted("x + z", rows.assign(x=rows.x.mask(rows.index % 5 < 2)), impute="multiple")[0].coefficients[0]
    assert pooled.estimate == pytest.approx(whole.estimate, abs=0.08)
    assert pooled.std_error > 1.1 * whole.std_error


@pytest.mark.parametrize("impute", ["simple", "indicator", "multiple"])
def test_a_refit_fills_gaps_from_its_own_rows_alone(impute):
    rows, weight = ROWS.assign(x=ROWS.x.mask(ROWS.index % 7 == 0)), 1.0 * (ROWS.index < 160)
    ranks = []
    for shift in (0, 3):
        recipe, frame, cases = prepared("x + z", rows.assign(x=rows.x + shift * (1 - weight)), impute=impute)
        ranks.append(recipe.refitter(frame, cases)(weight).rank[:160])
    assert ranks[0] == pytest.approx(ranks[1], abs=1e-3)


def test_multiple_imputation_refuses_gaps_in_strata_and_counted_rows():
    with pytest.raises(InputError, match=r"gaps in 'h', which sets the strata"):
        fitted("x + strata(h)", ROWS.assign(h=ROWS.h.mask(ROWS.index == 0)), impute="multiple")
    with pytest.raises(InputError, match="a row for each case"):
        fitted("x + z", ROWS.assign(x=ROWS.x.mask(ROWS.index == 0)), impute="multiple", weighting="frequency")


@pytest.mark.parametrize(
    ("left", "plain"),
    [
        ("Surv(t, status)", "status"),
        ("survival::Surv(t, status == 2)", "status == 2"),
        ("Surv(event = status != 0, time = t)", "status != 0"),
        ("Surv(t, status %in% c(1, 2), type = 'right')", "status %in% c(1, 2)"),
        ("Surv(t, event = factor(status))", "status"),
        ("Surv(t, !status)", "!status"),
    ],
)
def test_surv_is_read_as_in_r(left, plain):
    assert left_side_of(f"{left} ~ x") == replace(left_side_of(f"{plain} ~ x"), time="t")


def test_a_dot_leaves_out_the_time_and_the_status():
    assert parse("Surv(t, status) ~ .", ["t", "status", "x"]).columns == ("x",)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("Surv(h, t, status) ~ x", r"counting-process form Surv\(start, stop, event\)"),
        ("Surv(t, z, type = 'interval2') ~ x", "Only right-censored"),
        ("Surv(t) ~ x", "a time and a status"),
        ("Surv(t / 12, status) ~ x", "must be a column"),
        ("Surv(t, status + 1) ~ x", "status in Surv"),
        ("Surv(t, status) ~ x + log(t)", "'t' is part of the outcome"),
        ("Surv(t, status) ~ x + tt(x)", r"tt\(\) is not offered"),
        ("Surv(t, status) ~ x + cluster(id)", "under `data.cluster`"),
        ("Surv(t, status) ~ x + frailty.gamma(id)", r"frailty\(\) is not offered"),
        ("Surv(t, status) ~ survival::pspline(x)", "write rcs"),
        ("Surv(t, status) ~ I(strata(h))", "a term of its own"),
        ("Surv(t, status) ~ x:strata(g, h)", "strata of several columns"),
    ],
)
def test_what_else_r_allows_is_refused_by_name(formula, message):
    with pytest.raises(InputError, match=message):
        parse(formula, ROWS.columns)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (config("Surv(t, status) ~ x") | {"data": {"path": "rows.csv"}}, "Add `follow_up: {horizon"),
        (config("Surv(t, status) ~ x", follow_up={"column": "z"}), "its time is 't'"),
        (config("Surv(t, status) ~ x", {"learner": "forest"}), "Surv makes it a Cox model"),
        (config("Surv(t, status) ~ x", {"penalty": "lasso"}), "takes no `penalty`"),
        (config("Surv(t, status) ~ x", data={"classes": [0, 1, 2]}), "does not go with `data.classes`"),
        (config("y ~ x", {"method": "cox"}) | {"data": {"path": "rows.csv"}}, "`cox` needs `data.follow_up`"),
        (config("y ~ x + strata(g)", follow_up={"column": "t"}), "belongs to a Cox model"),
    ],
)
def test_keys_that_contradict_a_cox_model_are_refused(written, message):
    with pytest.raises(InputError, match=message):
        check_config(written)


def test_a_config_that_surv_filled_in_loads_again():
    loaded = check_config(config("Surv(t, status) ~ x"))
    assert (loaded.models["m"].method, loaded.data.follow_up.column) == ("cox", "t")
    assert check_config(loaded.as_written()) == loaded


def test_a_status_of_1_and_2_has_2_for_the_event_and_a_third_code_is_refused():
    found = fitreport.tables(config("Surv(t, status) ~ x + z + g"), ROWS.assign(status=1 + (ROWS.status == 1)))
    assert found["coefficients"].estimate.to_numpy() == pytest.approx(FROM_R.get_group(("ties", "estimate")).to_numpy())
    with pytest.raises(InputError, match=r"Say which is the event, as in Surv\(time, status == 1\)"):
        fitreport.tables(config("Surv(t, status) ~ x"), ROWS.assign(status=ROWS.status.clip(upper=2)))


def test_folds_learn_from_the_whole_follow_up_of_their_rows_with_no_weights_for_censoring():
    written = config("Surv(t, status == 1) ~ x + z", follow_up={"competing": [2, 3], "censoring": "independent"})
    found = fitreport.tables(written | {"cross_validation": {"column": "h"}}, ROWS)["measures"]
    recipe, frame, cases = prepared("x + z", rivals=("2", "3"))
    expected = sum(
        recipe.fit(frame[~own], cases.take(~own)).score(frame[own], cases.row[own]).values.sum()
        for own in ((ROWS.h == level).to_numpy() for level in (0, 1))
    )
    found = found[(found.basis == "cross_validated") & (found.group.fillna("") == "")].set_index("measure").estimate
    assert found["observed_expected"] == pytest.approx(found["prevalence"] * len(ROWS) / expected, rel=1e-4)

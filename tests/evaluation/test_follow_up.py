import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from report.pages import page, render, words
from samples import cell, config, row, simulated
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score
from statsmodels.duration.survfunc import CumIncidenceRight, SurvfuncRight
from statsmodels.stats.meta_analysis import combine_effects

import fitreport
from fitreport.stats import pooling


def followed(n=500, lost=14.0):
    """Whole months, so that events, competing events and censorings tie."""
    frame, random = simulated(n), np.random.default_rng(1)
    ends = np.ceil(
        random.exponential(size=(3, n)) * np.stack([lost + 0 * frame.a, 20 * np.exp(-frame.a), 40 + 0 * frame.a])
    )
    return frame.assign(t=ends.min(axis=0), y=2 - ends[::-1].argmin(axis=0))


DATA = followed()
ASKED = {"positive": "1", "follow_up": {"column": "t", "horizon": 12, "competing": ["2"]}}


def risk(frame):
    found = CumIncidenceRight(frame.t, frame.y)
    at = np.searchsorted(found.times, 12, "right") - 1
    return found.cinc[0][at], found.cinc_se[0][at]


def weights(frame):
    is_censored = (frame.y == 0) & (frame.t < 12)
    curve = SurvfuncRight(np.where(is_censored, frame.t + 0.1, frame.t), is_censored)
    before = np.searchsorted(curve.surv_times, frame.t.clip(upper=12))
    return ~is_censored / np.r_[1, curve.surv_prob][before]


def test_figures_are_those_of_statsmodels_curves_overall_and_in_each_group(analyse):
    findings, checked = analyse(config(score="p", data=ASKED, subgroups=["g"], replicates=600), DATA)
    event, weight = (DATA.y == 1) & (DATA.t <= 12), weights(DATA)
    for group, frame in (("", DATA), ("g=v", DATA[DATA.g == "v"])):
        found, (expected, error) = row(findings, "prevalence", group=group), risk(frame)
        assert found.estimate == pytest.approx(expected)
        assert (found.upper - found.lower) / 3.92 == pytest.approx(error, rel=0.08)
        assert row(findings, "observed_expected", group=group).estimate == pytest.approx(expected / frame.p.mean())
    assert row(findings, "auc").estimate == pytest.approx(roc_auc_score(event, DATA.p, sample_weight=weight))
    assert row(findings, "brier").estimate == pytest.approx(np.mean(weight * (event - DATA.p) ** 2))
    text = words(page(findings, checked))
    assert f"{(weight == 0).sum()} ({(weight == 0).mean():.1%}) were censored" in text
    assert f"Dropped {event[weight > 0].mean():.3f}" in text
    assert not findings.data.outcome_type.is_modelled


def test_the_closed_form_error_allows_for_the_weights_being_estimated():
    found = cell(fitreport.tables(config(score="p", data=ASKED), DATA.assign(p=0.3))["measures"], "observed_expected")
    expected, error = risk(DATA)
    assert np.log(found.upper / found.lower) / 3.92 == pytest.approx(error / expected, rel=0.02)


@pytest.mark.parametrize(
    "keys", [{}, {"penalty": "lasso"}, {"impute": "multiple"}, {"learner": "boosting"}, {"select": "backward"}]
)
def test_a_recipe_is_fitted_with_the_weights_and_every_section_is_written(analyse, keys):
    more = {"cross_validation": {"folds": 3, "repeats": 2}, "costs": {"false_positive": 1, "false_negative": 3}}
    asked = ASKED | {"follow_up": ASKED["follow_up"] | {"censoring": "independent"}}
    settings = config("a + b", data=asked, replicates=30, pool="g", profile="credit", **more, **keys)
    settings["models"]["given"] = {"score": "p"}
    findings, checked = analyse(settings, DATA.assign(p=DATA.p.mask((DATA.y == 0) & (DATA.t < 2), 1)))
    assert np.isfinite(row(findings, "log_loss", basis="external", model="given").estimate)
    assert row(findings, "prevalence", basis="cross_validated").estimate == pytest.approx(risk(DATA)[0])
    assert "inverse probability of censoring weights" in words((render if keys else page)(findings, checked))
    if not keys:
        event, x = (DATA.y == 1) & (DATA.t <= 12), sm.add_constant(DATA[["a", "b"]])
        fit = sm.GLM(event * 1, x, sm.families.Binomial(), var_weights=weights(DATA)).fit()
        assert [each.estimate for each in findings.models[0].summary.coefficients] == pytest.approx(list(fit.params))


def test_with_none_censored_before_the_horizon_every_table_is_the_plain_outcomes():
    frame = followed(lost=1e9)
    capped = frame.assign(y=frame.y.where(frame.t <= 12, 0), t=frame.t.clip(upper=12))
    plain = fitreport.tables(config("a + b", replicates=40), capped.assign(y=(capped.y == 1) * 1))
    for rows in (frame, capped):
        found = fitreport.tables(config("a + b", data=ASKED, replicates=40), rows)["measures"]
        harrell, uno = (found.measure == name for name in ("harrell_c", "uno_c"))
        pd.testing.assert_frame_equal(found[~harrell & ~uno].reset_index(drop=True), plain["measures"])
        assert list(found.estimate[harrell]) == pytest.approx(list(found.estimate[uno]))


def test_dates_and_counted_rows_give_what_durations_and_rows_written_out_do():
    starts = pd.date_range("2019-01-31", periods=len(DATA))
    frame = DATA.assign(
        since=starts.astype(str),
        to=[str((s + pd.DateOffset(months=int(t))).date()) for s, t in zip(starts, DATA.t, strict=True)],
        k=2,
    )
    by_date = ASKED | {"follow_up": {"start": "since", "end": "to", "horizon": "12 months", "competing": ["2"]}}
    counted = ASKED | {"weights": {"column": "k", "kind": "frequency"}}
    runs = ((by_date, frame), (counted, frame), (ASKED, frame.loc[frame.index.repeat(2)].reset_index(drop=True)))
    dated, weighted, written = (fitreport.tables(config(score="p", data=data), rows)["measures"] for data, rows in runs)
    # Months differ in length, which breaks some ties.
    assert cell(dated, "prevalence").estimate == pytest.approx(risk(DATA)[0], abs=0.015)
    pd.testing.assert_frame_equal(weighted, written)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"follow_up": {"column": "t", "horizon": 12}}, "Set `data.positive`"),
        ({"positive": "1", "follow_up": {"column": "t", "horizon": 12}}, "also has '0', '2'"),
        (ASKED | {"follow_up": ASKED["follow_up"] | {"horizon": 900}}, "past the last follow-up"),
        (ASKED | {"follow_up": ASKED["follow_up"] | {"competing": ["dead"]}}, "competing` is 'dead'"),
        (ASKED | {"follow_up": ASKED["follow_up"] | {"column": "a"}}, "cannot be negative"),
    ],
)
def test_what_is_unclear_is_refused(data, message):
    with pytest.raises(fitreport.InputError, match=message):
        fitreport.tables(config(score="p", data=data), DATA)


def test_few_at_the_horizon_and_a_group_that_ends_early_are_told(analyse):
    cut = np.where(DATA.p > 0.3, 3, 99)
    frame = DATA.assign(y=DATA.y.where(DATA.t <= cut, 0), t=np.minimum(DATA.t, cut), short=cut == 3)
    asked = ASKED | {"follow_up": ASKED["follow_up"] | {"horizon": 25, "censoring": "independent"}}
    findings, checked = analyse(
        config(score="p", data=asked, subgroups=["short"], replicates=30, profile="credit"), frame
    )
    assert any("reach the horizon" in alert.text for alert in findings.alerts)
    assert np.isnan(row(findings, "prevalence", group="short=True").estimate)
    assert "none of it was followed to the horizon" in words(page(findings, checked))


def test_with_equal_variances_pooling_is_statsmodels_and_a_perfect_centre_gets_a_finite_weight():
    y, variance = np.array([0.1, 0.9, 0.4, 1.4, 0.6]), np.full(5, 0.04)
    found, expected = pooling.pool(y, variance, 0.95), combine_effects(y, variance, "dl", use_t=True)
    assert (found.estimate, found.tau**2) == pytest.approx((expected.mean_effect_re, expected.tau2), rel=1e-5)
    assert (found.lower, found.upper) == pytest.approx(expected.conf_int(use_t=True)[3], rel=1e-5)
    frame = simulated(800).assign(centre=np.arange(800) % 4)
    frame["p"] = frame.p.mask(frame.centre == 0, expit(logit(frame.p) / 10 + 4 * frame.y - 2))
    auc = fitreport.tables(config(score="p", pool="centre"), frame)["pooled"].set_index("measure").loc["auc"]
    assert (auc.groups, "half a pair" in auc.note) == (4, True)
    assert 0.7 < auc.estimate < 0.85

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from report.pages import page, render, words
from samples import config, row, simulated, with_gaps
from scipy.special import expit

import fitreport
from fitreport.config.schema import Config
from fitreport.report.renderers.svg import draw_all
from fitreport.stages import declarations as declared

DATA = with_gaps()
RECIPES = [
    {"impute": "simple"},
    {"impute": "indicator", "penalty": "lasso"},
    {"impute": "multiple", "select": "backward"},
    {"impute": "multiple", "link": "probit"},
    {"learner": "boosting"},
    {"learner": "forest", "settings": {"trees": 20}},
]
QUICKLY = {"cross_validation": {"folds": 3, "repeats": 1}}


def estimates(settings, frame):
    return fitreport.tables(settings, frame)["coefficients"].set_index("term")


def test_simple_fills_with_the_median_and_the_commonest_level():
    filled = DATA.fillna({"b": DATA.b.median(), "g": DATA.g.mode()[0]})
    expected = smf.logit("y ~ a + b + g", filled).fit(disp=0).params.to_dict()
    assert estimates(config("a + b + g", impute="simple"), DATA).estimate.to_dict() == pytest.approx(expected, rel=1e-6)


def test_indicator_adds_a_term_for_a_number_and_a_level_for_a_category():
    filled = DATA.assign(gap=DATA.b.isna() * 1).fillna({"b": DATA.b.median(), "g": "zz"})
    expected = smf.logit("y ~ g + b + gap", filled).fit(disp=0).params
    found = estimates(config("g + b", impute="indicator"), DATA).estimate
    assert list(found.index) == ["Intercept", "g[T.v]", "g[T.w]", "g[T.(missing)]", "b", "missing(b)"]
    assert list(found) == pytest.approx(list(expected), rel=1e-6)


def test_multiple_recovers_a_slope_that_dropping_or_one_fill_would_not_and_owns_its_doubt():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.normal(size=4000)}).assign(b=lambda rows: 0.7 * rows.a + random.normal(size=4000))
    frame["y"] = (random.random(4000) < expit(frame.b)) * 1
    gappy = frame.assign(b=frame.b.mask(random.random(4000) < expit(frame.a * (2 * frame.y - 1) - 0.5)))
    whole, dropped = (estimates(config("a + b"), each) for each in (frame, gappy))
    simple, multiple = (estimates(config("a + b", impute=way), gappy) for way in ("simple", "multiple"))
    assert multiple.lower["a"] < whole.estimate["a"] < multiple.upper["a"]
    assert min(abs(each.estimate["a"] - whole.estimate["a"]) for each in (dropped, simple)) > 0.2
    assert multiple.std_error["b"] > 1.15 * whole.std_error["b"]


def ranks(workflow, settings, frame):
    return workflow(settings, frame, "fit")[0].load(declared.SCORES, model=0).scores.rank


def test_no_probability_depends_on_its_own_outcome(workflow):
    twins = pd.DataFrame({"a": 0.3, "b": np.nan, "g": [None, None], "y": [0, 1]})
    *_, first, second = ranks(workflow, config("a + b + g", impute="multiple"), pd.concat([DATA, twins]))
    assert first == second


def test_a_column_that_another_determines_leaves_no_gap(analyse):
    frame = DATA.assign(b=(2 * DATA.a).mask(DATA.b.isna()))
    findings, _ = analyse(config("a + b", impute="multiple"), frame)
    assert findings.data.rows_used == 300
    assert row(findings, "auc").estimate == pytest.approx(row(analyse(config("a"), frame)[0], "auc").estimate, abs=0.01)


@pytest.mark.parametrize("keys", RECIPES)
def test_a_frozen_recipe_scores_rows_with_gaps_to_the_last_bit(workflow, approve, analyse, keys):
    settings = config("a + b + g", **keys, **QUICKLY)
    path = Path(approve(settings, DATA)) / "models/m.json"
    frozen, some = config() | {"models": {"m": {"frozen": str(path)}}}, ((DATA.g != "v") & (DATA.a > 0)).to_numpy()
    again = DATA[some].rename(columns={"b": "B"})[["y", "g", "B", "a"]]
    assert ranks(workflow, frozen, again).tobytes() == ranks(workflow, settings, DATA)[some].tobytes()
    # A gap where there was none is filled too, and a level never seen is still refused.
    findings, checked = analyse(frozen, DATA.assign(a=DATA.a.mask(DATA.index < 5)))
    assert findings.data.rows_used == 300
    assert "have a gap, and were kept" in words(render(findings, checked))
    with pytest.raises(fitreport.InputError, match="level 'new'"):
        analyse(frozen, DATA.assign(g=DATA.g.mask(DATA.index == 7, "new")))


@pytest.mark.parametrize("keys", RECIPES)
@pytest.mark.parametrize("profile", ["teaching", "clinical"])
def test_the_report_of_each_recipe_claims_nothing_untrue(analyse, keys, profile):
    more = {"profile": profile, "subgroups": ["g"], "threshold": "youden", "data": {"holdout": {"fraction": 0.3}}}
    more = more if profile == "clinical" else {"profile": profile, "costs": {"false_positive": 1, "false_negative": 3}}
    findings, checked = analyse(config("a + b + g", replicates=20, **keys, **QUICKLY, **more), DATA)
    text = words((page if profile == "clinical" and keys is RECIPES[-1] else render)(findings, checked))
    assert "No missing value was imputed" not in text
    assert "3 random folds" in text
    assert " nan" not in text
    assert ("binomial" in text) == ("learner" not in keys)


def test_the_figures_of_trees_are_drawn(analyse):
    drawn = draw_all(*analyse(config("a + b + g", learner="boosting", **QUICKLY), DATA))
    assert {"importance", "effect-1", "effect-3"} <= drawn.keys()


def test_the_report_says_which_gaps_go_with_the_outcome_and_what_dropping_them_gives(analyse):
    frame = DATA.assign(a=DATA.a.mask((DATA.y == 1) & (DATA.index % 2 == 0)))
    findings, checked = analyse(config("a + b", impute="indicator"), frame)
    assert "the event rate differs where a is missing" in words(page(findings, checked))
    dropped, complete = analyse(config("a + b", impute="none"), frame)[0], findings.models[0].summary.complete_cases
    assert (complete.cases, complete.auc) == pytest.approx((dropped.data.cases, row(dropped, "auc").estimate))
    assert "set `impute` under `models.m`" in dropped.alerts[0].text


def test_rows_that_one_model_cannot_use_are_dropped_for_all_with_its_name(analyse):
    models = {"fills": {"formula": "b + g", "impute": "simple"}, "plain": {"formula": "a"}}
    findings, _ = analyse(config() | {"models": models}, DATA.assign(a=DATA.a.mask(DATA.index < 2)))
    assert findings.data.dropped == {"missing value in a": 2}
    assert any("“plain” cannot use" in each.text and "`models.plain`" in each.text for each in findings.alerts)


def test_a_column_with_no_training_value_is_refused_and_with_none_in_a_fold_is_counted(analyse):
    frame = simulated().assign(b=lambda rows: rows.b.where(rows.g == "u"))
    with pytest.raises(fitreport.InputError, match="'b' has no value in any training row"):
        analyse(config("a + b", impute="simple", data={"holdout": {"column": "g", "value": "u"}}), frame)
    for way in ("simple", "multiple"):
        findings, _ = analyse(config("a + b", impute=way, cross_validation={"column": "g"}), frame)
        assert any("In 1 of 3 folds, b had no value" in each.text for each in findings.alerts)


def test_slow_recipes_get_fewer_resamples_unless_told():
    def replicates(model, **keys):
        return Config(data={"path": "a"}, models={"m": {"formula": "y ~ x"} | model}, **keys).bootstrap.replicates

    assert (replicates({}), replicates({"penalty": "ridge"})) == (2000, 200)
    assert replicates({"impute": "simple"}, bootstrap={"replicates": 2000}) == 2000


def test_trees_take_a_gap_that_training_never_showed_for_the_median_and_not_for_zero(workflow):
    frame = simulated(300).assign(a=lambda rows: rows.a + 50, part="train")
    extra = pd.DataFrame({"a": [np.nan, frame.a.median(), 0], "y": [0, 1, 0], "part": "test"})
    settings = config("a", learner="boosting", data={"holdout": {"column": "part", "value": "test"}}, **QUICKLY)
    gap, median, zero = ranks(workflow, settings, pd.concat([frame, extra], ignore_index=True))[-3:]
    assert gap == median != zero

"""A reader scores patients from the printed report alone, and gets what the model gives."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from report.by_hand import score, section_of
from report.pages import render, words

import fitreport
from fitreport.stages.declarations import FILES, FINDINGS

CLOSE = 5e-5


def patients(n=400):
    random = np.random.default_rng(5)
    frame = pd.DataFrame(
        {
            "age": random.normal(60, 12, n).round(1),
            "marker": random.lognormal(3, 1, n),
            "stage": random.integers(1, 4, n),
            "sex": random.choice(["F", "M"], n),
            "site": random.choice(["lung", "skin", "gut"], n),
            "year": random.uniform(2000, 2020, n),
            "body mass": random.normal(26, 4, n),
        }
    )
    risk = (frame.age - 60) / 20 + (frame.sex == "M") * 0.6 + np.log(frame.marker) / 3 - 1.5
    latent, time = risk + random.logistic(size=n), random.exponential(6 / np.exp(risk))
    ends = np.c_[random.uniform(1, 25, n), time, random.exponential(14 / np.exp((frame.age - 60) / 30))]
    grade = np.array(["mild", "moderate", "severe"])[np.digitize(latent, [-1, 0.7])]
    return frame.assign(y=(latent > 0) * 1, grade=grade, time=ends.min(axis=1), status=ends.argmin(axis=1))


def with_gaps():
    frame = patients()
    frame.loc[::7, "age"], frame.loc[3::14, "site"] = np.nan, None
    return frame


def config(model, data=None, **more):
    return {
        "data": {"path": "rows.csv", **(data or {"outcome": "y"})},
        "models": {"m": model},
        "bootstrap": {"replicates": 0},
        "lack_of_fit": False,
        "report": {"sections": ["equation"]},
        **more,
    }


def by_hand(markup, frame, symbol="risk"):
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return np.array([score(markup, row)[symbol] for row in rows])


@pytest.fixture
def printed(workflow, tmp_path):
    """printed(config, frame) gives the section, and the frozen model's own predictions for some of the rows."""

    def run(settings, frame):
        folder, checked = workflow(settings, frame)
        (tmp_path / "m.json").write_text(folder.load(FILES)["models/m.json"])
        some = frame.iloc[:60].drop(columns=["y", "grade", "time", "status"])
        # Beyond the outer knots too.
        some.loc[1, "age"], some.loc[2, "age"] = 15, 104
        markup = section_of(render(folder.load(FINDINGS), checked), "equation")
        return markup, some, fitreport.predict(tmp_path / "m.json", some)

    return run


@pytest.mark.parametrize(
    "model",
    [
        {"formula": "rcs(age, 4) * sex + log(marker) + factor(stage) + offset(`body mass` / 50)"},
        {"formula": "ns(age, 3) + bs(year, df=5) + poly(`body mass`, 3) + site", "link": "probit"},
        {"formula": "cr(log(marker), df=4) + scale(age):site + I(year^2) + year + (stage > 1)", "link": "cloglog"},
        {"formula": "cut(age, 3) + cut(marker, c(0, 20, Inf), right=FALSE) + I(year - mean(year))", "link": "loglog"},
        {"formula": "factor(stage, labels=c('I', 'II', 'II')) + as.numeric(factor(site)) + age - 1", "link": "cauchit"},
        {"formula": "rcs(year, 5):rcs(age, 3) + ifelse(sex == 'M', pmin(marker, 40), 0)", "penalty": "ridge"},
    ],
    ids=lambda model: model.get("link", model.get("penalty", "logit")),
)
def test_any_glm_can_be_scored_by_hand(printed, model):
    markup, some, own = printed(config(model), patients())
    assert by_hand(markup, some) == pytest.approx(own.probability, abs=CLOSE)


def test_the_printed_equation_gives_the_probabilities_of_statsmodels(analyse):
    frame, formula = patients(), "bs(age, df=5) + sex * marker + site"
    markup = section_of(render(*analyse(config({"formula": formula}), frame)), "equation")
    theirs = smf.logit(f"y ~ {formula}", frame).fit(disp=0).predict()
    assert by_hand(markup, frame.iloc[:60]) == pytest.approx(theirs[:60], abs=CLOSE)


@pytest.mark.parametrize("impute", ["simple", "indicator", "multiple"])
def test_missing_values_can_be_filled_by_hand(printed, impute):
    markup, some, own = printed(config({"formula": "rcs(age, 3) + site + marker", "impute": impute}), with_gaps())
    assert some.age.hasnans and some.site.hasnans
    assert by_hand(markup, some) == pytest.approx(own.probability, abs=CLOSE)


def test_a_published_equation_is_printed_with_its_recalibration(printed):
    model = {"formula": "age + sex", "coefficients": {"Intercept": -2, "age": 0.02, "sex[T.M]": 0.5}}
    markup, some, own = printed(config(model | {"link": "probit", "recalibrate": "slope"}), patients())
    assert by_hand(markup, some) == pytest.approx(own.probability, abs=CLOSE)


@pytest.mark.parametrize("ordered", [False, True])
def test_classes_can_be_scored_by_hand(printed, ordered):
    classes = ["mild", "moderate", "severe"]
    data = {"outcome": "grade", "classes": classes, "ordered": ordered}
    markup, some, own = printed(config({"formula": "rcs(age, 3) + sex * marker"}, data), patients())
    for number, name in enumerate(classes, 1):
        assert f"P{number}, “{name}”" in words(markup)
        (column,) = own.filter(like=name)
        assert by_hand(markup, some, f"P{number}") == pytest.approx(own[column], abs=CLOSE)


def test_a_rare_level_has_no_line_and_the_other_patients_are_still_scored(analyse):
    frame = patients()
    frame.loc[[100, 101, 102], ["site", "y"]] = [["zygoma", 1], ["zygoma", 0], ["zygoma", 1]]
    markup = section_of(render(*analyse(config({"formula": "age + site"}, bin_rows="report"), frame)), "equation")
    assert "zygoma" not in markup and "rare level" not in markup and "It is incomplete" in markup
    theirs = smf.logit("y ~ age + site", frame).fit(disp=0).predict()
    assert by_hand(markup, frame.iloc[:40]) == pytest.approx(theirs[:40], abs=CLOSE)


@pytest.mark.parametrize("model", [{"formula": "ns(age, 3)"}, {"formula": "age + marker", "impute": "multiple"}])
def test_the_values_of_single_rows_are_not_printed(analyse, model):
    frame = with_gaps()
    text = words(section_of(render(*analyse(config(model, bin_rows="report"), frame)), "equation"))
    assert str(frame.age.max()) not in text
    assert "bin_rows: false" in text if "outer knots" in text else "kept within the range of the rows fitted" in text


@pytest.mark.parametrize(
    ("formula", "competes", "more"),
    [
        ("rcs(age, 4) + log(marker) + sex", False, {}),
        ("rcs(age, 3) + marker:strata(sex) + strata(sex) + strata(stage)", False, {}),
        ("age + site + strata(sex)", True, {"impute": "indicator"}),
    ],
)
def test_a_cox_model_can_be_scored_by_hand(printed, formula, competes, more):
    frame = with_gaps() if more else patients()
    frame["status"] = frame.status if competes else (frame.status == 1) * 1
    follow_up = {"column": "time", "horizon": 5} | ({"competing": [2]} if competes else {})
    data = {"outcome": "status", "positive": 1, "negative": 0, "follow_up": follow_up}
    markup, some, own = printed(config({"formula": formula, "method": "cox"} | more, data), frame)
    assert by_hand(markup, some) == pytest.approx(own.probability, abs=CLOSE)


def test_a_published_cox_equation_is_printed_with_its_recalibration(printed):
    frame = patients().assign(status=lambda rows: (rows.status == 1) * 1)
    model = {"formula": "Surv(time, status) ~ age + sex", "coefficients": {"age": 0.03, "sex[T.M]": 0.5}}
    model |= {"baseline_survival": 0.93, "recalibrate": "slope"}
    data = {"outcome": "status", "follow_up": {"column": "time", "horizon": 5}}
    markup, some, own = printed(config(model, data), frame)
    assert by_hand(markup, some) == pytest.approx(own.probability, abs=CLOSE)

import numpy as np
import pytest
import statsmodels.api as sm
from samples import simulated

from fitreport import InputError
from fitreport.stages import declarations as declared


@pytest.fixture
def ingested(workflow):
    """The summary of 60 rows, of which `state` is ill in 10, dead in 20, well in 25 and missing in 5."""
    state = np.random.default_rng(1).permutation(np.repeat(["ill", "dead", "well", ""], [10, 20, 25, 5]))
    frame = simulated(60, 0).assign(state=state, y=(np.arange(60) % 4 == 0) * 1)

    def ingested(*formulas, **keys):
        models = {f"m{position}": {"formula": formula} for position, formula in enumerate(formulas)}
        folder, _ = workflow({"data": keys, "models": models}, frame, "ingest")
        return folder.load(declared.DATA_SUMMARY)

    return ingested


@pytest.mark.parametrize(
    ("left", "events", "cases"),
    [
        ("factor(y)", 15, 60),
        ("y == 0", 45, 60),
        ("I(!y)", 45, 60),
        ("state == 'ill'", 10, 55),
        ("as.numeric('ill' == state)", 10, 55),
        ("I(state != 'well')", 30, 55),
        ("(state %in% c('ill', 'well'))", 35, 55),
        ("factor(state, levels=c('dead', 'ill', 'well'))", 35, 55),
        ("relevel(factor(state), ref='ill')", 45, 55),
    ],
)
def test_the_left_side_chooses_the_events_as_in_r(left, events, cases, ingested):
    summary = ingested(f"{left} ~ a")
    assert (summary.events, summary.cases) == (events, cases)


def test_the_same_events_may_be_named_twice(ingested):
    assert ingested("y == TRUE ~ a", "y ~ b", "y == 1 ~ g", positive="yes").events == 15


@pytest.mark.parametrize(
    ("formulas", "keys", "message"),
    [
        (["state == 'ill' ~ a", "state == 'dead' ~ a"], {}, "choose different events"),
        (["state == 'ill' ~ a"], {"positive": "well"}, r"`data\.positive` choose different events"),
        (["y == 0 ~ a", "y ~ a"], {}, "choose different events"),
        (["state == 'il' ~ a"], {}, "the formula's event is 'il'.*Did you mean 'ill'"),
        (["factor(state) ~ a"], {}, r"Set `data\.positive`"),
        (["factor(state, levels=c('well', 'ill')) ~ a"], {}, "also has 'dead'"),
    ],
)
def test_events_that_clash_or_are_unclear_are_refused(formulas, keys, message, ingested):
    with pytest.raises(InputError, match=message):
        ingested(*formulas, **keys)


def test_a_held_out_interval_that_no_training_row_has_is_dropped_and_counted(workflow):
    frame = simulated(60, 0).assign(a=np.r_[np.arange(55) % 2 * 9, 5, 5, 0, 9, 900], part=["fit"] * 40 + ["test"] * 20)
    keys = {"holdout": {"column": "part", "value": "test"}, "unseen_levels": "drop"}
    folder, _ = workflow({"data": keys, "models": {"m": {"formula": "y ~ cut(a, 3)"}}}, frame, "fit")
    assert list(folder.load(declared.DATA_SUMMARY).dropped.values()) == [2]


def births(n=200, seed=0):
    """Weights in grams, of which some lie on the limit and five are missing."""
    frame = simulated(n, seed)[["a", "b"]]
    bwt = (2800 - 300 * frame.a + np.random.default_rng([seed, 1]).normal(0, 500, n)).round(-2)
    return frame.assign(bwt=bwt.mask(frame.index < 5))


def models(*formulas, **data):
    given = {f"m{position}": {"formula": formula} for position, formula in enumerate(formulas)}
    return {"data": data, "models": given, "bootstrap": {"replicates": 0}, "lack_of_fit": False}


@pytest.mark.parametrize(
    ("left", "test"),
    [
        ("I(bwt < 2500)", "bwt < 2500"),
        ("bwt <= 2.5e3", "bwt <= 2500"),
        ("as.numeric(2500 < bwt)", "bwt > 2500"),
        ("I(!(bwt < 2500))", "bwt >= 2500"),
        ("ifelse(bwt < 2500, 1, 0)", "bwt < 2500"),
    ],
)
def test_a_cutoff_chooses_the_events_and_a_missing_number_is_a_missing_outcome(left, test, workflow):
    summary = workflow(models(f"{left} ~ ."), births(), "ingest")[0].load(declared.DATA_SUMMARY)
    assert (summary.events, summary.cases) == (len(births().query(test)), 195)
    assert [column.name for column in summary.columns] == ["a", "b"]


def test_a_cutoff_is_fitted_as_the_column_that_it_makes(analyse):
    frame = births().dropna()
    expected = sm.Logit(frame.bwt < 2500, sm.add_constant(frame[["a", "b"]])).fit(disp=0).params
    [model] = analyse(models("I(bwt < 2500) ~ a + b"), births())[0].models
    assert [each.estimate for each in model.summary.coefficients] == pytest.approx(list(expected), abs=1e-6)


@pytest.mark.parametrize(
    ("formulas", "keys", "message"),
    [
        (["I(bwt < 2500) ~ a + log(bwt)"], {}, "also a predictor"),
        (["I(bwt < 2500) ~ a", "b + bwt"], {}, "is the outcome"),
        (["I(bwt < 2500) ~ a", "I(bwt <= 2500) ~ b"], {}, "different events"),
        (["I(bwt < 2500) ~ a"], {"positive": "< 3000"}, "different events"),
        (["I(bwt < 1) ~ a"], {}, "only one class"),
        (["I(bwt < b) ~ a"], {}, "left side cannot be"),
        (["I(bwt < '2500') ~ a"], {}, "left side cannot be"),
        (["I(bwt < print(2500)) ~ a"], {}, "left side cannot be"),
        (["I(bwt < 2500) ~ a"], {"classes": ["x", "y", "z"]}, "does not go with"),
        (["bwt ~ a"], {"positive": "< 2500", "negative": "> 3000"}, "Remove `negative`"),
    ],
)
def test_a_cutoff_that_is_unclear_is_refused(formulas, keys, message, workflow):
    with pytest.raises(InputError, match=message):
        workflow(models(*formulas, **keys), births(), "ingest")


@pytest.mark.parametrize(("cell", "message"), [(-999, "code for a missing value"), ("<500", "the event is 'bwt' <")])
def test_a_cell_that_is_no_measurement_falls_on_neither_side(cell, message, workflow):
    frame = births().astype({"bwt": object}).fillna({"bwt": cell})
    with pytest.raises(InputError, match=message):
        workflow(models("I(bwt < 2500) ~ a"), frame, "ingest")
    folder, _ = workflow(models("I(bwt < 2500) ~ a", missing=[cell]), frame, "ingest")
    assert folder.load(declared.DATA_SUMMARY).cases == 195


def test_a_label_that_looks_like_a_cutoff_stays_a_label(workflow):
    frame = births().assign(bwt=["<2500", "2500+"] * 100)
    assert workflow(models("bwt ~ a", positive="<2500"), frame, "ingest")[0].load(declared.DATA_SUMMARY).events == 100


def test_a_frozen_model_finds_its_outcome_in_new_rows_and_takes_no_other(approve, analyse):
    first, later = approve(models("I(bwt < 2500) ~ a"), births()), births(seed=1)
    frozen = models() | {"models": {"old": {"frozen": f"{first}/models/m0.json"}}}
    assert analyse(frozen | {"baseline": first}, later)[0].data.events == (later.bwt < 2500).sum()
    assert analyse(frozen, later.drop(columns="bwt"))[0].data.pending_rows == 200
    beside = frozen | {"models": frozen["models"] | {"new": {"formula": "I(2500 > bwt) ~ b"}}}
    assert analyse(beside, later)[0].data.events == (later.bwt < 2500).sum()
    for other in (frozen | {"data": {"positive": "< 3000"}}, models("I(bwt < 3000) ~ a") | {"baseline": first}):
        with pytest.raises(InputError, match="takes '< 2500' for an event"):
            analyse(other, later)

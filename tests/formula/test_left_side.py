import numpy as np
import pytest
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

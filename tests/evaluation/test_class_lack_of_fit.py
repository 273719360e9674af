"""The search for lack of fit and the tests of terms, with several classes."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

import fitreport

GRADES = ["low", "medium", "high"]


def table(probabilities, rows=1500, seed=1):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 2)), columns=["x", "z"])
    frame[GRADES] = probabilities(frame.x.to_numpy(), frame.z.to_numpy())
    label = (frame[GRADES[:-1]].cumsum(axis=1).to_numpy() < random.random((rows, 1))).sum(axis=1)
    return frame.assign(y=np.array(GRADES)[label])


def run(frame, models, ordered=False, **rest):
    config = {"data": {"classes": GRADES, "outcome": "y", "ordered": ordered}, "models": models}
    return fitreport.tables(config | {"bootstrap": {"replicates": 0}, **rest}, data=frame)


def overall(found, model):
    return found["fit_tests"].query("test == 'overall' and model == @model").iloc[0]


def test_a_curve_in_one_class_is_named_and_its_remedy_fits():
    frame = table(lambda x, z: softmax(np.c_[0 * x, z, x + 0.5 * x**2 - 1], axis=1))
    frame[GRADES] = softmax(np.c_[0 * frame.x, frame.z, frame.x - 0.5], axis=1)
    given = {"scores": dict(zip(GRADES, GRADES, strict=True)), "columns": ["x", "z"]}
    found = run(frame, {"straight": {"formula": "x + z"}, "bent": {"formula": "rcs(x, 4) + z"}, "given": given})
    assert overall(found, "straight").remedy == "y ~ rcs(x, 4) + z"
    assert [overall(found, model).verdict for model in ("straight", "bent", "given")] == ["misfit", "no_sign", "misfit"]
    assert found["verdicts"].query("question == 'fit'").verdict.tolist() == ["fail", "inconclusive", "fail"]


def test_unequal_slopes_are_named_and_a_multinomial_fit_mends_them():
    def unequal(x, z):
        cuts = expit(np.c_[-1 - z - 0 * x, 1.5 - z - 0.8 * x.clip(max=3)])
        return np.diff(cuts, prepend=0, append=1)

    models = {"shared": {"formula": "x + z"}, "free": {"formula": "x + z", "method": "multinomial"}}
    found = run(table(unequal, rows=800), models, ordered=True)
    tests = found["fit_tests"].query("test == 'proportional_odds'").set_index("term")
    assert tests.verdict.to_dict() == {"x": "misfit", "z": "no_sign"}
    assert "`method: multinomial`" in overall(found, "shared").note
    assert overall(found, "free").verdict == "no_sign"


def test_a_right_model_passes_only_with_rows_enough_for_its_rarest_class():
    verdicts = []
    for level in (0, -5):
        frame = table(lambda x, z, level=level: softmax(np.c_[0 * x, z, x + level], axis=1), rows=6000)
        verdicts += run(frame, {"m": {"formula": "x + z"}})["verdicts"].query("question == 'fit'").verdict.tolist()
    assert verdicts == ["pass", "inconclusive"]


@pytest.mark.parametrize("model", [{"predicted": "y2"}, {"scores": dict(zip(GRADES, GRADES, strict=True))}])
def test_with_nothing_to_search_the_question_is_not_examined(model):
    frame = table(lambda x, z: softmax(np.c_[0 * x, z, x], axis=1), rows=200)
    found = run(frame.assign(y2=frame[GRADES].idxmax(axis=1)), {"m": model})
    assert found["verdicts"].query("question == 'fit'").verdict.tolist() == ["not_examined"]


def right(x, z):
    return softmax(np.c_[0 * x, 0.5 * z, 0.5 * x], axis=1)


def fit_verdict(frame):
    return run(frame, {"m": {"formula": "x + z"}})["verdicts"].set_index("question").loc["fit"]


def test_a_right_model_passes_once_it_has_the_cases_that_were_asked_for():
    frame = table(right, rows=8000)
    reason = fit_verdict(frame[:400]).reason
    more = int(reason.split("About ")[1].split(" more cases")[0].replace(",", ""))
    assert 500 < more < 4000
    assert fit_verdict(frame[: 400 + more]).verdict == "pass"


def test_a_class_of_a_few_cases_is_named_in_place_of_a_wild_number():
    frame = table(right, rows=600)
    verdict = fit_verdict(frame.drop(frame.index[frame.y == "high"][4:]))
    assert verdict.verdict == "inconclusive"
    assert verdict.reason.endswith("Too few cases tell “high” from the rest. Gather more, or merge rare classes.")

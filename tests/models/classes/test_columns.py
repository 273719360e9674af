import numpy as np
import pandas as pd
import pytest
from class_models import CLASSES, SCORES, Fitted, graded

from fitreport import InputError
from fitreport.models.classes.columns import are_probabilities
from fitreport.stages.declarations import UNUSED_SCORES
from fitreport.stats.class_decisions import at_least

ROWS, COLUMNS = graded(), list(SCORES.values())


def with_row(*values):
    frame = ROWS.copy()
    frame.loc[6, COLUMNS] = values
    return frame


def test_columns_go_by_the_names_of_their_classes_whatever_their_order():
    found = Fitted.of(ROWS.iloc[:, ::-1], {"scores": dict(sorted(SCORES.items()))}).scores
    assert found.is_probability
    assert (found.probabilities == ROWS[COLUMNS].to_numpy()).all()


def test_rounded_probabilities_are_rescaled_and_the_report_says_so():
    fitted = Fitted.of(with_row(0.33, 0.33, 0.33), {"scores": SCORES})
    assert fitted.scores.probabilities[6] == pytest.approx([1 / 3] * 3)
    assert "In 1 row its probabilities add up to 1 only to within 0.01" in fitted.summary.alerts[0].text


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (with_row(0.9, 0.8, 0.3), "row 7 add up to 2, not 1"),
        (with_row(0.5, 0.3, 0.1), "row 7 add up to 0.9, not 1"),
        (with_row(0.6, 0.6, -0.2), "'p_high' holds -0.2 in row 7"),
        (ROWS.assign(**{name: 100 * ROWS[name] for name in COLUMNS}), "divide them by 100"),
    ],
)
def test_what_is_no_probability_is_refused_with_its_row(frame, message):
    with pytest.raises(InputError, match=message):
        Fitted.of(frame, {"scores": SCORES})


def test_many_classes_widen_the_slack_only_as_far_as_their_rounding_explains():
    rows = np.array([[0.08] * 12, np.float32([0.08] * 12), [0.0801] * 12, [0.083] * 12, [0.07] * 12])
    assert are_probabilities(rows).tolist() == [True, True, False, True, False]


def test_the_error_of_a_sum_breaks_no_tie():
    frame = with_row(0.7, 0.2, 0.1)
    frame.loc[7, COLUMNS] = 0.7, 0.15, 0.15
    assert len(set(frame.loc[6:7, COLUMNS].to_numpy().sum(axis=1))) == 2
    scores = Fitted.of(frame, {"scores": SCORES}).scores
    assert scores.rank[6:8, 0].tolist() == [0.7, 0.7]
    assert at_least(scores.rank, 1)[6:8].tolist() == [0.3, 0.3]


def test_a_tiny_probability_of_a_cut_is_kept():
    found = at_least(np.array([[1 - 3e-14, 1e-14, 2e-14], [1e-14, 0.5, 0.5 - 1e-14]]), 1)
    assert [found[0], 1 - found[1]] == pytest.approx([3e-14, 1e-14], rel=0.02, abs=0)


def test_labels_and_columns_of_0_and_1_are_no_probabilities():
    marks = pd.get_dummies(ROWS.said, prefix="p", dtype=float)
    for model in ({"predicted": "said"}, {"scores": SCORES}):
        fitted = Fitted.of(ROWS.assign(**marks), model)
        assert not (fitted.scores.is_probability or fitted.summary.is_probability)
        assert (np.take(CLASSES, fitted.scores.rank.argmax(axis=1)) == ROWS.said).all()


def test_a_row_that_awaits_its_outcome_has_its_probabilities():
    for pending in (20, len(ROWS)):
        fitted = Fitted.of(ROWS.assign(y=ROWS.y.mask(ROWS.index < pending)), {"scores": SCORES})
        assert fitted.scores.rank.shape == (len(ROWS) - pending, 3)
        assert (fitted.job.read(UNUSED_SCORES, model=0) == ROWS[COLUMNS][:pending].to_numpy()).all()

import numpy as np
import pytest
from samples import cell
from sklearn import metrics

from fitreport import evaluate
from fitreport.stats.scores import Scores
from fitreport.stats.thresholds import round_among, roundest_first, shortest_threshold


@pytest.mark.parametrize(
    ("low", "high", "inclusive", "expected"),
    [
        (4, 5, False, 4),
        (5, 6, False, 5),
        (4, 5, True, 5),
        (0.4312, 0.4497, False, 0.44),
        (580, 640, False, 600),
        (-1, 2, False, 0),
    ],
)
def test_the_threshold_is_the_shortest_decimal_nearest_the_middle(low, high, inclusive, expected):
    assert shortest_threshold(Scores(np.array([]), not_probability="no"), low, high, inclusive) == expected


@pytest.mark.parametrize("seed", range(4))
def test_each_optimum_is_the_best_of_every_cut_and_its_threshold_gives_its_table(seed):
    random = np.random.default_rng(seed)
    y = random.random(40) < 0.4
    score = (y + random.normal(size=40)).round(1)
    table = evaluate(y, score, replicates=0)
    judges = {"max_accuracy": metrics.accuracy_score, "max_f1": metrics.f1_score, "max_mcc": metrics.matthews_corrcoef}
    for rule, judge in judges.items():
        threshold = cell(table, "threshold", rule).estimate
        assert judge(y, score > threshold) == pytest.approx(max(judge(y, score > cut) for cut in [-9, *set(score)]))
        assert cell(table, "tp", rule).estimate == (y & (score > threshold)).sum()


def test_of_tied_optima_the_lowest_is_taken_and_the_tie_is_mentioned():
    found = cell(evaluate([0, 1, 0, 1], [0.1, 0.2, 0.3, 0.4], replicates=0), "threshold", "youden")
    assert found.estimate == 0.1
    assert "1 other threshold does as well" in found.note


@pytest.mark.parametrize(
    ("ends", "expected"),
    [((300, 850), np.arange(305, 850, 5)), ((0, 4), [1, 2, 3]), ((-0.21, 0.9), np.arange(-20, 90) / 100), ((3, 3), [])],
)
def test_round_thresholds_lie_strictly_among_the_scores_and_print_short(ends, expected):
    assert round_among(np.array(ends, float)).tolist() == list(expected)


def test_the_roundest_thresholds_come_first():
    values = np.array([621, 625, 610, 620, 650, 600, 620.5])
    assert values[roundest_first(values)].tolist() == [600, 650, 620, 610, 625, 621, 620.5]

import numpy as np
import pytest

from fitreport.errors import InputError
from fitreport.models.files.event import event_of
from fitreport.stats.cases import Cases

OUTCOME = np.arange(40) % 2 == 1
RANKS = {"rises": OUTCOME * 1.0, "falls": OUTCOME * -1.0, "flat": np.zeros(40)}


def event(classes, positive, negative, rank, stated=""):
    return event_of(classes.split(), stated, positive.split(), negative.split(), RANKS[rank], Cases.of(OUTCOME))


@pytest.mark.parametrize(
    ("classes", "positive", "negative", "rank", "expected"),
    [
        ("bad good", "bad", "good", "rises", 0),
        ("bad good", "Good", "", "falls", 1),
        ("bad good", "", "good", "flat", 0),
        ("0 1", "1", "0", "falls", 1),
        ("0 1", "1", "", "flat", 1),
        ("0 1", "", "", "flat", 1),
        ("0 1", "yes", "no", "falls", 1),
        ("0 1", "0", "1", "falls", 0),
        ("0 1", "0", "1", "flat", 0),
        ("0 1", "sick", "healthy", "falls", 1),
        ("0 1", "2", "1", "flat", 1),
        ("0 1", "bad", "good", "rises", 1),
        ("0 1", "1", "2", "rises", 1),
    ],
)
def test_the_event_goes_by_the_labels(classes, positive, negative, rank, expected):
    assert event(classes, positive, negative, rank) == expected


@pytest.mark.parametrize(
    ("classes", "positive", "negative", "rank"),
    [
        ("0 1", "bad", "good", "falls"),
        ("0 1", "bad", "good", "flat"),
        ("0 1", "1", "2", "falls"),
        ("0 1", "0", "1", "rises"),
        ("bad good", "1", "0", "rises"),
        ("1 2", "1", "0", "falls"),
        ("a b", "a b", "c", "rises"),
    ],
)
def test_a_doubt_stops_the_run_until_the_config_names_the_class(classes, positive, negative, rank):
    with pytest.raises(InputError, match="event_class"):
        event(classes, positive, negative, rank)
    assert [event(classes, positive, negative, rank, each) for each in classes.split()] == [0, 1]

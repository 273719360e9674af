"""What each question keeps in the main text."""

import numpy as np
import pytest
from report.pages import rows, settings

from fitreport.report import topics
from fitreport.report.renderers import captions, svg
from fitreport.report.views import view_of


@pytest.fixture(scope="module")
def views(analyse):
    """A calibrated score, and the same shuffled."""
    frame = rows(4000, shift=1, prevalence=0.5)
    frame["s"] = 1 / (1 + np.exp(0.5 - frame.x))
    frames = frame, frame.assign(s=frame.s.sample(frac=1, random_state=1).to_numpy())
    return [view_of(*analyse(settings(replicates=0), each)) for each in frames]


@pytest.mark.parametrize(("question", "key"), [("ranking", "discrimination"), ("calibration", "calibration")])
def test_a_question_that_passed_has_its_table_folded(views, question, key):
    assert [view.verdicts.by_question[question].verdict for view in views] == ["pass", "fail"]
    sound, faulty = ([block.kind for block in topics.from_findings(view)[key].blocks] for view in views)
    assert (sound, faulty) == (["paragraph", "figure"], ["paragraph", "figure", "table"])


def test_every_figure_that_is_drawn_is_shown(views):
    for view in views:
        assert svg.paintings(view).keys() == captions.described(topics.from_findings(view).values()).keys()

"""Page one is one page, however much is wrong."""

import re
from collections import defaultdict

import numpy as np
import pytest
from report.pages import MANIFEST, render
from samples import config, simulated
from scipy.special import expit, logit
from three_classes import class_config, class_rows, scaled
from weasyprint import HTML

from fitreport.report import topics
from fitreport.report.blocks import Notice, PageBreak, Table
from fitreport.report.topics.summary import scorecard, steps
from fitreport.report.views import view_of

PICTURES = defaultdict(lambda: '<svg xmlns="http://www.w3.org/2000/svg" width="163" height="150"/>')
FINDINGS = [
    {"title": f"Finding {n}: " + "recalibrate on recent accounts " * (n % 6), "owner": "Modelling", "due": "2026-01-31"}
    for n in range(1, 13)
]
AUDIT = {"decision": "approved_with_conditions", "review_every": "12 months", "findings": FINDINGS}


def drifted():
    frame = simulated(1500, 1)
    return frame.assign(a=frame.a + 2, p=expit(2.5 * logit(frame.p) + 2 + 2 * (frame.g == "u") * np.sign(frame.b)))


def cases(approve):
    own = config(score="p", subgroups=["g"], threshold=0.3)
    own["models"]["m"]["columns"] = ["a", "b"]
    checks = [{"measure": "auc", "at_least": 0.9}, {"measure": "flag_rate", "at_most": 0.1}]
    later = own | {"baseline": approve(own | {"as_of": "2026-01-01"}, simulated(1500)), "as_of": "2026-03-01"}
    classes = class_config(lack_of_fit=True, subgroups=["g"], checks=[{"measure": "accuracy", "at_least": 0.9}])
    rows = scaled(class_rows(1500), "rare", 12)
    return {
        "monitoring": (later | {"checks": checks}, drifted()),
        "awaiting": (later | {"checks": checks}, drifted().assign(y=np.nan)),
        "classes": (classes, rows.assign(g=rows.v > 0)),
    }


@pytest.fixture(scope="module")
def failing(analyse, approve):
    return {name: analyse(settings | {"audit": AUDIT}, frame) for name, (settings, frame) in cases(approve).items()}


@pytest.mark.parametrize("name", ["monitoring", "awaiting", "classes"])
@pytest.mark.parametrize(("paper", "title"), [("A4", None), ("Letter", "A long title for a model " * 3)])
def test_many_faults_and_findings_take_one_page(failing, name, paper, title):
    findings, checked = failing[name]
    report = checked.report.model_copy(update={"paper": paper, "sections": ["summary"]})
    markup = render(findings, checked.model_copy(update={"report": report, "title": title}), PICTURES)
    page_one, _ = re.split('<div class="page-break">|The checks that were set', markup, maxsplit=1)
    assert all(
        text in page_one for text in ("No open finding answers", "Finding 1:", "What to do next", "Failed check")
    )
    assert len(HTML(string=page_one).render().pages) == 1


def test_the_steps_that_do_not_fit_follow_overleaf_and_drift_has_one(failing):
    view = view_of(*failing["monitoring"])
    blocks = topics.module(view, "summary").build(view).blocks
    end = next(place for place, block in enumerate(blocks) if isinstance(block, PageBreak))
    every = [each.label for each in steps.steps(view)]
    assert [each.label for each in blocks if isinstance(each, Notice)][1:] == every
    assert (overleaf := sum(isinstance(each, Notice) for each in blocks[end:]))
    assert any(f"with {overleaf} overleaf" in getattr(each, "text", "") for each in blocks[:end])
    assert [each.label for each in steps.steps(view) if "rift" in each.label + each.text] == ["Drift"]


def test_no_cell_of_the_scorecard_is_empty(failing):
    view = view_of(*failing["awaiting"])
    assert any(row.mark == "not_examined" for row in scorecard.rows(view))
    table = next(each for each in topics.build(view, MANIFEST)[0].blocks if isinstance(each, Table))
    assert all(cell.text for row in table.rows for cell in row)

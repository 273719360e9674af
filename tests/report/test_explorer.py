"""What can be known of the explorer with no browser."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from io import BytesIO

import pytest
from pypdf import PdfReader
from report.pages import render, rows, settings

from fitreport.report.renderers import pdf
from fitreport.report.topics.threshold import explorer
from fitreport.report.topics.threshold.explorer.stops import stops_of
from fitreport.report.view import View


@pytest.fixture(scope="module")
def three(analyse):
    models = {"reversed": {"score": "x", "direction": "lower"}, "raw": {"score": "x"}, "risk": {"score": "s"}}
    return View(*analyse(settings(models), rows(n=3000)))


def test_fifty_models_fit_the_budget_with_fewer_thresholds_and_the_reader_is_told(three):
    found = three.findings
    fifty = View(replace(found, models=(found.models * 17)[:50]), three.config)
    models = explorer.build(fifty).data["models"]
    assert len(models) == 50
    assert sum(len(model["sheet"]) for model in models) <= explorer.BUDGET
    assert "at most 5 of the thresholds" in models[2]["basis"]["text"]
    assert "at most" not in explorer.build(three).data["models"][2]["basis"]["text"]


def test_a_thinned_sweep_keeps_round_thresholds_with_their_own_counts(three):
    whole, thinned = (
        {stop.threshold: stop.flagged for stop in stops_of(three, three.models[2], [], steps)} for steps in (100, 20)
    )
    assert {k / 20 for k in range(1, 21)} < thinned.keys()
    assert thinned.items() < whole.items()


def test_a_rule_that_prints_like_a_swept_threshold_but_cuts_elsewhere_keeps_its_own_stop(three):
    model = three.models[2]
    youden = replace(model.point("youden"), threshold=1.0)
    classification = replace(model.findings.classification, points=(model.chosen, youden))
    saturated = replace(model, findings=replace(model.findings, classification=classification))
    at_one = [stop for stop in stops_of(three, saturated, [], 100) if stop.threshold == 1]
    assert [(stop.flagged > 0, stop.points) for stop in at_one] == [(True, (youden,)), (False, ())]


def test_the_pdf_has_no_trace_of_the_explorer_and_no_gap_in_its_numbering(analyse):
    markup = render(*analyse(settings(replicates=0, report={"sections": ["threshold"]}), rows()))
    document = PdfReader(BytesIO(pdf.to_pdf(markup, {}, datetime(2024, 5, 1, tzinfo=UTC))))
    text = " ".join(sheet.extract_text() for sheet in document.pages)
    assert "Threshold explorer" in markup
    assert "explorer" not in text + str(document.outline)
    assert text.count("Contents") == 1
    for kind in ("Table", "Figure"):
        numbers = [int(number) for number in re.findall(rf"{kind} (\d+)\.", text)]
        assert numbers == list(range(1, max(numbers) + 1))

import re
import subprocess
import sys
from datetime import UTC, datetime
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from report.pages import drawn, page, render, rows, settings, words

from fitreport.estimates import IGNORES_FIT, TUNED_HERE
from fitreport.report.renderers import pdf
from fitreport.report.renderers.svg import draw_all
from fitreport.report.tables import GENERAL_NOTES
from fitreport.report.topics.classification.section import accuracy_paradox
from fitreport.report.topics.discrimination import answer as discrimination_answer
from fitreport.report.topics.reference import every_measure
from fitreport.report.topics.summary import terminal
from fitreport.report.view import View


@pytest.mark.parametrize(
    ("shift", "sentence"),
    [
        (1.5, "The score predicts better than chance."),
        (0, "There is no evidence that the score beats chance."),
        (-1.5, "The score ranks cases worse than chance, and may be reversed."),
    ],
)
def test_the_verdict_on_a_score_follows_its_auc_interval(analyse, shift, sentence):
    assert discrimination_answer.verdict(View(*analyse(settings(replicates=0), rows(shift=shift)))) == sentence


def test_a_fit_to_noise_is_not_said_to_beat_chance_however_high_its_auc(analyse):
    noise = pd.DataFrame(np.random.default_rng(2).normal(size=(100, 12)), columns=[f"x{i}" for i in range(12)])
    models = {"m": {"formula": " + ".join(noise.columns)}}
    view = View(*analyse(settings(models, replicates=0), noise.assign(y=np.arange(100) % 2)))
    assert view.models[0].observed("auc").estimate > 0.62
    assert discrimination_answer.verdict(view).startswith(
        "There is no evidence that the model beats chance. The AUC's interval"
    )


def test_each_of_several_models_gets_its_own_verdict(analyse):
    models = {"right": {"score": "x"}, "wrong": {"score": "x", "direction": "lower"}}
    findings, config = analyse(settings(models), rows())
    text = words(render(findings, config))
    assert "“right” predicts better than chance. “wrong” ranks cases worse than chance" in text
    assert [line.split(":")[0] for line in terminal.lines(findings, config) if ": AUC" in line] == ["right", "wrong"]


def test_the_accuracy_paradox_is_named_only_where_a_class_is_rare(analyse):
    assert "never flagging is right 95%" in accuracy_paradox(View(*analyse(settings(), rows(prevalence=0.05))))
    assert not accuracy_paradox(View(*analyse(settings(), rows())))


def test_the_rule_is_stated_in_the_direction_of_the_score(analyse):
    models = {"m": {"score": "x", "direction": "lower"}}
    found = analyse(settings(models, threshold=-0.5, positive_when="at_or_above"), rows(shift=-1.5))
    assert "flagged when its “x” is at or below −0.5" in words(render(*found))


def test_an_undefined_measure_comes_with_its_reason(analyse):
    frame = pd.DataFrame({"y": [0, 1, 0, 1], "s": [0.1, 0.2, 0.3, 0.4]})
    text = words(page(*analyse(settings(replicates=0, threshold=0.5), frame)))
    assert "Precision undefined" in text
    assert "no row is flagged" in text
    assert "That flags no case." in text
    assert not re.search(r"\b(nan|inf|None)\b", text)


def test_an_optimum_that_flags_nothing_is_put_in_words(analyse):
    frame = pd.DataFrame({"y": [1, 0, 0, 0, 0], "s": [0.3] * 5})
    costs = {"false_positive": 1, "false_negative": 1}
    text = words(page(*analyse(settings(threshold="max_accuracy", costs=costs), frame)))
    assert "the result is to flag no case" in text
    assert not re.search(r"\b(nan|inf|None)\b", text)


def test_a_note_on_nearly_every_figure_is_given_once_and_marks_no_cell(analyse):
    view = View(*analyse(settings({"m": {"formula": "x"}}, threshold="youden"), rows()))
    notes = [note for mark, note in next(every_measure(view, view.lead)).notes if not mark]
    assert sorted(notes) == sorted(GENERAL_NOTES[note] for note in (IGNORES_FIT, TUNED_HERE))


def test_users_text_stays_text(analyse):
    name = "_<b>$a$ 点"
    costs = {"false_positive": 1, "false_negative": 2, "alternatives": {"<i>&": {"fpr": 0.1, "fnr": 0.2}}}
    models = {name: {"score": "s"}, "fit": {"formula": "x"}}
    findings, config = analyse(settings(models, costs=costs, title="</title><script>x</script>"), rows())
    figures = draw_all(findings, config)
    markup = render(findings, config, figures)
    assert all(re.fullmatch(r"[a-z0-9-]+", key) for key in figures)
    assert {name, "<i>&"} <= set(ElementTree.fromstring(figures["cost-by-prevalence"]).itertext())
    assert not re.search(r"<script>|<i>|<b>\$", markup)
    assert markup.count("<img ") == len(figures)


def test_figures_are_the_same_bytes_whatever_the_title(analyse):
    findings, config = analyse(settings(), rows())
    assert draw_all(findings, config) == draw_all(findings, config.model_copy(update={"title": "Another"}))


def test_the_pdf_has_bookmarks_and_page_numbers_and_opens_with_the_verdict(analyse):
    markup = drawn(*analyse(settings({"m": {"formula": "x"}}), rows()))
    document = PdfReader(BytesIO(pdf.to_pdf(markup, {}, datetime(2024, 5, 1, tzinfo=UTC))))
    first = " ".join(document.pages[0].extract_text().split())
    assert "The model predicts better than chance." in first
    assert f"Page 1 of {len(document.pages)}" in first
    assert "1 Summary" in [entry.title for entry in document.outline[1] if not isinstance(entry, list)]


def test_rendering_html_loads_no_heavy_library():
    code = (
        "import sys, fitreport.report.renderers.html; print({'matplotlib', 'weasyprint', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

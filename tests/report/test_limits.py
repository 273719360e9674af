"""A partial or a style sheet cannot take unbounded time, memory or room."""

import sys

import pytest
from report.pages import render, rows, settings
from shortcuts import blank_figures

from fitreport.config.schema import Report
from fitreport.errors import InputError
from fitreport.report.custom import limits
from fitreport.stages import pdf

LOOP = "{% for i in range(100000) %}"


@pytest.fixture(scope="module")
def run(analyse):
    return analyse(settings(replicates=0), rows())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"\n{LOOP * 2}{'{% endfor %}' * 2}", "mine.html, line 2: it takes over 1 seconds"),
        ("{{ 9 ** (9 ** 9) }}", "mine.html.* takes over 1 seconds"),
        ("{{ 'x' * 2000000 }}", r"mine.html adds [\d,]+ characters"),
        pytest.param(
            "{{ title | center(10 ** 9) }}",
            "mine.html.* 500 MB of memory",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a limit on memory."),
        ),
    ],
)
def test_a_partial_that_runs_away_is_refused_by_name(run, monkeypatch, text, message):
    monkeypatch.setattr(limits, "SECONDS", 1)
    report = Report(sections=["summary"], partials={"header": "mine.html"})
    with pytest.raises(InputError, match=message):
        render(run[0], run[1].model_copy(update={"report": report}), files={"partial-header": text.encode()})


def test_a_layout_without_end_is_refused(workflow, tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "SECONDS", 1)
    monkeypatch.setattr(pdf, "CHARACTERS_A_SECOND", 10**9)
    (tmp_path / "mine.html").write_text(LOOP + "<p>x</p>{% endfor %}")
    report = {"sections": ["summary"], "partials": {"header": str(tmp_path / "mine.html")}}
    with blank_figures(), pytest.raises(InputError, match="the PDF takes over 1 seconds"):
        workflow(settings(replicates=0, report=report), rows(), "pdf")

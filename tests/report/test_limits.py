"""A partial or a style sheet cannot take unbounded time, memory or room."""

import sys

import pytest
from report.pages import rows, settings

from fitreport.errors import InputError
from fitreport.report.custom import limits
from fitreport.stages import pdf

LOOP = "{% for i in range(100000) %}"


@pytest.fixture
def run(workflow, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 1)

    def with_header(text, last="html"):
        (tmp_path / "mine.html").write_text(text)
        report = {"sections": ["summary"], "partials": {"header": str(tmp_path / "mine.html")}}
        return workflow(settings(replicates=0, report=report), rows(), last)

    return with_header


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
def test_a_partial_that_runs_away_is_refused_by_name(run, text, message):
    with pytest.raises(InputError, match=message):
        run(text)


def test_a_layout_without_end_is_refused(run, monkeypatch):
    monkeypatch.setattr(pdf, "SECONDS", 1)
    monkeypatch.setattr(pdf, "CHARACTERS_A_SECOND", 10**9)
    with pytest.raises(InputError, match="the PDF takes over 1 seconds"):
        run(LOOP + "<p>x</p>{% endfor %}", "pdf")

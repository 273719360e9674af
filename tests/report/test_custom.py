"""What the keys under `report` do to the page and the PDF."""

import csv
import re
from base64 import b64encode
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import sha256
from io import BytesIO, StringIO

import numpy as np
import pytest
from jinja2.exceptions import SecurityError
from PIL import Image
from pypdf import PdfReader
from report import pages
from report.pages import MANIFEST, rows, settings, words

from fitreport.config.schema import Report
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.report.blocks import Cell
from fitreport.report.custom import partials
from fitreport.report.custom.sandbox import Sandbox
from fitreport.report.renderers import html
from fitreport.report.renderers.pdf import to_pdf
from fitreport.report.renderers.svg import draw_all
from fitreport.resources import ROOT

EXTENDS = '{% extends "section.html" %}\n'


@pytest.fixture(scope="module")
def run(analyse):
    return analyse(settings(replicates=0), rows())


@pytest.fixture(scope="module")
def render(run):
    """render(sections, ..., logo=bytes, css=text, partials={key: text}) gives the page."""

    def page(sections=("data",), logo=None, css=None, partials=None, **keys):
        findings, config = run
        files = {f"partial-{key}": text.encode() for key, text in (partials or {}).items()}
        files |= {role: content for role, content in (("logo", logo), ("css", css and css.encode())) if content}
        report = Report(sections=sections, partials={key: f"my-{key}.html" for key in partials or {}}, **keys)
        return pages.render(findings, config.model_copy(update={"report": report}), files=files)

    return page


def section(page, key):
    return re.search(rf'<section id="{key}".*?</section>', page, re.S)[0]


def as_pdf(page):
    return PdfReader(BytesIO(to_pdf(page, {}, datetime(2024, 5, 1, tzinfo=UTC))))


def test_sections_come_in_the_order_given_between_the_summary_and_the_appendices(render):
    page = render(["glossary", "calibration", "costs", "summary", "methods", "data"])
    order = ["summary", "calibration", "data", "glossary", "methods"]
    assert re.findall(r'<section id="(\w+)"', page) == order
    assert re.findall(r'<li><a href="#(\w+)"', page) == order


def test_a_note_opens_its_section_as_the_authors(render):
    page = render(notes={"data": "From *June*.\n\n| a | b |\n|---|---|\n| 1 | 2 |", "summary": " "})
    assert words(section(page, "data")).startswith("2 Data Author’s note From June . a b 1 2 ")
    assert "<em>June</em>" in page
    assert "<td>2</td>" in page
    assert page.count("Author’s note") == 1


@pytest.mark.parametrize("severities", [[], ["grave"], ["grave", "caution", "note"]])
def test_a_note_on_the_summary_follows_page_one_and_every_warning(run, severities):
    findings = replace(run[0], alerts=tuple(Alert(severity, "Beware.") for severity in severities))
    config = run[1].model_copy(update={"report": Report(sections=["summary"], notes={"summary": "All is well."})})
    before, after = section(pages.render(findings, config), "summary").split("All is well.")
    assert re.search('class="(verdict|alarm)"', before)
    assert before.count("Beware.") == len(severities)
    assert "What to do next" in before
    assert "Headline measures" in after


@pytest.mark.parametrize(("key", "sections"), [("costs", ["costs"]), ("tripod", None)], ids=["empty", "not in profile"])
def test_a_note_on_a_section_that_the_report_lacks_moves_to_the_summary(render, key, sections):
    assert f"on “{key}”, a section that this report does not have Kept." in words(
        section(render(sections, notes={key: "Kept."}), "summary")
    )


@pytest.mark.parametrize("partial", ["<h2>Mine</h2>", "{{ note }}<h2>Mine</h2>", EXTENDS])
def test_a_note_is_shown_once_whatever_the_partial(render, partial):
    assert section(render(notes={"data": "Kept."}, partials={"data": partial}), "data").count("Kept.") == 1


def test_a_note_holds_no_markup_image_or_script_link(render):
    note = "<i>raw</i> ![<u>coin</u>](https://example.org/a.png) [x](javascript:void(0)) {{ title }}"
    shown = section(render(notes={"data": note}), "data")
    assert "<i>raw</i> [image not shown: <u>coin</u>]" in words(shown)
    assert "{{ title }}" in shown
    assert not re.search('<i>|<u>|<img|href="[^#]', shown)


def test_a_notes_headings_are_neither_bookmarks_nor_running_titles(render):
    pdf = as_pdf(render(notes={"data": "# Mine\n## Also mine\n" + "Words.\n\n" * 90}))
    title, [summary, _, data] = pdf.outline[:2]
    assert (summary.title, data.title, len(pdf.outline)) == ("1 Summary", "2 Data", 2)
    last = pdf.pages[-1].extract_text()
    assert title.title in last
    assert "2 Data" in last
    assert "mine" not in last.lower()


@pytest.mark.parametrize(("paper", "size"), [("A4", (595, 842)), ("letter", (612, 792))])
def test_the_pdf_has_the_paper_and_the_logo(render, paper, size):
    Image.new("RGB", (40, 20), "red").save(logo := BytesIO(), "PNG")
    page = render(paper=paper, logo=logo.getvalue())
    assert f'src="data:image/png;base64,{b64encode(logo.getvalue()).decode()}"' in page
    first = as_pdf(page).pages[0]
    assert (round(first.mediabox.width), round(first.mediabox.height)) == size
    assert [each.image.size for each in first.images] == [(40, 20)]


def test_css_overrules_ours_and_cannot_end_its_element(render):
    page = render(css='h1::after { content: "</STYLE><b>{{ 1 }}" } @page { size: A5 }')
    assert "</STYLE>" not in page
    first = as_pdf(page).pages[0]
    assert round(first.mediabox.width) == 420
    assert "</STYLE><b>{{1}}" in "".join(first.extract_text().split())


def test_a_partial_can_add_to_the_template_that_it_replaces(render):
    given = {
        "header": '<p>Draft</p>{% include "header.html" %}',
        "data": '{% extends "sections/data.html" %}{% block after %}<p>End of {{ section.key }}</p>{% endblock %}',
    }
    page, usual = render(partials=given), render()
    assert words(section(page, "data")) == words(section(usual, "data")) + " End of data"
    assert "<p>Draft</p><header>" in page


def test_every_variable_in_the_manual_is_there_and_its_examples_work(render):
    manual = (ROOT / "docs/report.md").read_text()
    table = manual.partition("| Variable |")[2].partition("\n\n")[0]
    names = [name for row in table.splitlines()[2:] for name in re.findall(r"`(\w+)`", row.split("|")[1])]
    assert set(names) == {*partials.OF_THE_PAGE, *partials.OF_A_SECTION}
    header, calibration = re.findall(r"```jinja\n(.*?)```", manual, re.S)
    given = {"header": header, "calibration": calibration, "data": "".join(f"{{{{ {name} }}}}" for name in names)}
    for key, text in given.items():
        partials.check(key, text, key)
    text = words(render(["data", "calibration"], partials=given))
    assert "Model Risk Office · data.csv · 2024-05-01" in text
    assert "Calibration is reviewed each quarter." in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{{ 1 // 0 }}", "division"),
        ("{{ sections[0].nothing }}", "no attribute 'nothing'"),
        ("{{ sections.pop() }}", "may only read"),
        ("{{ title['__cla' ~ 'ss__'] }}", "may only read"),
        ("{% include '../' ~ 'pyproject.toml' %}", "has no template"),
        ("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}", "without end"),
    ],
)
def test_an_error_in_rendering_names_the_partial_and_its_line(render, line, message):
    with pytest.raises(InputError, match=rf"^my-data\.html, line 3: .*{message}"):
        render(partials={"header": "<h1>Sound</h1>", "data": EXTENDS + "{% block after %}\n" + line + "{% endblock %}"})


def test_a_partial_cannot_redirect_the_reader(render):
    with pytest.raises(InputError, match=r"my-header\.html writes a <meta>"):
        render(partials={"header": '<{{ "meta" }} http-equiv="refresh" content="0; url=elsewhere.html">'})


@pytest.mark.parametrize("value", [np.zeros(2), np.float64(1), np.str_("text")], ids=repr)
def test_a_numpy_value_that_strays_into_a_block_can_write_no_file(tmp_path, value):
    with pytest.raises(SecurityError):
        Sandbox({}).from_string("{{ cell.text.tofile(path) }}").render(cell=Cell(value), path=str(tmp_path / "out"))
    assert not (tmp_path / "out").exists()


def test_every_figure_has_a_caption_and_the_number_that_the_page_gives_it(run):
    findings, config = run
    report = Report(
        sections=["calibration", "classification", "discrimination", "provenance"], partials={"classification": "c"}
    )
    config, files = config.model_copy(update={"report": report}), {"partial-classification": b"<h2>No figures</h2>"}
    figures = draw_all(findings, config)
    page, text = html.page_and_captions(findings, config, figures, MANIFEST, files)
    table = {row["file"]: row for row in csv.DictReader(StringIO(text))}
    assert table.keys() == {f"{key}.svg" for key in figures}
    numbers = [table[f"{key}.svg"]["figure"] for key in ("calibration", "roc", "precision-recall")]
    assert numbers == ["2", "3", "3"]
    assert "sweep" not in figures
    assert all(row["caption"] and row["alt_text"] for row in table.values())
    assert f"Figure 3. {table['roc.svg']['caption']}" in words(page)
    assert f"{sha256(text.encode()).hexdigest()}  figures/captions.csv" in page

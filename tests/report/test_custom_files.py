"""A logo, style sheet or partial that cannot be used is refused on loading, before any work."""

from io import BytesIO

import pytest
from PIL import Image
from report.pages import settings

from fitreport.errors import InputError
from fitreport.runner.analysis import Analysis
from fitreport.runner.ownership import check_folder

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1">{}</svg>'
EXTENDS = '{% extends "section.html" %}\n'


def picture(kind, mode="RGB", size=(40, 20)):
    Image.new(mode, size).save(content := BytesIO(), kind)
    return content.getvalue()


def load(tmp_path, key, content):
    path = tmp_path / "mine.file"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    report = {key: str(path)} if key in ("logo", "css") else {"partials": {key: str(path)}}
    return Analysis.load(settings(report=report))


FAULTS = [
    ("logo", picture("GIF"), "is not a PNG, JPEG or SVG"),
    ("logo", b"", "is not a PNG, JPEG or SVG"),
    ("logo", picture("PNG")[:45], "is damaged"),
    ("logo", picture("JPEG", "CMYK"), "is in CMYK"),
    ("logo", picture("PNG", "1", (6000, 5000)), "has over 25,000,000 pixels"),
    ("logo", picture("PNG") + bytes(500_000), "is too large, at 500 kB"),
    ("logo", SVG.format("\n<g>\n"), "line 3 is not valid SVG"),
    ("logo", '<svg viewBox="0 0 1 1"/>', "must start with <svg xmlns"),
    ("logo", '<svg xmlns="http://www.w3.org/2000/svg"/>', "has no size"),
    ("logo", SVG.format('<image href="mark.png"/>'), "needs another file, mark.png"),
    ("css", "p {}\n/* é */".encode("cp1252"), "line 2 is not UTF-8"),
    ("css", 'p {}\n@import "more.css";', "line 2: @import"),
    ("css", "@media print {\np { background: url(a.png) } }", r"line 2: url\(a.png\)"),
    ("css", "@font-face {\n\nsrc: URL('a.woff') }", r"line 3: url\(a.woff\)"),
    ("css", "p { color: red }\n}\nb { color: red }", "line 2: this is not valid CSS"),
    ("header", "<h1>\n{% if title %}\n{% endfor %}", "line 3: Encountered unknown tag 'endfor'"),
    ("header", "\n{{ title | shout }}", "line 2: No filter named 'shout'"),
    ("header", "{{ sections | random }}", "line 1: No filter named 'random'"),
    ("header", "\n\n{{ titel }}", r"line 3: there is no variable 'titel'. Did you mean 'title'\?"),
    ("header", "{{ note }}", "line 1: there is no variable 'note'"),
    ("header", "\n{{ title.__class__ }}", "line 2: a partial may only read its variables"),
    ("header", '\n{% include "../pyproject.toml" %}', "line 2: a partial can use only fitreport's templates"),
    ("header", "<p>\n<SCRIPT>1</SCRIPT>", "line 2: a partial may not hold <SCRIPT>"),
    ("header", '<p>\n<img alt="" src="mark.png">', "line 2: mark.png is another file"),
    ("data", "{{ section.titel }}", r"line 1: a section has no 'titel'. Did you mean 'title'\?"),
    ("data", EXTENDS + "{% block afterwards %}x{% endblock %}", "line 2: there is no block 'afterwards'"),
    ("data", EXTENDS + "\n<p>Lost</p>", "line 3: text outside a block is never shown"),
]


@pytest.mark.parametrize(("key", "content", "message"), FAULTS, ids=[message for *_, message in FAULTS])
def test_a_faulty_file_is_refused_by_name(tmp_path, key, content, message):
    with pytest.raises(InputError, match=rf"mine\.file,? {message}"):
        load(tmp_path, key, content)


@pytest.mark.parametrize(
    ("key", "content"),
    [
        ("logo", picture("JPEG")),
        ("logo", SVG.format('<g id="a"/><use href="#a"/>')),
        (
            "css",
            "\ufeff@namespace url(http://www.w3.org/1999/xhtml);\r\np { background: url('data:,'); fill: url(#a) }",
        ),
        ("header", "{% macro m(a) %}{{ a }}{% endmacro %}{% for s in sections %}{{ m(loop.index) }}{% endfor %}"),
        ("header", '<img src="{{ logo }}"><img src="data:,"><a href="https://example.org">Us</a>'),
        ("data", EXTENDS + '{% set who = "Risk" %}\n{% block after %}{{ who }}{{ super() }}{% endblock %}\n'),
    ],
    ids=["jpeg", "svg", "css", "macro", "images", "variable"],
)
def test_a_sound_file_is_not_taken_for_a_faulty_one(tmp_path, key, content):
    assert list(load(tmp_path, key, content).report_files.values()) == [(tmp_path / "mine.file").read_bytes()]


def test_a_missing_file_is_named_with_its_key_and_the_nearest_one(tmp_path):
    (tmp_path / "header.html").touch()
    with pytest.raises(InputError, match=r"heder.html, which `report.partials.header` names.*'header.html'\?"):
        Analysis.load(settings(report={"partials": {"header": str(tmp_path / "heder.html")}}))


def test_the_results_never_replace_a_partial(tmp_path):
    for name in ("report.html", "rows.csv"):
        (tmp_path / name).touch()
    config = settings(report={"partials": {"header": str(tmp_path / "report.html")}})
    with pytest.raises(InputError, match=r"report\.html.* would replace"):
        check_folder(Analysis.load(config, tmp_path / "rows.csv"), tmp_path)

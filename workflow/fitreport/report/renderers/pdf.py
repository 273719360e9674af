"""The HTML report as a PDF/A-3b file that carries its own config, manifest and tables."""

import logging
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any
from unicodedata import category

from weasyprint import HTML, LOGGER, Attachment
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher, URLFetcherResponse

from fitreport import words
from fitreport.report.renderers import pdf_drawings

# By suffix: the media type, how the file relates to the report in PDF/A-3's terms, and what a viewer says of it.
KINDS = {
    ".yaml": ("application/yaml", "Source", "The configuration of the analysis"),
    ".json": ("application/json", "Supplement", "A record of the run"),
    ".csv": ("text/csv", "Data", "Figures behind the report, at full precision"),
}
OTHER = ("application/octet-stream", "Unspecified", "")
GLYPHS_NAMED = 8
BULKY, MOST_BULKY_BYTES = ("sweep.csv", "comparisons.csv"), 1_000_000
"""With many models these tables would be most of the PDF, so past this size they are only in the results folder."""
HTML_ONLY = re.compile(r"<!--html-only-->.*?<!--/html-only-->", re.DOTALL)
SCRIPT = re.compile(r'<script type="(?:module|application/json)"[^<>]*>.*?</script>', re.DOTALL)
MINUS_BEFORE_SIGN = re.compile(r"−(?=[^\d\s<])")
"""A line may end between a minus and a currency's sign, and the amount would then look positive."""
SCREEN_LINK = re.compile(r'<a class="aid" href="[^"<>]*">([^<>]*)</a>')


def to_pdf(html: str, attachments: dict[str, bytes], created: datetime) -> bytes:
    """Lays the page out. `created`, in UTC, dates the attachments; the document's own date is that of the HTML."""
    # A report is self-contained, so no template has any reason to read a file or reach the network.
    fetcher = URLFetcher(allowed_protocols={"data"})
    # A PDF's list of names must be in order.
    files = [
        _attachment(name, content, created)
        for name, content in sorted(attachments.items())
        if name not in BULKY or len(content) <= MOST_BULKY_BYTES
    ]
    html = SCRIPT.sub("", HTML_ONLY.sub("", html))
    fonts = FontConfiguration()
    html, drawings = pdf_drawings.taken_out(html, fonts, fetcher)
    html = MINUS_BEFORE_SIGN.sub("−\u2060", html)
    return HTML(string=SCREEN_LINK.sub(r"\1", html), url_fetcher=fetcher).write_pdf(
        font_config=fonts, cache=drawings, pdf_variant="pdf/a-3b", attachments=files, finisher=_finish
    )


@contextmanager
def missing_glyphs() -> Iterator[set[str]]:
    """Gathers the characters that no installed font has. WeasyPrint tells of them only in its log."""
    found: set[str] = set()

    def note(record: logging.LogRecord) -> bool:
        if is_glyph := str(record.msg).startswith(".notdef"):
            found.add(chr(record.args[1]))  # type: ignore[index, arg-type]
        return not is_glyph

    LOGGER.addFilter(note)
    try:
        yield found
    finally:
        LOGGER.removeFilter(note)


def glyph_warning(missing: set[str]) -> str:
    named = [f"{'' if category(each)[0] == 'C' else each + ' '}(U+{ord(each):04X})" for each in sorted(missing)]
    return (
        f"Warning: no installed font has {words.first(named, GLYPHS_NAMED)}. The PDF shows a box for each, and so "
        "is not valid PDF/A; the HTML is not affected. Install a font that has them (on Debian or Ubuntu, "
        "fonts-noto-core, fonts-noto-cjk or fonts-noto-color-emoji), delete report/report.pdf in the results folder, "
        "and run again."
    )


def _attachment(name: str, content: bytes, created: datetime) -> Attachment:
    media_type, relationship, description = KINDS.get(PurePosixPath(name).suffix, OTHER)

    # Only a fetcher can state the type. WeasyPrint would otherwise guess it from tables that vary by machine.
    def fetch(url: str) -> URLFetcherResponse:
        return URLFetcherResponse(url, BytesIO(content), {"Content-Type": media_type})

    return Attachment(
        url="data:,", url_fetcher=fetch, name=name, description=description, created=created, modified=created,
        relationship=relationship,
    )  # fmt: skip


def _finish(_document: Any, pdf: Any) -> None:
    _conform(pdf)
    _compress(pdf)


def _compress(pdf: Any) -> None:
    """WeasyPrint would use zlib's highest level, which takes several times as long to save a few percent."""
    for each in pdf.objects:
        if getattr(each, "compress", False):
            each.compress = False
            content = each.data.partition(b"\nstream\n")[2].removesuffix(b"\nendstream")
            each.stream, each.extra["Filter"] = [zlib.compress(content, 4)], "/FlateDecode"


def _conform(pdf: Any) -> None:
    """Mends two breaches of PDF/A: WeasyPrint asks viewers to smooth pictures, and names attachments twice."""
    for each in pdf.objects:
        getattr(each, "extra", {}).pop("Interpolate", None)
    if "AF" in pdf.catalog:
        pdf.catalog["AF"][:] = dict.fromkeys(pdf.catalog["AF"])

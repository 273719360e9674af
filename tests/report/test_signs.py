from datetime import UTC, datetime
from io import BytesIO

from pypdf import PdfReader

from fitreport.report.renderers.pdf import missing_glyphs, to_pdf


def test_no_line_ends_between_a_minus_and_its_amount():
    with missing_glyphs() as missing:
        document = to_pdf('<p style="width: 1px">−$1.16 to −€2</p>', {}, datetime(2026, 1, 1, tzinfo=UTC))
    lines = PdfReader(BytesIO(document)).pages[0].extract_text().replace("\u2060", "").replace(" ", "").splitlines()
    assert lines == ["−$1.16", "to", "−€2"] and not missing

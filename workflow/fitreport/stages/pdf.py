"""Lay the HTML report out as a PDF."""

import os
import sys
from contextlib import nullcontext
from datetime import UTC, datetime

from fitreport.errors import InputError
from fitreport.report.custom.limits import time_limit
from fitreport.stages.folder import PDF_WARNINGS, Folder, Outputs
from fitreport.stored.manifest import Manifest

# With a user's styles, layout may take this long and a second for each so many characters: many times the usual.
SECONDS, CHARACTERS_A_SECOND = 30, 10_000


def run(folder: Folder, part: int) -> Outputs:
    try:
        import weasyprint  # noqa: F401
    except OSError as error:
        # Pango is missing. An empty file lets the HTML be published, and the run then says what to install.
        print(error, file=sys.stderr)
        return {"report/report.pdf": b"", PDF_WARNINGS: []}
    from fitreport.report.renderers.pdf import glyph_warning, missing_glyphs, to_pdf

    # Embedded fonts are stamped with this time. Taking it from the report's date keeps a day's bytes the same.
    day = datetime.fromisoformat(folder.load("report/manifest.json", Manifest).date).replace(tzinfo=UTC)
    os.environ["SOURCE_DATE_EPOCH"] = str(int(day.timestamp()))
    tables = {name: text.encode() for name, text in folder.load("tables/files.msgpack", dict[str, str]).items()}
    attachments = {name: folder.read(f"report/{name}") for name in ("config.yaml", "manifest.json")}
    attachments |= {name: content for name, content in tables.items() if name.endswith(".csv")}
    html = folder.read("report/report.html").decode()
    is_styled = folder.load("plan/report-files.json", dict[str, bytes]).keys() - {"logo"}
    seconds = SECONDS + len(html) // CHARACTERS_A_SECOND
    too_slow = InputError(
        f"With your `report.partials` or `report.css`, the PDF takes over {seconds} seconds to lay out. "
        "Look there for a huge size or a long loop."
    )
    with missing_glyphs() as missing, time_limit(seconds, too_slow) if is_styled else nullcontext():
        document = to_pdf(html, attachments, day)
    return {"report/report.pdf": document, PDF_WARNINGS: [glyph_warning(missing)] if missing else []}

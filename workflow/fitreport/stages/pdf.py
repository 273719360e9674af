"""Lay the HTML report out as a PDF."""

import os
import sys
from contextlib import nullcontext
from datetime import UTC, datetime

from fitreport.errors import InputError
from fitreport.report.custom.limits import time_limit
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job

# With a user's styles, layout may take this long and a second for each so many characters: many times the usual.
SECONDS, CHARACTERS_A_SECOND = 30, 10_000


def run(job: Job) -> None:
    document, warnings = _laid_out(job)
    job.write(declared.PDF, document)
    job.write(declared.PDF_WARNINGS, warnings)


def _laid_out(job: Job) -> tuple[bytes, list[str]]:
    try:
        import weasyprint  # noqa: F401
    except OSError as error:
        # Pango is missing. An empty file lets the HTML be published, and the run then says what to install.
        print(error, file=sys.stderr)
        return b"", []
    from fitreport.report.renderers.pdf import glyph_warning, missing_glyphs, to_pdf

    # Embedded fonts are stamped with this time. Taking it from the report's date keeps a day's bytes the same.
    day = datetime.fromisoformat(job.read(declared.MANIFEST).date).replace(tzinfo=UTC)
    os.environ["SOURCE_DATE_EPOCH"] = str(int(day.timestamp()))
    attachments = {"config.yaml": job.read(declared.CONFIG_YAML), "manifest.json": job.content(declared.MANIFEST)}
    attachments |= {name: text.encode() for name, text in job.read(declared.ATTACHMENTS).items()}
    html = job.read(declared.HTML).decode()
    is_styled = job.read(declared.REPORT_FILES).keys() - {"logo"}
    seconds = SECONDS + len(html) // CHARACTERS_A_SECOND
    too_slow = InputError(
        f"With your `report.partials` or `report.css`, the PDF takes over {seconds} seconds to lay out. "
        "Look there for a huge size or a long loop."
    )
    with missing_glyphs() as missing, time_limit(seconds, too_slow) if is_styled else nullcontext():
        document = to_pdf(html, attachments, day)
    return document, [glyph_warning(missing)] if missing else []

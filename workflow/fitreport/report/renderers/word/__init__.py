"""The report as a Word file, from the same blocks as the HTML."""

from datetime import datetime
from io import BytesIO
from itertools import count
from string import ascii_uppercase
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from fitreport.report import topics
from fitreport.report.blocks import Heading, PageBreak, Paragraph, Section, Signatures
from fitreport.report.custom import notes
from fitreport.report.renderers import labels
from fitreport.report.renderers.word import styles
from fitreport.report.renderers.word.pictures import Pictures
from fitreport.report.renderers.word.writer import Writer
from fitreport.report.view import View
from fitreport.stored.manifest import Manifest

DECISION = Section(
    "decision",
    "Findings and decision",
    (
        Paragraph("For the reviewer to fill in. Nothing in this section comes from the run.", style="aside"),
        Heading("Findings"),
        Paragraph("[Each finding, with its severity, its owner and the date by which it is due.]"),
        Heading("Decision"),
        Paragraph("☐ Approved    ☐ Approved with conditions    ☐ Not approved"),
        Paragraph("[The decision rule, the conditions of use and the date of the next review.]"),
        Signatures(("Decided by",)),
    ),
)


def to_docx(view: View, manifest: Manifest, logo: bytes | None) -> bytes:
    shown = labels.capped(view, [each for each in topics.build(view, manifest) if each.blocks])
    main = [each for each in shown if not each.appendix]
    sections = [*main, DECISION, *shown[len(main) :]]
    letters = (f"Appendix {first}{second}" for first in ("", "A") for second in ascii_uppercase)
    numbers = map(str, count(1))
    titles = {each.key: f"{next(letters if each.appendix else numbers)} {each.title}" for each in sections}
    title = labels.title(view)
    document = styles.blank(view.config.report.paper, title, datetime.fromisoformat(manifest.date))
    writer = Writer(document, Pictures(view))
    batch = f"batch of {view.batch_date} · made " if view.batch_date else ""
    writer.header(title, f"{view.profile.subtitle} · {view.source} · {batch}{manifest.date}", logo)
    authored = notes.texts(view.config.report.notes, shown)
    for section in sections:
        writer.section(section.key, titles[section.key])
        place = notes.position(section)
        for block in section.blocks[:place]:
            writer.add(block)
        for label, text in authored.get(section.key, ()):
            writer.note(label, text)
        for block in section.blocks[place:]:
            writer.add(block)
        if any(isinstance(block, PageBreak) for block in section.blocks):
            writer.contents(titles)
    file = BytesIO()
    document.save(file)
    return _undated(file)


def _undated(file: BytesIO) -> bytes:
    """Rewrites the archive without the time of day, with which python-docx stamps each member."""
    out = BytesIO()
    with ZipFile(file) as source, ZipFile(out, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return out.getvalue()

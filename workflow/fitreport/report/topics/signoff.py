"""Who answers for the model, what it is for, and lines to sign."""

from collections.abc import Iterator

from fitreport.report.blocks import Block, Paragraph, Signatures, section
from fitreport.report.view import View


@section("signoff", "Sign-off", appendix=True)
def build(view: View) -> Iterator[Block]:
    if audit := view.config.audit:
        entries = {"Owner.": audit.owner, "Purpose.": audit.purpose, "Limits of use.": audit.limits_of_use}
        yield from (Paragraph(text.strip(), lead, "stated") for lead, text in entries.items() if text)
        if audit.signatures:
            yield Signatures(tuple(audit.signatures))

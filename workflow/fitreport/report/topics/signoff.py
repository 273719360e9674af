"""Who answers for the model, what it is for, the findings, the decision, and lines to sign."""

from collections.abc import Iterator

from fitreport.report.blocks import Block, Paragraph, Signatures, section
from fitreport.report.topics.summary import decision
from fitreport.report.view import View

SIGNING = "To sign electronically, run “fitreport sign” on the results folder; “fitreport verify --signers” checks it."


@section("signoff", "Sign-off", appendix=True)
def build(view: View) -> Iterator[Block | None]:
    if audit := view.config.audit:
        entries = {"Owner.": audit.owner, "Purpose.": audit.purpose, "Limits of use.": audit.limits_of_use}
        yield from (Paragraph(text.strip(), lead, "stated") for lead, text in entries.items() if text)
    yield decision.every_finding(view)
    yield decision.notice(view)
    if audit and audit.signatures:
        yield Signatures(tuple(audit.signatures))
        yield Paragraph(SIGNING, style="entry")

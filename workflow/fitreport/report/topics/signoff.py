"""Who answers for the model, what it is for, and lines to sign."""

from fitreport.report.blocks import Block, Paragraph, Section, Signatures
from fitreport.report.view import View


def build(view: View) -> Section:
    audit, blocks = view.config.audit, list[Block]()
    if audit is not None:
        entries = {"Owner.": audit.owner, "Purpose.": audit.purpose, "Limits of use.": audit.limits_of_use}
        blocks += [Paragraph(text.strip(), lead, "stated") for lead, text in entries.items() if text and text.strip()]
        if audit.signatures:
            blocks.append(Signatures(tuple(audit.signatures)))
    return Section("signoff", "Sign-off", tuple(blocks), appendix=True)

"""Which evidence stays in the main text. A question that passed gets less than one that is open or failed."""

from fitreport.report.blocks import Block, Detail
from fitreport.report.view import View


def folded(block: Block | None, when: object) -> Block | None:
    return Detail(block) if when else block


def passed(view: View, question: str) -> bool:
    """Whether every model passed it."""
    return all(each.by_question[question].verdict == "pass" for each in view.findings.verdicts.values())


def is_teaching(view: View) -> bool:
    return view.config.profile == "teaching"


def is_paper(view: View) -> bool:
    """A paper needs the flow of rows, its first table and the coefficients, whatever the verdicts."""
    return "tripod" in view.section_keys

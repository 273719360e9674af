"""Whether a model performs alike in all groups, in words."""

from fitreport import words
from fitreport.evaluation.groups import COMPARED, GroupTest
from fitreport.numbers import p_statement
from fitreport.report import wording
from fitreport.report.topics.subgroups import splits
from fitreport.report.view import ModelView, View
from fitreport.words import capital, joined, listed, quoted


def tests_of(view: View, model: ModelView) -> list[GroupTest]:
    return [test for test in view.findings.group_tests if test.model == model.name]


def differing_columns(view: View, model: ModelView) -> str:
    columns = dict.fromkeys(quoted(test.column) for test in tests_of(view, model) if test.verdict == "differs")
    return words.few(list(columns)) if columns else ""


def answer(view: View) -> str:
    """The answer for the leading model. It is empty unless the config names subgroups."""
    model, asked = view.lead, any(not split.is_time for split in splits.splits(view))
    tests = tests_of(view, model)
    if not tests:
        return "That could not be tested: no column has two groups that are large enough to judge." if asked else ""
    why = ", which has the highest AUC" if model is view.by_auc[0] else ""
    whose = "" if view.single else f"For {wording.subject(model)}{why}: "
    test, total = tests[0], len({group.name for group in view.findings.groups if not group.is_time})
    untested = total - sum({each.column: each.groups for each in sorted(tests, key=lambda t: t.groups)}.values())
    left_out = f"Of the {total} groups, {untested} could not be judged." if untested else ""
    if test.verdict == "no_sign":
        tested = {each.highest.measure for each in tests}
        measures = listed((each.words for name, each in COMPARED.items() if name in tested), "or")
        return joined(capital(f"{whose}no gap beyond chance shows in {measures}. That is no proof."), left_out)
    high, low = (
        f"{view.numbers.with_interval(row)} for {quoted(row.group.removeprefix(f'{test.column}='))}"
        for row in (test.highest, test.lowest)
    )
    return joined(
        capital(f"{whose}{'no' if test.verdict == 'differs' else 'nearly: the gaps are slight'}."),
        f"By {quoted(test.column)}, {COMPARED[test.highest.measure].words} is {high} and {low} "
        f"({p_statement(test.adjusted_p)}, allowing for the number of tests).",
        f"These are the extremes of {total} groups, so some of the gap may be chance." if total > 2 else "",
        left_out,
    )

"""Words and tables that several of the sections share."""

from collections.abc import Callable, Iterable, Sequence

from fitreport import words
from fitreport.bases import Basis
from fitreport.estimates import Estimate
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.classes.records import Mistake
from fitreport.evaluation.questions.protocol import Verdict
from fitreport.numbers import count, counted
from fitreport.report import tables, wording
from fitreport.report.blocks import Column, Paragraph, Table
from fitreport.report.topics.summary.scorecard import answer_cell
from fitreport.report.views import ClassView


def finding(view: ClassView, question: str, lead: str, *more: str) -> Paragraph:
    """`more` follows the answer for the leading model."""
    own, *others = wording.answers(view, question)
    return Paragraph.of(own, *more, *others, lead=lead)


def whose(view: ClassView) -> str:
    return "" if view.single else f" of {words.quoted(view.lead.name)}"


def scope(view: ClassView) -> str:
    return wording.scope(view, [view.lead])


def accuracy(view: ClassView) -> str:
    model, percent = view.lead, view.numbers.percent
    row, commonest = model.leading("accuracy", CHOSEN), percent(model.value("null_accuracy"))
    return (
        f"{words.capital(wording.BASIS_PHRASES[row.basis])}, {wording.subject(model)} gives the right class for "
        f"{view.numbers.with_interval(row, percent=True)} of {view.terms.case}s; always giving the commonest would get "
        f"{commonest}."
    )


def mistake(view: ClassView, found: Mistake) -> str:
    """As in "taking “a” for “b” (12 cases, 30% of that class)"."""
    actual, share = words.quoted(found.actual), view.numbers.percent(found.share_of_class)
    cases = counted(found.cases, view.terms.case)
    return f"taking {actual} for {words.quoted(found.predicted)} ({cases}, {share} of that class)"


def worst_mistakes(view: ClassView, most: int) -> str:
    if not (found := view.lead.findings.mistakes[:most]):
        return ""
    kind, whole = ("costliest", "what its mistakes cost") if view.config.costs else ("commonest", "all its mistakes")
    share = view.numbers.percent(sum(each.share_of_cost for each in found))
    listed = words.listed(mistake(view, each) for each in found)
    its = "On the rows that were fitted, its" if view.lead.basis.is_learnt_from else "Its"
    if len(found) == 1:
        return f"{its} {kind} mistake is {listed}: {share} of {whole}."
    return f"{its} {kind} mistakes are {listed}. Together they make {share} of {whole}."


def saving(view: ClassView) -> str:
    model, row = view.lead, view.verdicts.value.figure
    if row is None or not view.config.costs:
        return ""
    plain, numbers = model.findings.without_model, view.numbers
    return (
        f"It costs {numbers.estimate(model.leading('expected_cost', CHOSEN))} per {view.terms.case}, against "
        f"{numbers.money(plain.cost)} for calling every one {words.quoted(plain.predicted)}: a saving of "
        f"{numbers.with_interval(row)}."
    )


def origin_of_costs(view: ClassView) -> str:
    """A config that states no costs takes those of its frozen models."""
    owners = [wording.subject(model) for model in view.models if model.description.brings_costs]
    return f"The costs are those that were frozen with {words.few(owners)}." if owners else ""


def by_class(
    view: ClassView,
    what: str,
    columns: dict[str, Callable[[str], Estimate | None]],
    verdict: Verdict | None = None,
    names: Sequence[str] = (),
    aside: str = "",
) -> Table:
    """A row for each class, or each of `names`. `columns` finds a class's figure for each title."""
    titles = (Column(title, "stacked") for title in columns)
    first, cases = "Cut" if names else "Class", words.capital(f"{view.terms.case}s")
    table, bases = tables.TableBuilder(view, first, cases, *titles, Column("Verdict", "text")), dict[str, Basis]()
    for name in names or view.names:
        rows, own = [find(name) for find in columns.values()], verdict.by_class.get(name) if verdict else None
        bases |= {title: row.basis for title, row in zip(columns, rows, strict=True) if row and title != "Threshold"}
        cases = count(view.lead.by_class[name].observed("events").estimate)
        cells = (table.stacked(row) if row else "" for row in rows)
        table.add(name, cases, *cells, answer_cell(own.verdict) if own else "")
    uses = wording.grouped((wording.BASIS_NAMES[basis], title) for title, basis in bases.items())
    return table.build(
        f"{what}{whose(view)}, with {view.level} intervals. {wording.sample(view)}.",
        aside,
        *(f"{words.listed(own)}: {basis} basis." for basis, own in uses.items() if len(uses) > 1),
        wording.bases_explained(bases.values()) if len(uses) == 1 else "",
    )


def leading(view: ClassView, measures: Iterable[str], point: str = "") -> dict[str, Callable[[str], Estimate | None]]:
    """Columns for `by_class`, on the basis that leads."""

    def column(measure: str) -> Callable[[str], Estimate]:
        return lambda name: view.lead.by_class[name].leading(measure, point)

    return {tables.label(view, measure): column(measure) for measure in measures}

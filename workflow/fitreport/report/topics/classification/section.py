"""The confusion matrix at the threshold in use, and every measure that follows from it."""

from collections.abc import Iterator

from fitreport import words
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.classification import rare_class
from fitreport.numbers import count, counted
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Cell, Column, Detail, Paragraph, Table, section
from fitreport.report.topics.classification import answer
from fitreport.report.topics.folding import folded, is_teaching
from fitreport.report.view import CELLS, ModelView, View

MAIN = ("accuracy", "pre", "sensitivity", "specificity", "precision", "npv", "kappa", "f1", "mcc")
MAIN_TEXT_RULES = 4


@section("classification", "Classification")
def build(view: View) -> Iterator[Block | None]:
    stated, in_words = words.joined(*rules(view)), ""
    if len({answer.rule_in_use(view, model) for model in view.models}) > MAIN_TEXT_RULES:
        stated, in_words = "Each model flags by its own score, at the threshold that the summary gives.", stated
    if view.single:
        stated = words.joined(answer.classifications(view, view.lead), *list(rules(view))[1:])
    yield Paragraph(stated, "What does it flag?" if view.single else "What do they flag?")
    yield _matrix(view, view.lead) if view.single else _matrices(view)
    yield Detail(Paragraph(in_words))
    if "accuracy" in view.profile.headline or view.profile.is_about_workload:
        yield Paragraph(accuracy_paradox(view), "The accuracy paradox.", "aside")
    names = MAIN if view.single else ("precision", "npv", "kappa", "f1", "mcc")
    what = "The main measures at the threshold in use (measures.csv has them all)"
    yield folded(tables.table_of(view, view.models, names, CHOSEN, what), not is_teaching(view))


def rules(view: View) -> Iterator[str]:
    yield wording.by_model(view, ((model.name, answer.rule_in_use(view, model)) for model in view.models))
    if view.single and (same := answer.same_table(view, view.lead, view.lead.chosen)):
        where = " on the training rows" if view.has_holdout else ""
        is_range = view.lead.summary.is_probability
        yield f"Any threshold {same} gives the same table{where}." if is_range else f"That {same}{where}."


def accuracy_paradox(view: View) -> str:
    model, numbers, terms = view.lead, view.numbers, view.terms
    null, rarer = model.value("null_accuracy"), rare_class(model)
    if not rarer:
        lesson = (
            f"A model can be accurate and useless: always predicting the commoner class is right "
            f"{numbers.percent(null)} of the time here, and the rarer the event, the higher that is."
        )
        return lesson if is_teaching(view) else ""
    rare, policy = (terms.event, "never flagging") if rarer == "event" else (terms.non_event, "always flagging")
    accuracy = numbers.percent(model.value("accuracy", CHOSEN))
    where = wording.BASIS_PHRASES[model.basis]
    own = f"{words.capital(wording.subject(model))} is right {accuracy} of the time {where}."
    return words.joined(
        f"{words.capital(rare)}s are rare here, so high accuracy comes cheaply: {policy} is right "
        f"{numbers.percent(null)} of the time.",
        own if view.single else "",
        "Judge by sensitivity, specificity, precision and the Matthews correlation instead.",
    )


def _counts(model: ModelView) -> list[float]:
    return [model.value(name, CHOSEN) for name in CELLS]


def _matrix(view: View, model: ModelView) -> Table:
    """Predictions in rows, and outcomes in columns."""
    (tp, fn, fp, tn), event, non_event = _counts(model), view.terms.event, view.terms.non_event
    columns = (Column(title, "stacked") for title in (f"Actual {event}", f"Actual {non_event}", "Total"))
    table = tables.TableBuilder(view, "Prediction", *columns)

    def cell(cases: float, name: str, rate: str, kind: str) -> Cell:
        return Cell(counted(cases, name), f"{view.numbers.percent(model.value(rate, CHOSEN))} of {kind}s")

    flagged = cell(tp, "true positive", "sensitivity", event), cell(fp, "false positive", "fpr", non_event)
    left = cell(fn, "false negative", "fnr", event), cell(tn, "true negative", "specificity", non_event)
    table.add("Flagged", *flagged, count(tp + fp))
    table.add("Not flagged", *left, count(fn + tn))
    table.add("Total", count(tp + fn), count(fp + tn), count(tp + fn + fp + tn))
    what = f"The confusion matrix at the threshold in use ({wording.threshold(model.chosen)})."
    return table.build(what, wording.scope(view))


def _matrices(view: View) -> Table:
    events = "Events flagged (TP)", "Events not flagged (FN)"
    others = "Non-events flagged (FP)", "Non-events not flagged (TN)"
    columns = (Column(title, "stacked") for title in ("Threshold", *events, *others))
    table = tables.TableBuilder(view, "Model", *columns)
    for model in view.models:
        rates = (model.value(name, CHOSEN) for name in ("sensitivity", "fnr", "fpr", "specificity"))
        cells = (Cell(count(n), view.numbers.percent(rate)) for n, rate in zip(_counts(model), rates, strict=True))
        table.add(model.name, wording.threshold(model.chosen), *cells)
    return table.build(
        "Each model's confusion matrix: the counts and, below them, their share of the events or of the non-events. "
        + wording.scope(view)
    )

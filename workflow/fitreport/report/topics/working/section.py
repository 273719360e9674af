"""Each formula with this data's numbers put in, and how the measures relate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fitreport import words
from fitreport.bases import Basis
from fitreport.evaluation.bases import CHOSEN
from fitreport.numbers import NO_BREAK, exact
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Cell, Column, Heading, Paragraph, Table, section
from fitreport.report.topics.working.identities import IDENTITIES
from fitreport.report.topics.working.quantities import CELLS, Z_RATES
from fitreport.report.topics.working.substitution import FEWEST_DIGITS, carried, set_for_print
from fitreport.report.topics.working.worked_lines import Line, Worker, belongs_to_fit
from fitreport.report.view import ModelView, View
from fitreport.stats.measures import MEASURES, OVERALL, SECOND_NAMES, Measure

WORKING_COLUMNS = (Column("Formula", "text"), Column("With this data", "text"), Column("Result"))
HALF_ADDED = "A cell is empty, and z of 0 or 1 is infinite, so for z, 0.5 is first added to each cell."
PAIRS = (
    "Pair each event with each non-event. A pair is in order if the event is ranked as the likelier of the two, and "
    "a tie counts as half"
)


@dataclass(frozen=True)
class Stage:
    title: str
    lesson: str
    caption: str
    measures: tuple[str, ...]


# fmt: off
STAGES = (
    Stage(
        "Counts and rates",
        "A rate is a count over a total, and the total says which question it answers. Sensitivity and specificity "
        "start from the outcome; the predictive values start from the classification.",
        "The totals and rates",
        ("n", "events", "prevalence", "flag_rate", "approval_rate", "sensitivity", "fnr", "specificity", "fpr",
         "precision", "fdr", "npv"),
    ),
    Stage(
        "The table in one number",
        "Accuracy means little until it is set against a rival with no model: always predicting the commoner class "
        "(null accuracy), or flagging as many cases at random (expected accuracy). F1 ignores TN; MCC uses all four.",
        "Accuracy, agreement and correlation",
        ("correct", "accuracy", "null_accuracy", "relative_accuracy", "pre", "expected_accuracy", "kappa",
         "balanced_accuracy", "youden_j", "f1", "f_beta", "mcc", "chi_square"),
    ),
    Stage(
        "What a flag tells, and what it is worth",
        "Likelihood ratios and d′ compare the two classes, whatever their sizes. What a flag is worth depends also on "
        "how common events are, and on what each error costs.",
        "Ratios, signal detection and the worth of the classifications",
        ("signal_to_noise", "lift", "lr_positive", "lr_negative", "diagnostic_odds_ratio", "d_prime", "criterion",
         "auc_from_d_prime", "rate_cost", "expected_cost", "net_benefit"),
    ),
)
"""The teaching order. A measure of the classifications that is not named here follows the last."""
# fmt: on


@section("working", "The working")
def build(view: View) -> Iterator[Block]:
    model = view.models[0]
    worker = Worker(view, model)
    yield Paragraph(_opening(worker))
    yield Paragraph(_basis(view, model))
    placed = {*CELLS, "threshold", *(name for stage in STAGES for name in stage.measures)}
    others = tuple(name for name in MEASURES if model.find(name, CHOSEN) and name not in (*placed, *SECOND_NAMES))
    for stage in STAGES:
        is_last = stage is STAGES[-1]
        names = (*stage.measures, *(others if is_last else ()))
        measures = [MEASURES[name] for name in names if model.find(name, CHOSEN) or model.find(name)]
        yield Heading(stage.title)
        yield Paragraph(stage.lesson)
        caption = f"{stage.caption} at the threshold in use ({wording.threshold(model.chosen)}). {_scope(worker)}"
        yield _measure_table(worker, measures, words.joined(caption, _symbols(worker) if is_last else ""))
    yield Paragraph(_priced_example(), "Pricing the errors.")
    yield Heading("With no threshold")
    yield _no_threshold(worker, [measure for measure in OVERALL if measure.name not in placed])
    yield Heading("How the measures relate")
    yield from _relations(worker)


def _priced_example() -> str:
    alarm, miss, rates = 50, 10, ((0.10, 0.15), (0.15, 0.10))
    first, second = (
        f"{fpr:.2f} × ${alarm} + {fnr:.2f} × ${miss} = ${fpr * alarm + fnr * miss:.2f}" for fpr, fnr in rates
    )
    return (
        f"Two classifiers with the same error rates, the other way round, need not cost alike. Say that a false alarm "
        f"costs ${alarm} and a miss ${miss}. By its false positive and false negative rates one costs {first}, and the "
        f"other {second}. That ignores how common events are, which the cost per case allows for."
    )


def _opening(worker: Worker) -> str:
    view, model = worker.view, worker.model
    tp, fp, fn, tn = (
        NO_BREAK.join((cell.upper(), "=", carried(worker.observed[cell].value, FEWEST_DIGITS))) for cell in CELLS
    )
    weights = view.config.data.weights
    return words.joined(
        "" if view.single else f"This works through {wording.subject(model)}, the first of the models.",
        f"At the threshold in use ({wording.threshold(model.chosen)}) there are four counts: {tp} events flagged, "
        f"{fn} events missed, {fp} non-events flagged and {tn} non-events left alone.",
        f"Each is a sum of the weights in {words.quoted(weights.column)}"
        f"{', rescaled to average 1' if weights.kind == 'sampling' else ''}."
        if weights
        else "",
        "The measures below are built from them. A figure that is used again is carried with spare digits, so a "
        "calculator should give each result to within 1 in its last digit.",
    )


def _basis(view: View, model: ModelView) -> str:
    stated = (
        f"The working uses the figures as observed, on the {wording.BASIS_NAMES[model.basis]} basis: "
        f"{wording.BASIS_MEANINGS[model.basis]}."
    )
    leading, observed = model.leading("accuracy", CHOSEN), model.observed("accuracy", CHOSEN)
    if leading.basis == model.basis:
        return f"{stated} Page one is on the same basis{'' if view.single else ' for this model'}."
    how = "come from the rows that each resample left out"
    if leading.basis == Basis.CORRECTED:
        how = f"take off the optimism that comes of {'fitting' if model.is_fitted else 'tuning'} on the same rows"
    name = wording.BASIS_NAMES[leading.basis]
    there, here = (view.numbers.estimate(row) for row in (leading, observed))
    example = f": the {name} accuracy is {there}, against {here} here" if there != here else ""
    return (
        f"{stated} Page one's {name} figures {how}, so they may differ{example}. They are not counted from one "
        "table, and need not obey the identities below."
    )


def _scope(worker: Worker) -> str:
    scope = wording.scope(worker.view, [worker.model])
    return scope if worker.view.single else f"For {wording.subject(worker.model)}: {scope}"


def _symbols(worker: Worker) -> str:
    costs, stated = worker.view.config.costs, worker.view.stated_prevalence
    prevalence = f"deployment, {exact(stated)}" if stated else "these rows"
    return words.joined(
        "Φ is the standard normal distribution function and z its inverse (NORM.S.DIST and NORM.S.INV in a "
        f"spreadsheet); t is the threshold{f', and π the prevalence in {prevalence}' if costs or stated else ''}.",
        HALF_ADDED if Z_RATES[0] in worker.observed else "",
        "Where costs differ by row, the cost of an FP or FN is the mean over the errors of that kind that were made, "
        "or 0 if none was."
        if costs and costs.is_by_row
        else "",
    )


def _no_threshold(worker: Worker, measures: Sequence[Measure]) -> Table:
    """Tabulates the measures that can be worked and their inputs, each after the figures that it uses."""
    model = worker.model
    lines = {measure.name: worker.measure(measure) for measure in measures if _applies(model, measure)}
    order: dict[str, None] = {}

    def place(name: str) -> None:
        for used in lines[name].uses:
            if used in lines and used not in order and lines[name].is_arithmetic:
                place(used)
        order[name] = None

    for name, line in lines.items():
        if line.is_arithmetic:
            place(name)
    caption = words.joined(
        "These measures need every row's score, so the working starts from a few totals over the rows; those that "
        "need more, such as the calibration slope, are left out.",
        _scope(worker),
        "p is a predicted probability"
        f"{', and k the number of coefficients, with any intercept' if model.summary.parameters else ''}."
        if model.summary.is_probability
        else "The scores are not probabilities, so there is no deviance or pseudo-R².",
        "The information criteria belong to the fit, so they take the deviance and n of the training rows."
        if model.summary.parameters and worker.view.has_holdout
        else "",
    )
    return _measure_table(worker, [MEASURES[name] for name in order], caption)


def _applies(model: ModelView, measure: Measure) -> bool:
    if measure.needs == "partial_auc":
        return False
    if belongs_to_fit(measure):
        return bool(model.summary.estimates)
    return measure.needs is None or (measure.needs != "follow_up" and model.summary.is_probability)


def _measure_table(worker: Worker, measures: Sequence[Measure], caption: str) -> Table:
    table = tables.TableBuilder(worker.view, "Measure", *WORKING_COLUMNS)
    for measure in measures:
        line = worker.measure(measure)
        # Only a division by 0 shows in the arithmetic. Where the measure does not apply, numbers would mislead.
        steps = line.steps if line.is_defined or measure.needs in (None, "deployment") else ()
        mark = table.mark(_note(worker, measure, line))
        table.add(Cell(_label(worker, measure), mark=mark), *_cells(line, steps))
    return table.build(caption)


def _cells(line: Line, steps: Sequence[str]) -> tuple[str, str, str]:
    return set_for_print(line.formula), set_for_print("\n= ".join(steps)), line.result


def _label(worker: Worker, measure: Measure) -> str:
    """Returns the measure's label, followed by the name that later formulas use if that differs."""
    label = tables.label(worker.view, measure.name)
    called = worker.names_in_use.get(measure.name, label)
    return label if called.casefold() in label.casefold() else f"{label} ({called})"


def _note(worker: Worker, measure: Measure, line: Line) -> str:
    if not line.is_defined:
        return worker.why_undefined(measure)
    if not line.is_arithmetic:
        return "Taken as given: its formula is more than arithmetic on the figures here"
    if line.lacks:
        return f"Not worked, because {words.listed(line.lacks)} cannot be given here"
    if measure.name == "auc":
        return PAIRS + (". Each pair counts by the product of its weights" if worker.view.config.data.weights else "")
    return ""


def _relations(worker: Worker) -> Iterator[Block]:
    lines = [(identity, worker.identity(identity)) for identity in IDENTITIES]
    table = tables.TableBuilder(worker.view, Column("What it shows", "text"), *WORKING_COLUMNS)
    for identity, line in lines:
        if line.steps:
            table.add(identity.lesson, *_cells(line, line.steps))
    if any(line.steps for _, line in lines):
        yield Paragraph(
            "Four counts can say only so much, so these measures are tied to one another. Each identity "
            "holds for any table in which its terms are defined, and gives a second route by which to check a result."
        )
        yield table.build(f"Identities among the measures of the classifications. {_scope(worker)}")
    if left_out := [identity.name for identity, line in lines if not line.steps]:
        reason = "an empty cell leads to a division by 0 or to an undefined measure"
        yield Paragraph(f"Left out, because {reason}: {'; '.join(left_out)}.")

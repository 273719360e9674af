"""How the figures would hold on new rows, and what became of the resamples."""

from collections.abc import Iterator, Sequence

from fitreport import words
from fitreport.bases import Basis
from fitreport.evaluation.bases import BASES, CHOSEN
from fitreport.numbers import count, counted, fixed
from fitreport.report import panels, tables, wording
from fitreport.report.blocks import Block, Cell, Column, Detail, Paragraph, Table, section
from fitreport.report.formatter import extent
from fitreport.report.topics.folding import folded, passed
from fitreport.report.topics.validation import figures
from fitreport.report.view import ModelView, View

MEASURES = (
    ("auc", ""), ("accuracy", CHOSEN), ("brier", ""), ("calibration_slope", ""), ("sensitivity", CHOSEN),
    ("specificity", CHOSEN), ("mcc", CHOSEN), ("expected_cost", CHOSEN),
)  # fmt: skip
TABLE_ROWS = 8


@section("validation", "Validation")
def build(view: View) -> Iterator[Block | None]:
    yield Paragraph.of(
        _answer(view) if view.single else f"For {wording.subject(view.lead)}: {_answer(view)}",
        _finding(view, view.lead),
        wording.by_model(view, ((model.name, words.capital(why_it_leads(view, model))) for model in view.models)),
        f"Cross-validation used {view.folds.description}." if view.folds else "",
        "Resampling speaks only for cases like these, not for another place or time."
        if not view.has_holdout and view.has_resamples and not (view.folds and view.folds.column)
        else "",
        lead="Does it hold on new rows?" if view.single else "Do they hold on new rows?",
    )
    yield folded(side_by_side(view, view.models, MEASURES), passed(view, "new_rows"))
    yield Paragraph(_instability(view), "How stable are single predictions?")
    caption = (
        f"How predictions move when the model is fitted again. Shading holds the middle {view.level} of the "
        f"probabilities that the refits give to cases with each reported probability. {wording.learning_sample(view)}."
    )
    yield Detail(panels.figure(view, [figures.instability], caption))
    if view.config.bootstrap.replicates:
        yield Detail(_resamples(view))


def _answer(view: View) -> str:
    found = view.lead.verdicts.new_rows
    return "This run cannot show that." if found.verdict == "not_examined" else found.reason.replace("`", "")


def _finding(view: View, model: ModelView) -> str:
    new, own = model.leading("auc"), model.find("auc", "", Basis.APPARENT)
    if own is None or new is own or model.summary.overfits:
        return ""
    return (
        f"The AUC of {wording.subject(model)} is {view.numbers.estimate(own)} on the rows that were fitted, and "
        f"{view.numbers.with_interval(new)} {wording.BASIS_PHRASES[new.basis]}."
    )


def why_it_leads(view: View, model: ModelView) -> str:
    match model.findings.leading_basis, model.findings.leading_basis_at_threshold:
        case Basis.HOLDOUT, _ if model.findings.seen_in_training:
            return (
                "the holdout figures lead. It ranks the training rows clearly better, so it was probably built on "
                "them: their figures flatter it, even where they are called external, corrected or out-of-bag."
            )
        case Basis.CROSS_VALIDATED, _ if model.summary.overfits:
            return "the cross-validated figures lead. It may know its rows by heart, so its apparent ones mean nothing."
        case (Basis.HOLDOUT | Basis.CROSS_VALIDATED | Basis.CORRECTED) as basis, _:
            return f"the {wording.BASIS_NAMES[basis]} figures lead."
        case Basis.OUT_OF_BAG, _:
            few = f"only {fixed(model.summary.events_per_parameter, 1)}" if view.single else "under ten"
            return (
                f"the out-of-bag figures lead, because with {few} cases of the rarer class for each parameter the "
                "usual correction removes too little optimism."
            )
        case Basis.EXTERNAL, Basis.CORRECTED:
            return (
                "the scores were not fitted here, so the figures with no threshold stand as observed; those at the "
                "threshold are corrected, because these rows tuned it."
            )
        case Basis.EXTERNAL, _ if not model.chosen.is_tuned:
            return "nothing was fitted or tuned here, so the figures at the threshold in use stand as observed."
    return "there is no holdout and no usable correction, so the figures keep their optimism."


def side_by_side(view: View, models: Sequence[ModelView], measures: Sequence[tuple[str, str]]) -> Table | None:
    """Only measures that have more than one basis; the more models, the fewer measures for each."""
    rows = []
    for model in models:
        found = [
            {basis: row for basis in BASES if (row := model.find(measure, point, basis))}
            for measure, point in measures
            if model.summary.is_probability or measure not in ("brier", "calibration_slope")
        ]
        found = [each for each in found if len(each) > 1][: max(TABLE_ROWS // len(models), 1)]
        rows += [(model, each) for each in sorted(found, key=lambda each: next(iter(each.values())).point)]
    if not rows:
        return None
    bases = [basis for basis in BASES if any(basis in each for _, each in rows)]
    columns = (Column(wording.BASIS_NAMES[basis].capitalize(), "stacked") for basis in bases)
    table = tables.TableBuilder(view, "Measure", *columns)
    for model, each in rows:
        first = next(iter(each.values()))
        leading = model.leading(first.measure, first.point).basis
        cells = (table.stacked(each[basis], strong=basis == leading) if basis in each else "" for basis in bases)
        table.add(Cell(tables.label(view, first.measure), "" if view.single else model.name), *cells)
    sizes = f"{wording.sample(view)}."
    if view.has_holdout:
        sizes = f"Holdout: {wording.sample(view)}. Other columns: {wording.learning_sample(view)}."
        if Basis.EXTERNAL in bases:
            sizes += " If a supplied score or frozen model was built on those rows, they are no evidence of its worth."
    return table.build(
        f"Each basis side by side, with {view.level} intervals; the one that leads is in bold.",
        "Classifications are at the threshold in use." if view.has_events else "",
        f"{sizes} {wording.bases_explained(bases)}",
    )


def _instability(view: View) -> str:
    found = [(model, moves) for model in view.models if (moves := model.findings.validation.instability)]
    if not found:
        return ""
    change = extent(view.numbers.share, [each.mean_change for _, each in found])
    flips = extent(view.numbers.share, [each.mean_flips for _, each in found])
    who = f"{wording.subject(found[0][0])} is" if len(found) == 1 else "the models are"
    return (
        f"When {who} fitted to a resample, a case's probability moves by {change} on average, and the share of "
        f"cases that get the other class is {flips}{'' if len(found) == 1 else ', according to the model'}."
    )


def _resamples(view: View) -> Block:
    counts = [model.findings.classification.resamples for model in view.models]
    if not any(r.one_class or r.failed or r.separated or r.lost_level for r in counts):
        return Paragraph(f"Of {counted(counts[0].requested, 'resample')} drawn, none had to be skipped.")
    titles = ("Drawn", "Skipped: one class", "Skipped: no convergence", "Used", "Used: separated", "Used: a term lost")
    table = tables.TableBuilder(view, "Model", *titles)
    for model, r in zip(view.models, counts, strict=True):
        table.add(model.name, *map(count, (r.requested, r.one_class, r.failed, r.used, r.separated, r.lost_level)))
    return table.build(
        "What became of the resamples. One that separates the classes is kept, since its predictions converge although "
        "a coefficient does not. So is one in which a term cannot be estimated, as when a level is absent."
    )

"""The report's words for bases, rules, thresholds and samples."""

from collections.abc import Callable, Iterable
from math import isnan
from typing import Literal, TypeVar

from fitreport.bases import Basis
from fitreport.evaluation.operating_points import OperatingPoint
from fitreport.numbers import count, counted, exact
from fitreport.report.formatter import extent
from fitreport.report.view import ModelView, View
from fitreport.stats.measures import MEASURES
from fitreport.words import capital, few, joined, listed, one, quoted

Key = TypeVar("Key")
Item = TypeVar("Item")

MOST_ANSWERS = 4
OPENINGS = {"pass": "Yes.", "fail": "No.", "inconclusive": "That is not settled.", "not_examined": "Not examined."}
BASIS_NAMES: dict[str, str] = {basis: basis.replace("_", "-") for basis in Basis}
BASIS_MEANINGS: dict[Basis, str] = {
    Basis.APPARENT: "scored on the rows that the model was fitted to, which tends to flatter it",
    Basis.CORRECTED: "the apparent figure less its optimism: an estimate of the figure on new rows like these",
    Basis.OUT_OF_BAG: "scored on the rows that each bootstrap resample left out",
    Basis.CROSS_VALIDATED: "each row scored by a fit, and flagged at a threshold, learnt without it",
    Basis.HOLDOUT: "scored on rows kept back from fitting and tuning",
    Basis.EXTERNAL: "the scores of a column, an equation or an earlier model as they stand, with nothing fitted here",
}
BASIS_GLOSSES: dict[Basis, str] = {
    Basis.APPARENT: "on the fitted rows",
    Basis.CORRECTED: "less optimism",
    Basis.OUT_OF_BAG: "on rows left out of resamples",
    Basis.CROSS_VALIDATED: "on rows left out of each fold's fit",
    Basis.HOLDOUT: "on rows kept back",
    Basis.EXTERNAL: "nothing fitted here",
    Basis.EXPECTED: "what the probabilities imply, with no outcome seen",
}
BASIS_PHRASES: dict[Basis, str] = {
    Basis.APPARENT: "on the rows that were fitted",
    Basis.CORRECTED: "once optimism is removed",
    Basis.OUT_OF_BAG: "on rows left out of the resamples",
    Basis.CROSS_VALIDATED: "in cross-validation",
    Basis.HOLDOUT: "on the held-out rows",
    Basis.EXTERNAL: "on these rows",
}
RULE_NAMES = {
    "max_accuracy": "Highest accuracy",
    "youden": "Youden point",
    "closest_corner": "Closest to corner",
    "max_f1": "Highest F1",
    "max_mcc": "Highest MCC",
    "min_cost": "Lowest cost",
}
RULE_AIMS = {
    "max_accuracy": "the highest accuracy",
    "youden": "the highest sum of sensitivity and specificity (the Youden point)",
    "closest_corner": "the point closest to the top left corner of the ROC plot",
    "max_f1": "the highest F1",
    "max_mcc": "the highest Matthews correlation",
    "min_cost": "the lowest cost per case",
}


def subject(model: ModelView) -> str:
    if not model.alone:
        return quoted(model.name)
    return model.noun


def score_name(model: ModelView) -> str:
    return model.description.column or "predicted probability"


def grouped(pairs: Iterable[tuple[Key, Item]]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return groups


def naming(view: View, field: Literal["notice", "remark"], listing: Callable[[list[str]], str] = listed) -> str:
    """Gives each distinct notice or remark once, with the names of the models that share it in place of {}."""
    names = grouped((getattr(model.description, field), subject(model)) for model in view.models)
    return joined(*(text.replace("{}", listing(who)) for text, who in names.items()))


def both_bases(bases: Iterable[Basis]) -> str:
    """Names the basis of the measures with no threshold and, if it differs, that of the measures at the threshold."""
    return "; at the threshold, ".join(BASIS_NAMES[basis] for basis in dict.fromkeys(bases))


def event(view: View) -> str:
    data = view.findings.data
    if data.trials:
        return f"a trial is among those counted in {quoted(data.outcome)}"
    values = listed(map(quoted, data.positive), "or")
    return joined(f"{quoted(data.outcome)} is {values}", data.outcome_type.words.within)


def events(view: View) -> str:
    """Describes the events in all the rows used, for a sentence that has counted rows and not cases."""
    data, weights, terms = view.findings.data, view.config.data.weights, view.terms
    as_counted = counted(data.events, f"weighted {terms.event}" if weights else terms.event)
    if data.trials or (weights and weights.kind == "frequency"):
        total = data.outcome_type.total_events(data.events, terms.event, counted(data.events, terms.event))
        return f"{total} among the {counted(data.cases, terms.case)} that they stand for"
    return data.outcome_type.total_events(data.events, terms.event, as_counted)


def sample(view: View) -> str:
    """Gives the size of what was scored, which is the same for every model."""
    if not view.findings.data.outcome_type.applies("classification"):
        return _sized(view, awaited(view), 0, "")
    n, events = (view.models[0].value(measure) for measure in ("n", "events"))
    return _sized(view, n, events, "held-out " if view.has_holdout else "")


def awaited(view: View) -> float:
    """The cases of a batch with no outcomes."""
    return next((each.cases for each in view.findings.expected), view.findings.data.pending_rows)


def with_events(view: View, events: float, link: str = " with ") -> str:
    """Follows a count of cases, where the outcome has events."""
    return link + counted(events, "event") if view.has_events else ""


def units(view: View) -> str:
    """What is counted where more data are asked for."""
    return "event" if view.has_events else "case"


def of_class(text: str, name: str) -> str:
    """Says which class or cut a measure is of, if any."""
    return f"{text} of {quoted(name)}" if name else text


def learning_sample(view: View) -> str:
    """Gives the size of the sample that models were fitted to and thresholds tuned on."""
    data, held = view.findings.data, view.findings.data.holdout
    if held is None:
        return sample(view)
    return _sized(view, data.cases - held.cases, data.events - held.events, "training ")


def fitted_sample(view: View, model: ModelView) -> str:
    if model.summary.is_cox:
        # It counts the events that were seen, and estimates none.
        cases = counted(model.summary.cases, ("training " if view.has_holdout else "") + view.terms.case)
        return f"{cases}, {counted(model.summary.events, view.terms.event)}"
    return _sized(view, model.summary.cases, model.summary.events, "training " if view.has_holdout else "")


def _sized(view: View, cases: float, events: float, kind: str) -> str:
    outcome = view.findings.data.outcome_type
    return f"{counted(cases, kind + view.terms.case)}, {outcome.events(events, view.terms.event)}"


def learning_rows(view: View) -> str:
    return "the training rows" if view.has_holdout else "these rows"


def picked_elsewhere(view: View) -> str:
    """Says where the optima were picked, if not on the curve that a figure shows."""
    if view.folds and not view.has_holdout:
        return "The figures at an optimum are of thresholds picked again without each fold."
    return "Optima were picked on the training rows." if view.has_holdout else ""


def scope(view: View, models: Iterable[ModelView] | None = None) -> str:
    """Gives the close of a caption: the cases, the events and the basis."""
    bases = dict.fromkeys(BASIS_NAMES[model.basis] for model in models or view.models)
    if len(bases) == 1:
        return f"{sample(view)}; {listed(bases)} basis."
    return f"{sample(view)}; apparent basis for models fitted here, external for the rest."


def bases_explained(bases: Iterable[Basis]) -> str:
    """A reminder of each basis, which the glossary explains in full."""
    return " ".join(f"{capital(BASIS_NAMES[basis])}: {BASIS_GLOSSES[basis]}." for basis in dict.fromkeys(bases))


def envelope(view: View) -> str:
    """Explains the shading along a sweep."""
    if not view.has_resamples:
        return "No resamples were used, so there is no envelope."
    fitted = {model.is_fitted for model in view.models}
    drawn = extent(count, [model.findings.classification.resamples.used for model in view.models])
    shading = f"Shading is the pointwise {view.level} envelope from {drawn} resamples"
    if view.has_holdout:
        return f"{shading} of the held-out rows."
    if view.folds:
        return f"{shading} of the cross-validated predictions."
    if fitted == {False}:
        return f"{shading}."
    which = "a model fitted here is" if False in fitted else "the model is" if view.single else "each model is"
    return f"{shading}, on each of which {which} refitted and scored."


def rule_name(point: OperatingPoint) -> str:
    if point.name == "chosen":
        return "In use"
    return RULE_NAMES.get(point.name) or f"Target {MEASURES[point.rule].label.lower()}"


def threshold(point: OperatingPoint) -> str:
    return f"flag {point.flags}" if isnan(point.threshold) else exact(point.threshold)


def prices(view: View) -> str:
    stated, numbers, terms = view.config.costs, view.numbers, view.terms
    assert stated is not None
    deployed = (
        f", and {numbers.percent(stated.prevalence)} of {terms.case}s in use are {terms.event}s"
        if stated.prevalence
        else ""
    )
    alarm, miss, hit, rejection = (
        f"its row's value of {quoted(price)}" if isinstance(price, str) else numbers.price(price)
        for price in stated.by_cell.values()
    )
    cells = [f"{capital(one(terms.false_alarm))} is taken to cost {alarm}", f"a miss {miss}"]
    cells += [f"a hit {hit}"] if stated.true_positive else []
    cells += [f"a correct rejection {rejection}"] if stated.true_negative else []
    return f"{listed(cells)}{deployed}."


def by_model(view: View, sentences: Iterable[tuple[str, str]]) -> str:
    """Gives each distinct sentence once, after the names of the models that share it, unless all do."""
    models = grouped((text, quoted(name)) for name, text in sentences if text)
    if [len(names) for names in models.values()] == [len(view.config.models)]:
        return next(iter(models))
    return joined(*(f"For {few(names)}: {text}" for text, names in models.items()))


def reasons(view: View, question: str) -> str:
    """The reasons of the models' verdicts on one question."""
    return by_model(view, ((name, each.by_question[question].reason) for name, each in view.findings.verdicts.items()))


def answers(view: View, question: str) -> list[str]:
    """The leading model's verdict and reason, and then those of the next few models."""
    models = view.lead_first[:MOST_ANSWERS]
    verdicts = ((model.verdicts.by_question[question], quoted(model.name)) for model in models)
    alike = grouped((f"{OPENINGS[each.verdict]} {each.reason}", name) for each, name in verdicts)
    said = [text if view.single else f"{listed(names)}: {text}" for text, names in alike.items()]
    return [*said, "verdicts.csv has the other models." if view.models[MOST_ANSWERS:] else ""]

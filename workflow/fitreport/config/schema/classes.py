"""What `data.classes` asks of the other keys. Each either works with classes or is refused here by name."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from fitreport.config.schema.models import MULTINOMIAL, Costs, Model
from fitreport.config.schema.oversight import Check
from fitreport.config.schema.report import SectionKey
from fitreport.config.schema.values import Section
from fitreport.errors import nearest
from fitreport.words import listed, some_of

if TYPE_CHECKING:
    from fitreport.config.schema import Config

SECTIONS: tuple[SectionKey, ...] = (
    "summary", "checks", "data", "gaps", "model", "classification", "threshold", "discrimination", "calibration",
    "lack_of_fit", "costs", "validation", "comparison", "subgroups", "baseline", "history", "methods", "glossary",
    "equation", "provenance", "signoff",
)  # fmt: skip
"""The sections that a report on classes can have."""

_ONE_THRESHOLD = "a row goes to its most probable class, or with `costs.matrix` to its cheapest. Remove it"
_ONE_EVENT = "no class is the event. Remove it, or remove `data.classes` to judge some classes against the others"
_ONE_RATE = "it is the rate of one event. For another mix of classes, use `data.weights`"
_IN_MATRIX = "give what each confusion costs under `costs.matrix`"
_PLAIN_FIT = "a formula is a multinomial or proportional-odds logit, fitted by maximum likelihood. Remove it"
_OF_A_SCORE = "it describes a single `score`. Remove it"

YES_NO_ONLY: dict[str, dict[str, str]] = {
    "Config": {
        "threshold": _ONE_THRESHOLD,
        "positive_when": _ONE_THRESHOLD,
        "beta": "only F1 is given for classes. Remove it",
        "fairness": "its gaps are in who is flagged. List the columns under `subgroups`",
        "pool": "centres are pooled for a yes/no outcome only. List the column under `subgroups`",
        "prevalence": _ONE_RATE,
        "partial_auc": "it is a part of one event's ROC curve. Remove it",
        "decision_range": f"net benefit weighs the errors about one event; {_IN_MATRIX}",
        "grades": "it tests the probability of one event in each rating grade. Remove it",
    },
    "Data": {
        "positive": _ONE_EVENT,
        "negative": _ONE_EVENT,
        "trials": "give a row for each class, with its count under `data.weights` and `kind: frequency`",
        "follow_up": "censoring is allowed for with one event only. Use `data.positive` and `follow_up.competing`",
    },
    "Model": {
        "score": "give `scores`, with a column of probabilities for each class, or `predicted`, a column of labels",
        "direction": _OF_A_SCORE,
        "probability": _OF_A_SCORE,
        "threshold": _ONE_THRESHOLD,
        "link": _PLAIN_FIT,
        "penalty": _PLAIN_FIT,
        "select": _PLAIN_FIT,
        "coefficients": "a published equation gives one probability. Give its columns of probabilities as `scores`",
        "baseline_survival": "a Cox equation gives the risk of one event. Remove it",
        "centre": "a Cox equation gives the risk of one event. Remove it",
        "recalibrate": "it shifts the log-odds of one event. Remove it",
        "event_class": "no class is the event. Remove it",
    },
    "Costs": {
        "false_positive": _IN_MATRIX,
        "false_negative": _IN_MATRIX,
        "true_positive": _IN_MATRIX,
        "true_negative": _IN_MATRIX,
        "prevalence": _ONE_RATE,
        "alternatives": "two error rates do not describe such a model. Give its labels as a model's `predicted`",
    },
    "Check": {"gap": "it needs `fairness`. Check each group with `group`"},
}
"""By group of keys, those that have no meaning with classes, each with why or what to do."""
CLASSES_ONLY = {
    "Data": ("ordered",),
    "Model": ("scores", "predicted", "file_classes"),
    "Costs": ("matrix",),
    "Check": ("of_class",),
}


def cut_name(grade: str) -> str:
    """What the yes/no question at a grade is called."""
    return f"{grade} or worse"


def faults_of(config: "Config", is_complete: bool = False) -> Iterator[str]:
    """A line for each key that does not suit the type of outcome.

    A frozen model may bring the classes, so its config passes until `is_complete` says that they have been filled in.
    """
    classes = config.data.classes
    if not classes and any(model.frozen for model in config.models.values()) and not is_complete:
        return
    for path, section in _sections(config):
        kind = type(section).__name__
        for key, field in type(section).model_fields.items():
            if getattr(section, key) == field.get_default(call_default_factory=True):
                continue
            if classes and key in YES_NO_ONLY.get(kind, ()):
                yield f"{path}{key}: it does not go with `data.classes`: {YES_NO_ONLY[kind][key]}"
            if not classes and key in CLASSES_ONLY.get(kind, ()):
                yield f"{path}{field.alias or key}: it needs `data.classes`, the list of the outcome's classes"
    for name, model in config.models.items():
        if model.method == MULTINOMIAL and not classes:
            yield f"models.{name}.method: `{MULTINOMIAL}` needs `data.classes`, the list of the outcome's classes"
        if classes and model.method not in (MULTINOMIAL, "maximum_likelihood"):
            yield f"models.{name}.method: `{model.method}` does not go with `data.classes`: {_PLAIN_FIT}"
    for number, check in enumerate(config.checks, 1):
        found = _in_check(check, config, classes) if classes else _in_yes_no_check(check)
        yield from (f"checks.{number}: {text}" for text in found)
    if not classes:
        return
    if config.data.ordered and (cuts := [cut for cut in map(cut_name, classes[1:]) if cut in classes]):
        yield f"data.classes: '{cuts[0]}' is also the name of a cut; rename that grade"
    if both := [name for name in config.data.missing or () if name.strip() in classes]:
        yield f"data.missing: '{both[0]}' is in `data.classes` too; remove one"
    for name, model in config.models.items():
        if model.file_classes is not None and sorted(model.file_classes) != sorted(classes):
            yield f"models.{name}.file_classes: list each of `data.classes` once, in the order of the model's codes"
        yield from (f"models.{name}.scores: {text}" for text in _in_scores(model, classes))
    if config.costs:
        yield from (f"costs.matrix: {text}" for text in _in_matrix(config.costs, classes))
    for key in ("sections", "notes", "partials"):
        for name in getattr(config.report, key) or ():
            if name not in (*SECTIONS, "header", "contents") or (name == "threshold" and not config.data.ordered):
                yield f"report.{key}: a report on these classes has no section `{name}`. Remove it"


def idle_with_classes(section: Section) -> dict[str, Any]:
    """The keys that a config with classes does not show, as `model_dump` takes them to exclude."""
    return dict.fromkeys(YES_NO_ONLY.get(type(section).__name__, ()), True)


def _sections(section: Section, path: str = "") -> Iterator[tuple[str, Section]]:
    """This group of keys and all those within it, each with its path."""
    yield path, section
    for key, value in section:
        inner: Mapping[Any, Any] = {"": value}
        if isinstance(value, dict | list):
            named = value.items() if isinstance(value, dict) else enumerate(value, 1)
            inner = {f".{name}": each for name, each in named}
        for name, each in inner.items():
            if isinstance(each, Section):
                yield from _sections(each, f"{path}{key}{name}.")


def _strangers(names: Iterable[str], classes: list[str]) -> Iterator[str]:
    for name in dict.fromkeys(names):
        if name not in classes:
            hint = nearest(name, classes) or f" They are {listed(classes)}."
            yield f"'{name}' is not in `data.classes`.{hint}".removesuffix(".")


def _in_scores(model: Model, classes: list[str]) -> Iterator[str]:
    if model.scores is None:
        return
    yield from _strangers(model.scores, classes)
    if lacking := [f"'{name}'" for name in classes if name not in model.scores]:
        yield f"there is no column for {some_of(lacking)}. Give one for every class, as `class: column`"


def _in_matrix(costs: Costs, classes: list[str]) -> Iterator[str]:
    if (matrix := costs.matrix) is None:
        return
    if strangers := list(_strangers((name for actual, row in matrix.items() for name in (actual, *row)), classes)):
        yield from strangers
        return
    errors = [(actual, predicted) for actual in classes for predicted in classes if predicted != actual]
    if lacking := [
        f"'{actual}' taken for '{other}'" for actual, other in errors if other not in matrix.get(actual, ())
    ]:
        yield f"there is no cost for {some_of(lacking)}. Give one for every error, as `actual: {{predicted: cost}}`"
        return
    extra = {(actual, other): matrix[actual][other] - matrix[actual].get(actual, 0) for actual, other in errors}
    if cheaper := [pair for pair in errors if extra[pair] < 0]:
        yield "'{}' costs more when it is classed rightly than when it is taken for '{}'; check both".format(
            *cheaper[0]
        )
    elif not any(extra.values()):
        yield "no error costs more than the right class, so no decision is the cheaper"


def _in_check(check: Check, config: "Config", classes: list[str]) -> Iterator[str]:
    from fitreport.stats.measures import CLASS_MEASURES, MEASURES  # Late: it loads SciPy.
    from fitreport.stats.measures.classes import OF_ONE_CLASS, ORDERED_ONLY

    measure, name = check.measure, check.of_class
    is_cut = name not in classes and name in [cut_name(each) for each in classes[1:]]
    if name is not None and not is_cut and name not in classes:
        yield from _strangers([name], classes)
        return
    if (is_cut or measure in ORDERED_ONLY) and not config.data.ordered:
        yield f"'{name if is_cut else measure}' is for ordered grades; it needs `data.ordered: true`"
        return
    of_cut = ("events", "prevalence", "auc", *OF_ONE_CLASS)
    of_class: tuple[str, ...] = (
        *of_cut,
        "observed_expected",
        "calibration_intercept",
        "calibration_slope",
        "ici",
        "psi",
    )
    if check.group:
        of_class = tuple(each for each in of_class if each not in ("npv", "f1", "calibration_intercept", "ici"))
    together = ("n", "accuracy", "psi") if check.group else (*CLASS_MEASURES, "psi", "lack_of_fit_p")
    known = together if name is None else (*of_cut, "threshold") if is_cut else of_class
    if name is not None and (check.better_than or check.column):
        yield f"`{'column' if check.column else 'better_than'}` is of all the classes together; remove `class`"
    elif is_cut and check.group:
        yield "a cut is judged on all rows; remove `group`, or name one class"
    elif name is None and measure not in together and measure in of_class:
        yield f"{measure} is of one class against the rest; add `class`"
    elif measure not in known:
        what = "all the classes together" if name is None else "a cut" if is_cut else "one class"
        where = " within a group" if check.group else ""
        choices = listed(each for each in known if each != "saving")
        yield f"{measure} is not given for {what}{where}. Choose from {choices}"
    elif MEASURES[measure].needs == "probability" or measure in ("auc", "threshold"):
        named = [each for each in (check.model, check.better_than) if each] or config.models
        if alone := [each for each in named if each in config.models and config.models[each].predicted]:
            yield f"{measure} needs probabilities, and '{alone[0]}' gives labels alone. Name another `model` or measure"


def _in_yes_no_check(check: Check) -> Iterator[str]:
    from fitreport.stats.measures import CLASSES_ONLY as MEASURES_OF_CLASSES

    if any(check.measure == measure.name for measure in MEASURES_OF_CLASSES):
        yield f"{check.measure} needs `data.classes`, the list of the outcome's classes"

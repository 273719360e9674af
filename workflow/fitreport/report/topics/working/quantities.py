"""What each name in a formula stands for, for one model on the observed basis."""

from math import isfinite, nan

import numpy as np
from scipy.special import xlogy

from fitreport.evaluation.bases import CHOSEN
from fitreport.numbers import MINUS, exact
from fitreport.report import privacy
from fitreport.report.topics.working.substitution import FEWEST_DIGITS, Quantity, carried
from fitreport.report.view import ModelView, View
from fitreport.stats.confusion_matrix import ConfusionMatrix
from fitreport.stats.measures import MEASURES, SECOND_NAMES, Measure

CELLS = ("tp", "fp", "fn", "tn")
Z_RATES = ("z(sensitivity)", "z(false positive rate)")
Quantities = dict[str, Quantity]


def observed(view: View, model: ModelView) -> Quantities:
    names = (name for name in MEASURES if name not in SECOND_NAMES)
    values = {name: (model.find(name, CHOSEN) or model.observed(name)).estimate for name in names}
    # The working is of one table of counts, whereas the reported flag rate also counts rows with no outcome.
    values["flag_rate"] = (values["tp"] + values["fp"]) / sum(values[name] for name in CELLS)
    values["approval_rate"] = 1 - values["flag_rate"]
    table = _table(values)
    values |= _deviances(values)
    stated = {"β": view.config.beta, "t": model.chosen.threshold}
    return {
        **_by_every_name(values),
        **{name: Quantity(name, value) for name, value in _derived(table, values["auc"]).items()},
        **{name: Quantity(name, value, _in_full(value)) for name, value in stated.items()},
        **_prices(view, model, table),
        **_half_added(table),
    }


def fitted(model: ModelView) -> Quantities:
    """Returns the quantities of the rows that were fitted, which with a holdout are not the observed ones."""
    values = {row.measure: row.estimate for row in model.summary.estimates} | {"n": model.summary.cases}
    return _by_every_name(values) | {"k": Quantity("k", model.summary.parameters)}


def z_values(quantities: Quantities) -> Quantities:
    """Returns z of the two rates, which is shown as a step of its own because few calculators have it."""
    table = _table({cell: quantities[cell].value for cell in CELLS})
    return {name: Quantity(name, float(z)) for name, z in zip(Z_RATES, table.z_rates, strict=True)}


def _table(values: dict[str, float]) -> ConfusionMatrix:
    tp, fp, fn, tn = (np.asarray(values[cell]) for cell in CELLS)
    return ConfusionMatrix(tp, fp, fn, tn)


def _spellings(measure: Measure) -> set[str]:
    label = measure.label
    return {label, label[0].lower() + label[1:], measure.name, measure.name.upper(), *measure.synonyms}


def _by_every_name(values: dict[str, float]) -> Quantities:
    return {word: Quantity(name, value) for name, value in values.items() for word in _spellings(MEASURES[name])}


def _in_full(value: float) -> str:
    text = exact(value)
    return np.format_float_positional(value, trim="-").replace("-", MINUS) if "e" in text else text


def _deviances(values: dict[str, float]) -> dict[str, float]:
    """Returns the two deviances that a pseudo-R² is made of. Those that a fit stores keep any offset, so differ."""
    n, events = values["n"], values["events"]
    null = -2 * float(xlogy(events, events / n) + xlogy(n - events, 1 - events / n))
    return {"deviance": 2 * n * values["log_loss"], "null_deviance": null if 0 < events < n else nan}


def _derived(t: ConfusionMatrix, auc: float) -> dict[str, float]:
    with np.errstate(divide="ignore", invalid="ignore"):
        values = {
            "non-events": t.non_events,
            "pairs in order": auc * t.events * t.non_events,
            "markedness": (t.tp * t.tn - t.fp * t.fn) / (t.flagged * t.cleared),
            "expected TP": t.flagged * t.events / t.n,
            "expected FP": t.flagged * t.non_events / t.n,
            "expected FN": t.cleared * t.events / t.n,
            "expected TN": t.cleared * t.non_events / t.n,
        }
    return {name: float(value) for name, value in values.items()}


def _prices(view: View, model: ModelView, table: ConfusionMatrix) -> Quantities:
    costs, stated = view.findings.costs, view.config.costs
    rate = view.stated_prevalence
    prevalence = Quantity("π", rate, _in_full(rate)) if rate else Quantity("π", float(table.prevalence_in_use))
    if costs is None or stated is None:
        return {"π": prevalence}
    line = next(line for line in costs.lines if line.kind == "model" and line.name == model.name)

    def price(cell: str, other: str, total: float) -> Quantity:
        """Gives a cell's cost. One that varies by row is a mean: the class's `total` less the `other` cell's part."""
        name, given, count = f"cost of {cell.upper()}", by_cell[cell], float(getattr(table, cell))
        if not isinstance(given, str):
            return Quantity(name, given, _in_full(given))
        if count == 0:
            return Quantity(name, 0)
        # The mean cost of one or two errors would give away those rows.
        if isinstance(rest := by_cell[other], str) or privacy.hides(view, count):
            return Quantity(name, nan)
        return Quantity(name, (total - rest * float(getattr(table, other))) / count)

    by_cell = dict(zip(("fp", "fn", "tp", "tn"), stated.by_cell.values(), strict=True))
    of_non_events, of_events = line.per_non_event * float(table.non_events), line.per_event * float(table.events)
    prices = (
        price("fp", "tn", of_non_events),
        price("tn", "fp", of_non_events),
        price("fn", "tp", of_events),
        price("tp", "fn", of_events),
        prevalence,
    )
    return {each.key: each for each in prices}


def _half_added(table: ConfusionMatrix) -> Quantities:
    """Returns z of the two rates with 0.5 added to each cell, if a cell is empty."""
    if not table.has_empty_cell or not all(map(isfinite, table.z_rates)):
        return {}

    def rate(part: float, rest: float) -> str:
        top, other = (carried(cell + 0.5, FEWEST_DIGITS + 1) for cell in (part, rest))
        return f"z({top} / ({top} + {other}))"

    texts = rate(float(table.tp), float(table.fn)), rate(float(table.fp), float(table.tn))
    return {name: Quantity(name, float(z), text) for name, z, text in zip(Z_RATES, table.z_rates, texts, strict=True)}

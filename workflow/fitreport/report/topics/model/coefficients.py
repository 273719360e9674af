"""A fitted model's coefficients."""

import re
from itertools import pairwise
from math import exp, inf, isnan

from fitreport.numbers import fixed, p_value, significant
from fitreport.report import tables, wording
from fitreport.report.blocks import Cell, Column, Table
from fitreport.report.formatter import span
from fitreport.report.view import ModelView, View

MAIN_TEXT_TERMS = 35
LARGEST_EXPONENT = 700
OF_A_CURVE = re.compile(r"\b(rcs|bs|ns|cr|poly)\(")
PER_UNIT = " for one unit of the term, with the other terms held fixed."
ODDS = {
    "logit": ("logit", "an event"),
    "multinomial": ("logit", "the class, against the first,"),
    "proportional_odds": ("logit", "a later grade"),
}
"""By link: the scale, and what its odds are of."""


def coefficient_table(view: View, model: ModelView) -> Table:
    summary, interval = model.summary, tables.interval_column(view)
    scale, odds_of = ODDS.get(summary.link, (summary.link, ""))
    ratio, meaning = "Odds ratio", "Odds ratios belong to the logit link alone."
    if odds_of:
        meaning = f"An odds ratio is the factor by which the odds of {odds_of} change{PER_UNIT}"
    if is_of_hazards := summary.is_cox and not summary.parent:
        scale, ratio = "log hazard", "Hazard ratio"
        meaning = f"A hazard ratio is the factor by which the hazard of the event changes{PER_UNIT}"
    elif summary.is_cox:
        scale, meaning = "log cumulative hazard", ""
    has_ratios, cuts = (
        bool(odds_of) or is_of_hazards,
        {"|".join(pair) for pair in pairwise(view.config.data.classes or ())},
    )
    ratio_columns = (Column(ratio), interval) if has_ratios else (interval,)
    table = tables.TableBuilder(view, "Term", Column("Class", "text"), "Coefficient", "Std. error", *ratio_columns, "p")
    for row in summary.coefficients:
        bounds = span(significant, row.lower, row.upper)
        if not has_ratios:
            effect = [bounds]
        elif row.term in ("Intercept", *cuts) or isnan(row.estimate) or OF_A_CURVE.search(row.term):
            effect = ["", ""]
        elif not bounds:
            effect = [*odds_ratios(row.estimate), ""]
        else:
            middle, lower, upper = odds_ratios(row.estimate, row.lower, row.upper)
            effect = [middle, f"{lower} to {upper}"]
        table.add(
            Cell(summary.term_in_words(row.term), mark=table.mark(row.note)),
            row.class_name,
            significant(row.estimate),
            "" if isnan(row.std_error) else significant(row.std_error),
            *effect,
            "" if isnan(row.p_value) else p_value(row.p_value),
        )
    return table.build(
        f"Coefficients of {wording.subject(model)}, on the {scale} scale.",
        f"{wording.fitted_sample(view, model)}." if model.is_fitted else "",
        meaning,
        "A spline's or polynomial's columns have none: read its curve."
        if any(OF_A_CURVE.search(row.term) for row in summary.coefficients)
        else "",
        "A term that is also in a product (×) holds where the other factor is 0, or at its reference level."
        if any(parts[1:] for parts in summary.term_parts.values())
        else "",
    )


def odds_ratios(*coefficients: float) -> list[str]:
    """With enough digits to tell the ratio for a term in small units, such as dollars, from 1."""
    ratios = [exp(value) if value < LARGEST_EXPONENT else inf for value in coefficients]
    distance = max((abs(ratio - 1) for ratio in ratios), default=1) or 1
    digits = next((digits for digits in range(3, 9) if distance >= 10 ** (2 - digits)), 9)
    return [significant(ratio) if digits == 3 else fixed(ratio, digits - 1) for ratio in ratios]

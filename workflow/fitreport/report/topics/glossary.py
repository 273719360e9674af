"""Each measure in the report: its other names, formula, meaning and caveat."""

from math import isnan

from fitreport.report.blocks import Paragraph, Section
from fitreport.report.view import View
from fitreport.stats.measures import MEASURES, Measure

NOTATION = (
    "TP, FP, FN and TN count the true positives, false positives, false negatives and true negatives, and n is their "
    "sum. p is a predicted probability, t the threshold, π the prevalence in use and k the number of coefficients. "
    "Φ is the standard normal distribution function and z its inverse."
)


def build(view: View) -> Section:
    rows = view.findings.estimates
    # A measure that needs what this run lacks, such as probabilities, is not in the report.
    used = {row.measure for row in rows if not isnan(row.estimate) or MEASURES[row.measure].needs is None}
    entries = sorted((_entry(view, MEASURES[name]) for name in used), key=lambda entry: entry.lead.casefold())
    return Section("glossary", "Glossary", (Paragraph(NOTATION), *entries), appendix=True)


def _entry(view: View, measure: Measure) -> Paragraph:
    label = view.profile.labels.get(measure.name, measure.label)
    others = [name for name in (measure.label, *measure.synonyms) if name.casefold() not in label.casefold()]
    synonyms = f"({', '.join(others)}) " if others else ""
    return Paragraph(f"{synonyms}= {measure.formula}. {measure.meaning} {measure.caveat}", label, "entry")

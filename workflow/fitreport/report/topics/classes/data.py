"""The rows, with the size of each class."""

from fitreport import words
from fitreport.numbers import count
from fitreport.report import privacy
from fitreport.report.blocks import Section
from fitreport.report.topics.data import described
from fitreport.report.views import ClassView

MOST_COLUMNS = 4
"""With more classes, the table of the predictors has no room for each."""


def build(view: ClassView) -> Section:
    data, percent = view.findings.data, view.numbers.percent
    sizes = (f"{words.quoted(name)} {count(n)} ({percent(n / data.cases)})" for name, n in data.class_cases.items())
    outcome = f"By {words.quoted(data.outcome)}, the {view.terms.case}s are {words.listed(sizes)}."
    shown = (name for name, n in data.class_cases.items() if not privacy.hides(view, n))
    parts = {} if view.names[MOST_COLUMNS:] else {f"class {name}": words.quoted(name) for name in shown}
    has_predictors = not all(model.scores or model.predicted for model in view.config.models.values())
    return described(view, outcome, parts if has_predictors else None)

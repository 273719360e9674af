"""The headline figures, as plain lines for the terminal."""

from fitreport import words
from fitreport.config.schema import Config
from fitreport.evaluation.bases import CHOSEN
from fitreport.monitoring.monitor import Findings
from fitreport.numbers import NO_BREAK
from fitreport.report import tables, wording
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.topics.discrimination import answer as discrimination_answer
from fitreport.report.topics.expected import answer as expected_answer
from fitreport.report.topics.lack_of_fit import answer as fit_answer
from fitreport.report.topics.summary import decision
from fitreport.report.topics.summary.headline import headline
from fitreport.report.view import ModelView, View
from fitreport.report.views import view_of


def lines(findings: Findings, config: Config) -> list[str]:
    view = view_of(findings, config)
    batch = f"Batch of {view.batch_date}: " if view.batch_date else ""
    text = [
        words.joined(f"{batch}{wording.sample(view)}.", discrimination_answer.verdict(view) if view.has_events else "")
    ]
    if not view.applies("discrimination"):
        text = [batch + expected_answer.verdict(view), *expected_answer.lines(view)]
    for model in view.models:
        text += _model_lines(view, model) if view.has_events else [_measures_line(view, model)]
    text += [
        f"Warning: {f'{alert.model}: ' if alert.model and not view.single else ''}{alert.text}"
        for alert in findings.alerts
        if alert.severity == "grave"
    ]
    text += fit_answer.lines(view)
    text += _verdict_lines(view)
    text += checks_answer.lines(view)
    if made := decision.notice(view):
        text.append(f"{made.label}. {made.text}")
    return [line.replace(NO_BREAK, " ") for line in text]


def _verdict_lines(view: View) -> list[str]:
    """The headline, the reason for each fault and for any doubt about the data, and the questions left open."""
    verdicts = view.verdicts.by_question
    unsure = [name for name, each in verdicts.items() if each.verdict == "inconclusive"]
    text = [headline(view)]
    text += [f"  {name} fails: {each.reason}" for name, each in verdicts.items() if each.verdict == "fail"]
    if "data" in unsure:
        text.append(f"  {unsure.pop(0)} is inconclusive: {view.verdicts.data.reason}")
    text += [f"  inconclusive: {', '.join(unsure)}"] if unsure else []
    return list(filter(None, text))


def _measures_line(view: View, model: ModelView) -> str:
    first, *rest = (model.leading(*each) for each in view.available(view.profile.compared, [model]))
    figures = [f"{tables.label(view, first.measure)} {view.numbers.with_interval(first)}"]
    figures += [f"{tables.label(view, row.measure).lower()} {view.numbers.estimate(row)}" for row in rest]
    return f"{model.name}: {', '.join(figures)}, {wording.BASIS_NAMES[first.basis]}"


def _model_lines(view: View, model: ModelView) -> list[str]:
    numbers, auc = view.numbers, model.leading("auc")
    names = {"sensitivity": "sensitivity", "specificity": "specificity", "accuracy": "accuracy"}
    if view.findings.costs:
        names["expected_cost"] = "cost per case"
    rows = [model.leading(measure, CHOSEN) for measure in names]
    figures = ", ".join(f"{names[row.measure]} {numbers.estimate(row)}" for row in rows)
    return [
        f"{model.name}: AUC {numbers.with_interval(auc)}, {wording.BASIS_NAMES[auc.basis]}",
        f"  threshold {wording.threshold(model.chosen)}: {figures}, {wording.BASIS_NAMES[rows[0].basis]}",
    ]

"""Forest plots: each centre, the pooled figure, and the range for a new centre."""

import numpy as np

from fitreport.evaluation.pooled import Pooled
from fitreport.report import panels, privacy, tables
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import GUIDE, ORANGE, Axes
from fitreport.report.topics.pooled import answer
from fitreport.report.topics.subgroups import splits
from fitreport.report.view import ModelView, View

MOST_GROUPS = 30
GUIDES = {"auc": 0.5, "observed_expected": 1, "calibration_slope": 1}


def drawn(view: View) -> dict[str, tuple[ModelView, Pooled]]:
    return {
        model.figure_key(f"pooled-{row.measure.replace('_', '-')}"): (model, row)
        for model in view.front_runners(panels.PAIR)
        for row in answer.rows_of(view, model)
        if row.groups > 1
    }


@panels.each(drawn)
def forest(view: View, subject: tuple[ModelView, Pooled]) -> Axes:
    model, row = subject
    groups = [each for each in view.findings.groups if each.column == row.column and each.held_out == view.has_holdout]
    largest = sorted((each for each in groups if not privacy.hides(view, each.cases)), key=lambda each: -each.cases)
    groups = [each for each in groups if each in largest[:MOST_GROUPS]]
    found = [splits.estimate(view, model, each, row.measure, "") for each in groups]
    middle, lower, upper = np.reshape([(each.estimate, each.lower, each.upper) for each in found], (-1, 3)).T
    title = canvas.title(model, "", tables.label(view, row.measure))
    axes = canvas.panel(title, "", "", height=0.75 + 0.125 * (len(groups) + 2), left=1.05)
    marks.rows(axes, [*(each.label for each in groups), "Pooled", "A new one"], 17)
    marks.intervals(axes, middle, lower, upper)
    below = len(groups) + np.array([0, -0.38, 0, 0.38])
    axes.fill([row.lower, row.estimate, row.upper, row.estimate], below, color=ORANGE, linewidth=0)
    marks.segments(axes, ([row.prediction_lower], [row.prediction_upper]), ([len(groups) + 1],) * 2, ORANGE, 2)
    axes.axvline(GUIDES[row.measure], **GUIDE)
    # One small group's interval must not squeeze the rest.
    ends = np.r_[middle, row.lower, row.upper, row.prediction_lower, row.prediction_upper, GUIDES[row.measure]]
    low, high, (left, right) = np.nanmin(ends), np.nanmax(ends), axes.get_xlim()
    axes.set_xlim(max(left, low - (high - low) / 2), min(right, high + (high - low) / 2))
    return axes

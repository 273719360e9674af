"""The report on several classes, and what a shared copy of it holds."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pytest
from report.pages import MANIFEST, render, words
from scipy.special import softmax

from fitreport.estimates import Estimate
from fitreport.report import topics
from fitreport.report.blocks import Figure
from fitreport.report.renderers import csv_tables, svg
from fitreport.report.topics.classes import answer
from fitreport.report.topics.summary import terminal
from fitreport.report.views import view_of
from fitreport.runner.plan import make_plan
from fitreport.sharing.groups import Hidden
from fitreport.stages.declarations import EXPORT, FINDINGS, SHAPE
from fitreport.stages.job import run_stages
from fitreport.stages.store import Memory

NAMES = ["low", "mid", "high"]
SCORES = {"scores": dict(zip(NAMES, "abc", strict=True))}
COSTS = {"matrix": {"low": {"mid": 1, "high": 2}, "mid": {"low": 3, "high": 1}, "high": {"low": 40, "mid": 3}}}
YES_OR_NO = re.compile(r".{0,40}(\bevents?\b|threshold|\bflag(s|ged)\b).{0,40}", re.IGNORECASE)


def rows(n=400):
    random = np.random.default_rng(1)
    x = random.normal(size=n)
    p = softmax(np.outer(x, [-1.5, 0, 1.5]), axis=1)
    y, label = (p.cumsum(axis=1) < random.random((n, 1))).sum(axis=1), np.array(NAMES)
    frame = pd.DataFrame(p, columns=[*"abc"]).assign(x=x, y=label[y], label=label[p.argmax(axis=1)])
    return frame.assign(g=random.choice(["east", "west"], n))


def settings(models, ordered=False, **more):
    data = {"path": "rows.csv", "outcome": "y", "classes": NAMES, "ordered": ordered}
    return {"data": data, "models": models, "bootstrap": {"replicates": 40}, **more}


@pytest.fixture(scope="module")
def several(analyse):
    models = {"fit": {"formula": "x"}, "given": SCORES, "labels": {"predicted": "label"}}
    checks = [{"measure": "sensitivity", "class": "high", "at_least": 0.9}]
    frame = rows().assign(x=lambda each: each.x.mask(each.index < 40))
    return view_of(*analyse(settings(models, subgroups=["g"], costs=COSTS, checks=checks), frame))


@pytest.fixture(scope="module")
def labels(analyse):
    return view_of(*analyse(settings({"m": {"predicted": "label"}}, subgroups=["g"], profile="fraud"), rows()))


@pytest.fixture(scope="module")
def awaited(analyse):
    return view_of(*analyse(settings({"m": SCORES}), rows().assign(y="")))


@pytest.mark.parametrize("run", ["several", "labels", "awaited"])
def test_nothing_speaks_of_events_or_a_threshold_and_every_panel_has_a_painter(request, run):
    view = request.getfixturevalue(run)
    text = " ".join([words(render(view.findings, view.config)), *terminal.lines(view.findings, view.config)])
    assert [each[0] for each in YES_OR_NO.finditer(text)] == []
    figures = (each for section in topics.build(view, MANIFEST) for each in section.blocks if isinstance(each, Figure))
    assert {panel.key for figure in figures for panel in figure.panels} == set(svg.paintings(view))


def test_the_matrix_has_predictions_in_rows_and_the_commonest_mistake_is_named(labels):
    counted = pd.crosstab(rows().label, rows().y).reindex(NAMES, fill_value=0)[NAMES]
    with svg.style():
        cells = {each.get_position(): each.get_text() for each in svg.paintings(labels)["summary-matrix"]().texts}
    assert [[int(cells[x, y] or 0) for x in range(3)] for y in range(3)] == counted.to_numpy().tolist()
    predicted, actual = counted.where(~np.eye(3, dtype=bool)).stack().idxmax()
    said = f"taking “{actual}” for “{predicted}” ({counted.loc[predicted, actual]} cases"
    assert said in answer.worst_mistakes(labels, 1)


def test_a_check_on_one_class_names_it(several):
    assert "Sensitivity of “high”" in words(render(several.findings, several.config))


def test_an_export_holds_no_class_of_few_cases_in_a_group_and_no_score_as_a_threshold(prepare):
    frame = rows()
    frame.loc[frame.index[frame.y == "high"][2:], "g"] = "west"
    frame.loc[frame.index[frame.y == "high"][:2], "g"] = "east"
    analysis, out = prepare(settings({"m": SCORES}, ordered=True, subgroups=["g"]), frame)
    store = Memory(dict(make_plan(analysis, out, 1)))
    stages = store.read(SHAPE).stages
    run_stages(store, stages[: stages.index("sharing") + 1])
    export = store.read(EXPORT)

    def measures(findings):
        return list(csv.DictReader(io.StringIO(csv_tables.files(findings)["measures.csv"])))

    whole, shared = measures(store.read(FINDINGS)), measures(export.findings)
    assert ("g=east", "high") in {(row["group"], row["class"]) for row in whole}
    assert not [row for row in shared if row["group"] and row["class"] == "high"]
    assert not re.search(r'"group": "g=east"[^}]*"class_name": "high"', export.records["summary.json"])
    [top] = (row for row in shared if (row["measure"], row["class"]) == ("threshold", "high or worse"))
    assert not np.isclose(
        frame.c.to_numpy()[:, None], [float(top[k]) for k in ("estimate", "lower", "upper")], 0, 1e-11
    ).any()
    page = words(render(export.findings, analysis.portable))
    assert "Cuts between grades" in page and top["estimate"] in page


@pytest.mark.parametrize("seed", range(20))
def test_no_total_of_a_group_or_class_gives_away_a_few_hidden_cases(seed):
    counts = np.random.default_rng(seed).poisson([[30, 8, 4, 40]] * 5)
    own = [
        Estimate(group=f"g={i}", class_name=str(k), measure="events", estimate=n)
        for (i, k), n in np.ndenumerate(counts)
    ]
    hidden = Hidden(set(), set()).with_cells(own, against_subtraction=True)
    is_hidden = np.reshape([hidden(row.group, row.basis, row.class_name) for row in own], counts.shape)
    assert is_hidden[counts < 5].all() and not is_hidden.all()
    unseen = np.r_[(counts * is_hidden).sum(axis=0), (counts * is_hidden).sum(axis=1)]
    assert not ((unseen > 0) & (unseen < 5)).any()


def test_page_one_says_that_the_costs_came_with_the_frozen_model(analyse, approve):
    folder = approve(settings({"m": SCORES}, ordered=True, costs=COSTS), rows())
    later = settings({"m": {"frozen": f"{folder}/models/m.json"}}, ordered=True)
    assert "The costs are those that were frozen with the model." in words(render(*analyse(later, rows())))


def test_a_misfit_that_no_term_mends_is_one_step_and_no_step_says_to_recalibrate(analyse):
    frame = rows(3000)
    frame[[*"abc"]] = softmax(np.outer(frame.x**3, [-1.5, 0, 1.5]), axis=1)
    view = view_of(*analyse(settings({"m": SCORES | {"columns": ["g"]}}), frame))
    page = words(render(view.findings, view.config))
    assert view.verdicts.fit.verdict == view.verdicts.calibration.verdict == "fail"
    assert page.count("does not fit: it has a wrong shape") == 1 and "Recalibrate" not in page


def test_grades_given_as_labels_show_the_verdict_of_each_cut(analyse):
    page = words(render(*analyse(settings({"m": {"predicted": "label"}}, ordered=True), rows())))
    assert re.search(r"high or worse 151 \S+ \S+ to \S+ ✓ Yes", page)

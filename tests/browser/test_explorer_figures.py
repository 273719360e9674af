"""What the explorer shows, against the CSV tables and against counts taken straight from the rows."""

import operator
import re
from itertools import pairwise

import numpy as np
import pytest

from browser.reports import AWKWARD_CURRENCY, AWKWARD_NAME, FRAME, each_model, every_stop, number, shown, type_costs

pytestmark = pytest.mark.xdist_group("browser")

SIDES = {"above": operator.gt, "at or above": operator.ge, "below": operator.lt, "at or below": operator.le}


def assert_matches(report, stop, table, may_lack_interval=False):
    numbers, rows = report.view.numbers, {row.measure: row for row in table.itertuples()}
    for name, text in (stop["cells"] | stop["values"]).items():
        if name == "expected_cost" and not report.view.config.costs:
            continue
        row = rows[name]
        assert text == numbers.estimate(row), (stop["name"], name)
        if name in stop["intervals"]:
            is_empty = may_lack_interval and row.upper - row.lower < 1e-9
            assert stop["intervals"][name] == ("" if is_empty else numbers.interval(row)), (stop["name"], name)
            assert stop["notes"][name], "each figure says what its interval is, or why it has none"


def flags_by_rule(stop, scores):
    if stop["name"].startswith("flag "):
        return np.full(len(scores), stop["name"] == "flag all")
    side = re.search(r" is ((at or )?(above|below)) ", stop["rule"])[1]
    return SIDES[side](scores, number(stop["name"])).to_numpy()


@pytest.mark.parametrize("kind", ["fitted", "several", "weighted", "holdout", "bare"])
def test_every_stop_shows_its_row_of_measures_csv_or_sweep_csv(report, visit, kind):
    run = report(kind)
    page = visit(run)
    for model in each_model(page, run):
        measures, sweep = (
            table[(table.model == model.name) & (table.basis == model.basis)] for table in (run.measures, run.sweep)
        )
        page.click("button[value=chosen]")
        assert "chosen" in shown(page)["current"]
        stops, points = every_stop(page), set(measures.point.dropna())
        assert {rule for stop in stops for rule in stop["current"]} >= points
        assert {number(stop["name"]) for stop in stops[1:-1]} >= set(sweep.threshold)
        for stop in stops:
            for point in points.intersection(stop["current"]):
                table = measures[measures.point == point]
                assert_matches(run, stop, table)
                threshold = table.set_index("measure").estimate["threshold"]
                assert stop["name"].startswith("flag ") if np.isnan(threshold) else number(stop["name"]) == threshold
                for row in table[table.measure.isin(stop["notes"]) & table.lower.notna()].itertuples():
                    assert row.method in stop["notes"][row.measure]
            if points.intersection(stop["current"]) or stop["name"].startswith("flag "):
                continue
            # Those chosen from the scores are in no table, and the next test counts them from the rows.
            if len(own := sweep[sweep.threshold == number(stop["name"])]):
                assert_matches(run, stop, own, may_lack_interval=True)


@pytest.mark.parametrize("kind", ["several", "weighted", "holdout"])
def test_the_rule_as_worded_gives_the_counts_and_typed_costs_when_applied_to_the_rows(report, visit, kind):
    run = report(kind)
    page, config = visit(run), run.view.config
    frame = FRAME[FRAME.held] if config.data.holdout else FRAME
    # Sampling weights are scaled to the size of the sample.
    weight = frame.w.to_numpy() / frame.w.mean() if config.data.weights else np.ones(len(frame))
    event = frame.y.to_numpy() == 1
    prevalence = config.costs.prevalence or np.average(event, weights=weight)
    type_costs(page, "3", "71.3")
    for model in (model for model in each_model(page, run) if model.description.column):
        costs = {}
        for stop in every_stop(page):
            flag = flags_by_rule(stop, frame[model.summary.source])
            cells = {"tp": flag & event, "fn": ~flag & event, "fp": flag & ~event, "tn": ~flag & ~event}
            counts = {name: weight[cell].sum() for name, cell in cells.items()}
            assert {name: number(text) for name, text in stop["cells"].items()} == pytest.approx(counts, abs=0.0501)
            fpr, fnr = counts["fp"] / weight[~event].sum(), counts["fn"] / weight[event].sum()
            costs[stop["name"]] = 3 * fpr * (1 - prevalence) + 71.3 * fnr * prevalence
            assert stop["values"]["expected_cost"] == run.view.numbers.money(round(costs[stop["name"]], 11))
            assert stop["intervals"]["expected_cost"] == ""
        page.click("button[value=cheapest]")
        cheapest = shown(page)["name"]
        assert costs[cheapest] == pytest.approx(min(costs.values()))
        assert f"at the typed costs: {cheapest}" in page.inner_text("#explorer-cost-message")


def test_costs_by_row_stand_until_both_costs_are_typed(report, visit):
    page = visit(report("weighted"))
    stated, (first, *_, last) = shown(page), every_stop(page)
    total, event = FRAME.w.sum(), FRAME.y == 1
    assert number(first["values"]["expected_cost"]) == pytest.approx(40 * FRAME.w[~event].sum() / total, abs=0.005)
    missed = (FRAME.w * FRAME.amount)[event].sum() / total
    assert number(last["values"]["expected_cost"]) == pytest.approx(missed, abs=0.005)
    page.click("button[value=chosen]")
    assert type_costs(page, "40", "")["values"]["expected_cost"] == "—"
    assert type_costs(page, "", "") == stated


def test_typed_costs_are_printed_as_the_report_prints_money(report, visit):
    run = report("fitted")
    page = visit(run)
    page.click("button[value=flag_none]")
    # Flagging none misses the 40% that are events. 2.5125 makes 1.005, whose nearest double would round down.
    for miss in (0, 2.5125, 0.0003, 0.24999, 2499.99, 2500, 3e9, 1e-9):
        assert type_costs(page, "1", str(miss))["values"]["expected_cost"] == run.view.numbers.money(0.4 * miss)


def test_with_no_costs_in_the_config_each_error_costs_one(report, visit):
    page = visit(report("bare"))
    for stop in every_stop(page):
        errors = number(stop["cells"]["fp"]) + number(stop["cells"]["fn"])
        assert number(stop["values"]["expected_cost"]) == pytest.approx(errors / len(FRAME), abs=0.0006)


def test_the_basis_is_named_and_an_envelope_of_refits_is_not_called_an_interval(report, visit):
    page = visit(report("fitted"))
    assert re.match(r"Apparent figures\..*flatter.*summary gives corrected", page.inner_text("#explorer-basis"))
    assert shown(page)["heading"] == "95% interval"
    swept = next(stop for stop in every_stop(page)[30:] if not stop["current"])
    assert swept["heading"] == "95% envelope"
    assert "no interval for this figure" in swept["notes"]["accuracy"]
    basis = visit(report("holdout")).inner_text("#explorer-basis")
    assert basis.startswith("Holdout figures.")
    assert "40 held-out cases" in basis


def test_an_undefined_measure_has_a_reason_and_no_marker(report, visit):
    last = every_stop(visit(report("bare")))[-1]
    assert (last["name"], last["values"]["precision"]) == ("flag none", "undefined")
    assert last["notes"]["precision"] == "Undefined: no row is flagged."
    assert [place is None for place in last["markers"]] == [False, True, False, False, False]


def test_each_marker_stands_where_its_figures_put_it(report, visit):
    run = report("several")
    page = visit(run)
    page.select_option("#explorer-model", label="points")
    type_costs(page, "100", "900")
    stops = every_stop(page)[1:-1]
    tp, fn, fp, tn = (np.array([number(stop["cells"][name]) for stop in stops]) for name in ("tp", "fn", "fp", "tn"))
    threshold, recall, fpr = np.array([number(stop["name"]) for stop in stops]), tp / (tp + fn), fp / (fp + tn)
    cost = 100 * fpr * 0.95 + 900 * (1 - recall) * 0.05
    charts = [(fpr, recall), (recall, tp / (tp + fp)), (threshold, cost), (threshold, recall), (threshold, 1 - fpr)]
    for chart, (x, y) in enumerate(charts):
        across, down = np.array([stop["markers"][chart] for stop in stops]).T
        assert min(np.corrcoef(x, across)[0, 1], np.corrcoef(y, -down)[0, 1]) > 0.9999
    on_curves = """[...document.querySelectorAll("#explorer .marker")].map((dot) => {
      const line = dot.parentNode.querySelector(`.line.${dot.classList[1]}`);
      line.style.strokeDasharray = "none";
      return line.isPointInStroke(new DOMPoint(dot.cx.baseVal.value, dot.cy.baseVal.value));
    })"""
    page.click("button[value=youden]")
    assert page.evaluate(on_curves) == [True] * 5


def test_users_text_stays_text_and_the_profile_names_the_measures(report, visit):
    page = visit(report("several"))
    assert page.locator("#explorer-model option").first.text_content() == AWKWARD_NAME
    assert type_costs(page, "1", "2")["values"]["expected_cost"].endswith(f"\u00a0{AWKWARD_CURRENCY}")
    assert page.locator("#loose, #explorer i").count() == 0
    assert page.inner_text("[data-measure=sensitivity] th") == "Recall"
    assert page.get_by_label("Cost per false alert").input_value() == "1"


def test_with_bin_rows_no_step_singles_out_a_row_or_gives_its_score(report, visit):
    page = visit(report("binned"))
    stops = every_stop(page)
    assert sum(not stop["current"] for stop in stops) > 8
    for pair in pairwise(stops):
        first, second = (number(stop["cells"]["tp"]) + number(stop["cells"]["fp"]) for stop in pair)
        assert first == second or first - second >= 5 or all(stop["current"] for stop in pair)
    page.select_option("#explorer-model", label="raw")
    thresholds = [number(stop["name"]) for stop in every_stop(page)[1:-1]]
    assert thresholds
    assert not np.isclose(np.c_[thresholds], FRAME.x, rtol=1e-9).any()

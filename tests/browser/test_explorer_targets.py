"""Costs and targets that the sweep's hundred thresholds cannot answer, against a search of the rows."""

import pytest
from sklearn.metrics import roc_curve

from browser.reports import POINTS_SCORED, RARE, number, shown, type_costs, type_threshold

pytestmark = pytest.mark.xdist_group("browser")

FPR, TPR, _ = roc_curve(RARE.y, RARE.s, drop_intermediate=False)
TP, FP = (TPR * RARE.y.sum()).round(), (FPR * (~RARE.y).sum()).round()


def aim_at(page, measure, text):
    page.select_option("#explorer-aim", measure)
    page.fill("#explorer-target", text)
    page.press("#explorer-target", "Enter")
    return {name: number(cell) for name, cell in shown(page)["cells"].items()}


def test_the_cheapest_threshold_is_found_below_the_sweeps_first(report, visit):
    page = visit(report("rare"))
    type_costs(page, "1", "200")
    page.click("button[value=cheapest]")
    stop = shown(page)
    assert 0 < number(stop["name"]) < 0.01
    assert number(stop["cells"]["fp"]) + 200 * number(stop["cells"]["fn"]) == min(FP + 200 * (TP[-1] - TP))


def test_a_review_capacity_or_a_sensitivity_can_be_typed(report, visit):
    page = visit(report("rare"))
    cells = aim_at(page, "flag_rate", "5")
    assert cells["tp"] + cells["fp"] <= 30
    assert cells["tp"] == TP[TP + FP <= 30].max()
    assert aim_at(page, "sensitivity", "90%")["fp"] == FP[TPR >= 0.9].min()


def test_a_target_can_be_applied_again_once_the_slider_has_moved(report, visit):
    page = visit(report("rare"))
    aim_at(page, "sensitivity", "90%")
    met = shown(page)
    for again in (lambda: page.press("#explorer-target", "Enter"), lambda: page.click("#explorer-apply")):
        page.press("#explorer-slider", "End")
        assert shown(page)["name"] == "flag none"
        again()
        assert shown(page) == met


def test_only_a_target_that_cannot_be_used_is_shown_in_red(report, visit):
    page = visit(report("rare"))

    def is_red():
        colour = "node => getComputedStyle(node).color"
        return page.eval_on_selector("#explorer-message", colour) != page.eval_on_selector("#explorer-rule", colour)

    aim_at(page, "sensitivity", "many")
    assert is_red()
    aim_at(page, "sensitivity", "90%")
    assert "meets the target" in shown(page)["message"]
    assert not is_red()
    assert page.locator("#explorer [aria-invalid=true]").count() == 0


def test_round_cut_offs_of_a_points_score_can_be_chosen_in_a_report_that_hides_single_rows(report, visit):
    page = visit(report("scorecard"))
    for points in range(560, 740, 20):
        stop, flagged = type_threshold(page, str(points)), POINTS_SCORED.y[POINTS_SCORED.points < points]
        assert (stop["name"], stop["message"]) == (str(points), "")
        assert (number(stop["cells"]["tp"]), number(stop["cells"]["fp"])) == (flagged.sum(), (~flagged).sum())


def test_it_opens_on_the_better_model_and_keeps_the_threshold_on_switching(report, visit):
    page = visit(report("rare"))
    assert page.locator("#explorer-model option:checked").inner_text() == "m"
    type_threshold(page, "0.07")
    page.select_option("#explorer-model", index=0)
    assert number(shown(page)["name"]) == 0.07

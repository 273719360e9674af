import pytest

from browser.reports import shown, type_costs, type_threshold

pytestmark = pytest.mark.xdist_group("browser")


def test_a_typed_threshold_snaps_to_a_stored_one_and_says_so(report, visit):
    page = visit(report("fitted"))
    for text, name in ((" .3", "0.3"), ("4.25e-1", "0.425"), ("1", "1")):
        assert (stop := type_threshold(page, text))["name"] == name
        assert not stop["message"]
    stop = type_threshold(page, "0.127")
    assert stop["message"] == "No counts are stored for 0.127. This is the nearest stored threshold, 0.13."
    assert page.input_value("#explorer-typed") == "0.13"
    assert stop | {"message": ""} == type_threshold(page, "0.130")


def test_a_score_takes_negative_thresholds_and_those_beyond_its_range(report, visit):
    run = report("several")
    page = visit(run)
    page.select_option("#explorer-model", label="points")
    stored = run.sweep.threshold[run.sweep.model == "points"]
    for text in (f"{stored.min():.0f}", f"−{-stored.min():.0f}", "-1e300"):
        assert type_threshold(page, text)["name"] == f"−{-stored.min():.0f}"
    assert type_threshold(page, "1e300")["name"] == f"{stored.max():.0f}"


def test_a_bad_threshold_changes_no_figure(report, visit):
    page = visit(report("fitted"))
    before = shown(page)
    for text in ("", "abc", "0,3", "0.3x", "30%", "30", "-0.1", "0x0", "1e999", "0.2.1"):
        stop = type_threshold(page, text)
        assert stop["message"].endswith("The figures are still for 0.425."), text
        assert stop | {"message": ""} == before
    assert page.get_attribute("#explorer-typed", "aria-invalid") == "true"


def test_bad_costs_leave_no_cost_on_show(report, visit):
    page = visit(report("fitted"))
    before = shown(page)
    for costs in (("", "1"), ("-1", "1"), ("1,000", "1"), ("$5", "1"), ("0", "0"), ("1", "1e308"), ("1", "Infinity")):
        stop = type_costs(page, *costs)
        assert (stop["values"]["expected_cost"], stop["intervals"]["expected_cost"]) == ("—", ""), costs
        assert stop["markers"][2] is None
        assert page.is_disabled("button[value=cheapest]")
        assert page.is_visible("#explorer-cost-message.fault")
    page.click("#explorer-reset")
    assert shown(page) == before


def test_the_keyboard_alone_works_every_control_and_shows_its_focus(report, visit):
    page = visit(report("holdout"))
    keyboard = page.keyboard

    def tab_to(selector):
        for _ in range(60):
            keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                outline = page.evaluate("getComputedStyle(document.activeElement).outline")
                assert "solid" in outline and "3px" in outline
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("nav a[href='#threshold']")
    keyboard.press("Enter")
    tab_to("#explorer-model")
    keyboard.press("ArrowDown")
    assert "“points” is below" in shown(page)["rule"]
    tab_to("#explorer-miss")
    keyboard.type("0")
    tab_to("button[value=flag_all]")
    keyboard.press("Enter")
    assert shown(page)["name"] == "flag all"
    tab_to("button[value=cheapest]")
    keyboard.press("Space")
    assert shown(page)["values"]["expected_cost"] == "$0.00"
    tab_to("#explorer-typed")
    keyboard.type("10")
    tab_to("#explorer-slider")
    typed = shown(page)["name"]
    assert typed == "10"
    keyboard.press("ArrowRight")
    assert float(shown(page)["name"]) > 10
    keyboard.press("Home")
    assert page.get_attribute("#explorer-slider", "aria-valuetext").startswith("flag none. True positives 0,")

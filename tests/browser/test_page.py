"""The whole page: its contents list, on a phone, in print, without scripts, and its contrast."""

from io import BytesIO

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from browser.reports import BROKEN_WORDS, CONTRASTS, HIDDEN_FOCUS, OUT_OF_SIGHT, UNFOLD, type_costs, type_threshold

pytestmark = pytest.mark.xdist_group("browser")


def test_on_a_wide_screen_the_contents_stay_beside_the_text_and_mark_the_section(report, visit):
    page = visit(report("fitted"), width=1100)
    for key in ("calibration", "provenance", "data"):
        page.click(f"nav a[href='#{key}']")
        expect(page.locator("nav [aria-current=location]")).to_have_attribute("href", f"#{key}")
        expect(page.locator("nav")).to_be_in_viewport(ratio=1)
    nav, main = page.locator("nav").bounding_box(), page.locator("main").bounding_box()
    assert nav["x"] + nav["width"] <= main["x"]
    assert not page.is_visible(".to-contents")


def test_on_a_phone_the_contents_are_one_tap_away_even_without_scripts(report, visit):
    page = visit(report("fitted"), width=360, scripts=False)
    page.click("nav a[href='#glossary']")
    expect(page.locator("nav")).not_to_be_in_viewport()
    expect(page.locator(".to-contents")).to_be_in_viewport(ratio=1)
    page.click(".to-contents")
    expect(page.locator("nav")).to_be_in_viewport(ratio=1)


def test_without_scripts_the_explorer_is_hidden_and_nothing_else_is(report, visit):
    plain, scripted = visit(report("fitted"), scripts=False), visit(report("fitted"))
    assert not plain.is_visible("#explorer")
    rest = scripted.inner_text("main").replace(scripted.inner_text("#explorer"), "")
    assert plain.inner_text("main").split() == rest.split()


@pytest.mark.parametrize("kind", ["fitted", "several"])
def test_the_page_never_scrolls_sideways(report, visit, kind):
    page = visit(report(kind))
    type_costs(page, "1e15", "1e15")
    for width in (320, 360, 700, 1100):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0
        assert page.eval_on_selector("#explorer", "box => box.scrollWidth - box.clientWidth") == 0


def test_the_contents_mark_the_section_that_is_scrolled_to(report, visit):
    page = visit(report("fitted"))
    for key in ("threshold", "data", "calibration"):
        page.eval_on_selector(f"#{key}", "section => scrollBy(0, section.getBoundingClientRect().top + 150)")
        expect(page.locator("nav [aria-current=location]")).to_have_attribute("href", f"#{key}")


@pytest.mark.parametrize("kind", ["fitted", "several", "classes", "cox", "pending"])
def test_on_a_phone_every_cell_of_every_table_is_in_sight_and_no_word_is_broken(report, visit, kind):
    page = visit(report(kind), width=375, scripts=False)
    page.evaluate(UNFOLD)
    assert page.locator(".listed").count()
    assert page.evaluate(OUT_OF_SIGHT) == []
    assert page.evaluate(BROKEN_WORDS) == []
    labels = page.eval_on_selector_all(
        "#summary .table >> nth=0 >> tbody tr >> nth=0 >> td",
        "cells => cells.map((cell) => getComputedStyle(cell, '::before').content)",
    )
    assert labels[:2] == ['"Verdict"', '"Evidence"']


def test_a_long_verdict_widens_its_column_and_is_not_broken(report, visit):
    page = visit(report("classes"), width=700, scripts=False)
    page.eval_on_selector("#summary td b", "verdict => (verdict.textContent = '✓\u00a0No\u00a0fault\u00a0seen')")
    assert page.evaluate(BROKEN_WORDS) == []


@pytest.mark.parametrize("width", [375, 700])
def test_whatever_has_the_focus_is_in_sight(report, visit, width):
    page = visit(report("holdout"), width=width)
    page.evaluate(UNFOLD)
    page.keyboard.press("Tab")
    assert page.evaluate(HIDDEN_FOCUS) == []


def test_the_first_links_skip_to_the_report_and_to_its_contents_even_without_scripts(report, visit):
    page = visit(report("classes"), width=375, scripts=False)
    for presses, place in ((1, "#summary"), (2, "nav")):
        page.goto(report("classes").path.as_uri())
        for key in (*["Tab"] * presses, "Enter", "Tab"):
            page.keyboard.press(key)
        expect(page.locator(f"{place} :focus")).to_be_in_viewport()


def test_a_folded_part_opens_by_keyboard_without_scripts(report, visit):
    fold = visit(report("fitted"), scripts=False).locator("details:has(.table)").first
    assert not fold.locator(".table").first.is_visible()
    fold.locator("summary").press("Enter")
    assert fold.locator(".table").first.is_visible()


def test_a_link_into_a_folded_part_unfolds_it_and_the_browsers_print_has_only_what_is_unfolded(report, visit):
    page = visit(report("fitted"))
    page.goto(f"{report('fitted').path.as_uri()}#table-S1")
    expect(page.locator("#table-S1")).to_be_in_viewport()
    page.emulate_media(media="print")
    assert page.is_visible("#table-S1")
    assert page.locator("summary:visible").count() == 1 < page.locator("summary").count()


def test_a_table_that_scrolls_keeps_its_row_names_in_sight(report, visit):
    page = visit(report("several"), width=641, scripts=False)
    page.evaluate(UNFOLD)
    offsets = page.eval_on_selector_all(
        ".table .scroll",
        """boxes => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => {
          box.scrollLeft = box.scrollWidth;
          return box.querySelector("th[scope=row]").getBoundingClientRect().left - box.getBoundingClientRect().left;
        })""",
    )
    assert len(offsets) > 3
    assert max(map(abs, offsets)) < 1


def test_every_link_within_the_page_has_its_target_and_captions_and_terms_are_links(report, visit):
    page = visit(report("fitted"), scripts=False)
    targets = set(page.eval_on_selector_all("a[href^='#']", "links => links.map((link) => link.hash.slice(1))"))
    assert {"table-3", "figure-2", "term-auc"} <= targets
    assert targets <= set(page.eval_on_selector_all("[id]", "all => all.map((each) => each.id)"))
    assert all(term in page.inner_text("#glossary") for term in ("Optimism", "Corrected", "Apparent", "Envelope"))


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize(("kind", "width"), [("fitted", 1280), ("several", 360)])
def test_text_and_charts_have_the_contrast_of_wcag_aa(report, visit, kind, width, theme):
    page = visit(report(kind), width=width, theme=theme)
    type_costs(page, "1", "x" if kind == "several" else "2")
    type_threshold(page, "x")
    ratios = page.evaluate(CONTRASTS)
    assert len(ratios["text"]) > 500
    assert min(ratios["text"])[0] >= 4.5, min(ratios["text"])
    assert min(ratios["shapes"])[0] >= 3, min(ratios["shapes"])


def test_the_browsers_own_print_has_the_contents_once_and_no_explorer(report, visit):
    page = visit(report("bare"))
    text = " ".join(sheet.extract_text() for sheet in PdfReader(BytesIO(page.pdf(prefer_css_page_size=True))).pages)
    assert text.count("Contents") == 1
    assert "Which threshold?" in text
    assert "explorer" not in text
    assert "Skip to" not in text


@pytest.mark.parametrize("kind", ["fitted", "classes", "cox", "pending"])
def test_the_scorecard_has_no_empty_cell(report, visit, kind):
    cells = visit(report(kind), scripts=False).locator("#summary table").first.locator("td").all_inner_texts()
    assert any("examined" in cell for cell in cells)
    assert all(cell.strip() for cell in cells)


def test_a_batch_with_no_outcomes_has_a_glossary_that_its_measures_link_to(report, visit):
    page = visit(report("pending"), scripts=False)
    page.click("th a[href='#term-flag_rate']")
    expect(page.locator("#glossary #term-flag_rate")).to_be_in_viewport()

"""Long names and large numbers on the printed page."""

import pytest
from report.pages import drawn, rows, settings, words
from weasyprint import HTML
from weasyprint.formatting_structure import boxes

from fitreport.report import lettering, table_layout
from fitreport.report.blocks import Cell, Column, Table
from fitreport.report.topics.classification import section as classification_section
from fitreport.report.view import View

SPACED = "the average monthly balance of all current and savings accounts in the twelve months before the loan "
SOLID = SPACED.replace(" ", "_")
CHINESE = "申请人在提交贷款申请之前十二个月内所有账户的平均月末余额" * 4
TOLERANCE = 1
"""Pixels."""


@pytest.fixture(scope="module")
def hard_report(analyse):
    frame = rows(240)
    frame[CHINESE] = 1e9 + 1234.56789 * frame.x
    frame[SOLID] = [name + str(number) for number in range(2) for name in (SPACED, SOLID, CHINESE)] * 40
    config = settings(
        {SOLID: {"formula": f"x + {SOLID}"}, CHINESE: {"score": CHINESE, "threshold": 1000000123.4567891}},
        replicates=20,
        title=(SOLID * 2)[:200],
        subgroups=[SOLID],
        costs={"false_positive": 2.5e9, "false_negative": 4.8e10, "currency": "Indonesian rupiah"},
        checks=[{"measure": "auc", "at_least": 0.5}],
        report={"sections": ["data", "model", "threshold", "costs", "comparison", "subgroups", "reference"]},
    )
    return drawn(*analyse(config, frame))


def strays(markup):
    """Each piece of text, table or image that leaves its cell, its page's text area or its place in the margin."""

    def within(box, frame):
        if isinstance(box, boxes.TextBox | boxes.TableBox | boxes.ReplacedBox):
            left, right = frame.border_box_x() - TOLERANCE, frame.border_box_x() + frame.border_width() + TOLERANCE
            is_too_low = box.position_y + box.height > frame.border_box_y() + frame.border_height() + TOLERANCE
            if box.border_box_x() < left or box.border_box_x() + box.border_width() > right or is_too_low:
                yield getattr(box, "text", box.element_tag)
        for child in getattr(box, "children", ()):
            yield from within(child, box if isinstance(box, boxes.TableCellBox | boxes.MarginBox) else frame)

    return [
        stray
        for sheet in HTML(string=markup).render().pages
        for stray in within(sheet._page_box, frame=sheet._page_box)
    ]


def test_nothing_leaves_its_cell_or_the_page(hard_report):
    assert strays(hard_report) == []


@pytest.mark.parametrize(
    "body",
    [
        f"<p>{SOLID * 2}</p>",
        f"<table style='table-layout: fixed; width: 100%'><tr><td>{SOLID[:60]}<td><td></table>",
        "<p style='font-size: 1200px'>I</p>",
    ],
)
def test_that_check_sees_text_beyond_the_margin_a_cell_and_the_foot(body):
    assert strays(body)


def test_a_currencys_name_stands_under_a_table_and_not_in_its_cells(hard_report):
    first = hard_report.index("Headline measures")
    cells, _, rest = hard_report[first:].partition("</table>")
    assert "rupiah" not in cells
    assert "Costs are in Indonesian rupiah." in words(rest.partition("</p>")[0])


def table(names, figure="0.512", interval="0.498 to 0.533", columns=5):
    heads = (Column("Model", "name"), *[Column("AUC", "stacked")] * columns)
    return Table("", heads, tuple((Cell(name), *[Cell(figure, interval)] * columns) for name in names))


def test_an_ordinary_table_keeps_its_size_and_its_lines():
    layout = table_layout.plan(table(["small", "full"]))
    assert (layout.size, layout.folded, layout.banners, layout.is_short) == (100, set(), set(), True)


def test_only_a_long_name_takes_a_line_of_its_own():
    assert table_layout.plan(table(["small", SPACED * 2, "No model"])).banners == {1}


def test_wide_intervals_fold_before_the_names_are_squeezed():
    layout = table_layout.plan(table(["gradient boosting"], "48,000,000", "41,000,000,000 to 55,000,000,000"))
    assert layout.folded == {1, 2, 3, 4, 5}
    assert layout.shares[0] / 100 * table_layout.PAGE > lettering.width("gradient boosting")


def test_a_long_table_leaves_at_least_four_rows_on_either_page():
    layout = table_layout.plan(table(map(str, range(12))))
    assert not layout.is_short
    assert set(range(11)) - layout.held == {3, 4, 5, 6, 7}


def test_the_rules_of_many_models_are_spelt_out_only_in_a_detail(analyse):
    models = {f"m{cut}": {"score": "s", "threshold": cut / 10} for cut in range(3, 8)}
    finding, _, rules, *_ = classification_section.build(View(*analyse(settings(models, replicates=0), rows()))).blocks
    assert "is above 0.7" not in finding.text
    assert "is above 0.7" in rules.block.text

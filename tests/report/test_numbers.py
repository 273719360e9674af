from math import inf, nan

import pytest

from fitreport import numbers
from fitreport.estimates import Estimate
from fitreport.report.blocks import Cell
from fitreport.report.formatter import Formatter
from fitreport.report.tables import DIGIT_SPACE, POINT_SPACE, align_decimals
from fitreport.report.topics.model.coefficients import odds_ratios


@pytest.mark.parametrize(("cases", "text"), [(100, "0.75"), (5000, "0.752"), (1e6, "0.7516")])
def test_a_larger_sample_earns_more_digits(cases, text):
    assert Formatter.for_sample(cases).value("auc", 0.75158) == text


def test_a_value_near_a_limit_is_never_rounded_onto_it():
    formatter = Formatter(2)
    assert formatter.value("auc", 0.9984) == "0.9984"
    assert formatter.value("fpr", 0.00021) == "0.00021"
    assert formatter.percent(0.9984) == "99.84%"
    assert formatter.percent(1.0) == "100%"


def test_a_half_is_rounded_up_as_by_hand():
    assert (Formatter(3).share(273 / 400), Formatter(3).percent(273 / 400)) == ("0.683", "68.3%")


def test_undefined_is_not_zero_and_infinity_is_not_undefined():
    assert Formatter().value("precision", nan) == "undefined"
    assert Formatter().value("log_loss", inf) == "∞"


def test_a_negative_number_has_a_minus_sign_unless_it_rounds_to_zero():
    assert Formatter(2).value("mcc", -0.25) == "−0.25"
    assert Formatter(2).value("mcc", -1e-17) == "0.00"


@pytest.mark.parametrize(
    ("currency", "value", "text"),
    [("$", 6.5, "$6.50"), ("", 0.01234, "0.0123"), ("EUR", 12345.6, "12,346\u00a0EUR"), ("£", -2, "−£2.00")],
)
def test_a_currency_sign_leads_and_a_currency_word_follows(currency, value, text):
    assert Formatter(currency=currency).money(value) == text


def test_a_threshold_keeps_every_digit():
    assert [numbers.exact(value) for value in (0.44, 4.0, 0.1234567891)] == ["0.44", "4", "0.1234567891"]


@pytest.mark.parametrize("ends", [(0.43561, 0.44349), (4, 5), (-2.00004, -2.00001), (1e9 + 0.25, 1e9 + 0.5)])
def test_a_printed_range_of_thresholds_lies_within_the_true_one(ends):
    lower, upper = (float(text.replace("−", "-")) for text in numbers.inside(*ends))
    assert ends[0] <= lower < upper <= ends[1]


def test_an_estimate_with_no_interval_gets_no_brackets():
    assert Formatter(2).with_interval(Estimate(measure="auc", estimate=1.0)) == "1.00"
    row = Estimate(measure="accuracy", estimate=0.71, lower=0.615, upper=0.79)
    assert Formatter(2).with_interval(row, percent=True) == "71% (62% to 79%)"


def test_a_small_p_value_is_not_printed_as_zero():
    assert numbers.p_statement(1e-9).split() == ["p", "<", "0.001"]


def test_an_odds_ratio_close_to_one_can_be_told_from_one():
    assert odds_ratios(2e-5, 1e-5, 3e-5) == ["1.000020", "1.000010", "1.000030"]
    assert odds_ratios(0.693147, 0.1, 1000) == ["2.00", "1.11", "∞"]


def test_decimal_points_line_up():
    cells = align_decimals([Cell("0.125"), Cell("−12.5"), Cell("1,200"), Cell("undefined")])
    padded = ["0.125", "−12.5" + DIGIT_SPACE * 2, "1,200" + POINT_SPACE + DIGIT_SPACE * 3, "undefined"]
    assert [cell.text for cell in cells] == padded

"""The coin example, against the textbook's printed figures and R. The data is a reconstruction that gives them."""

import html

import pytest
from samples import row

from fitreport.resources import CONFIGS
from fitreport.stages import declarations as declared


@pytest.fixture(scope="module")
def folder(workflow):
    return workflow(CONFIGS / "config.yaml", last="html")[0]


@pytest.fixture(scope="module")
def coin(folder):
    return folder.load(declared.FINDINGS)


@pytest.mark.parametrize(
    ("point", "figures"),
    [
        (
            "chosen",
            {"tp": 22, "fp": 12, "fn": 17, "tn": 49, "accuracy": 0.71, "relative_accuracy": 1.1639, "pre": 0.2564},
        ),
        ("chosen", {"sensitivity": 0.5641, "fpr": 0.1967, "fnr": 0.4359, "specificity": 0.8033}),
        ("max_accuracy", {"threshold": 0.44, "accuracy": 0.74, "tp": 27, "fp": 14, "fn": 12, "tn": 47}),
        ("", {"null_accuracy": 0.61, "auc": 0.7516}),
    ],
)
def test_the_printed_figures(coin, point, figures):
    assert {name: row(coin, name, point).estimate for name in figures} == pytest.approx(figures, abs=5e-5)


def test_the_figures_that_r_gives(coin):
    overall = {"auc_se": 0.0498589315293, "aicc": 118.606645761, "bic": 123.693274793, "r2_nagelkerke": 0.237618694879}
    chosen = {"d_prime": 1.0147698404, "criterion": 0.346005877465, "expected_cost": 7.7, "rate_cost": 14.1950399327}
    assert {name: row(coin, name).estimate for name in overall} == pytest.approx(overall)
    assert {name: row(coin, name, "chosen").estimate for name in chosen} == pytest.approx(chosen)
    slope = coin.models[0].summary.coefficients[1]
    assert (slope.estimate, slope.std_error) == pytest.approx((0.0344917893227, 0.00868404559746))


def test_the_envelope_matches_10000_refits_in_r(coin):
    on_resample, on_original = (sweep.series["accuracy"] for sweep in coin.models[0].sweeps)
    assert on_resample.lower[[29, 49, 69]] == pytest.approx([0.53, 0.62, 0.56], abs=0.011)
    assert on_resample.upper[[29, 49, 69]] == pytest.approx([0.75, 0.81, 0.76], abs=0.011)
    assert on_original.upper[49] <= 0.74


def test_the_alternatives_cost_what_is_printed_and_break_even_at_five_sixths(coin):
    costs = [row(coin, "rate_cost", basis="stated", model=name).estimate for name in ("Model 1", "Model 2")]
    assert costs == pytest.approx([6.5, 8.5])
    [crossing] = [b for b in coin.costs.break_evens if (b.cheaper_below, b.cheaper_above) == ("Model 1", "Model 2")]
    assert crossing.prevalence == pytest.approx(5 / 6)


def test_the_report_shows_the_figures_and_both_plots(folder):
    text = html.unescape(folder.read("report/report.html").decode())
    assert [
        s for s in ("0.71", "0.61", "1.16", "0.26", "0.74", "0.44", "0.75", "$6.50", "$8.50", "0.83") if s not in text
    ] == []
    figures = folder.figures()
    [roc] = [svg for key, svg in figures.items() if key.startswith("roc")]
    assert all(label in roc.lower() for label in ("0.44", "auc", "youden", "closest"))
    assert any("0.44" in svg and "0.61" in svg for key, svg in figures.items() if key.startswith("sweep"))

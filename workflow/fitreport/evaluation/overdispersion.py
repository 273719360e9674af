"""Where counts vary more than binomial ones, the tests that decide a verdict are put on the quasi-binomial scale."""

from dataclasses import replace

from scipy.special import chdtri, fdtrc

from fitreport.evaluation.comparison import Comparison
from fitreport.evaluation.findings import ModelFindings
from fitreport.evaluation.lack_of_fit.records import FitTest
from fitreport.models.summary import Test

QUASI = "quasi-binomial F test"


def rescaled(model: ModelFindings) -> ModelFindings:
    test, spread = model.summary.against_chance, model.lack_of_fit and model.lack_of_fit.overdispersion
    if not (test and spread) or model.summary.is_chosen:
        return model
    found = Test(QUASI, test.statistic / test.df / spread.statistic, test.df, _p_value(test.statistic, test.df, spread))
    return replace(
        model, summary=replace(model.summary, against_chance=max(found, test, key=lambda each: each.p_value))
    )


def rescaled_pair(pair: Comparison, models: list[ModelFindings]) -> Comparison:
    """Rescales a pair's test by the lesser of their dispersions: the greater may include what that model misses."""
    both = [model for model in models if model.summary.name in (pair.model, pair.against)]
    spreads = [spread for model in both if model.lack_of_fit and (spread := model.lack_of_fit.overdispersion)]
    if len(spreads) < 2 or not (pair.winner or pair.may_be_overfitted):
        return pair
    df, statistic = 1, float(chdtri(1, pair.deciding.p_value))
    if pair.deciding.measure == "deviance":
        df, statistic = abs(both[0].summary.parameters - both[1].summary.parameters), abs(pair.deciding.difference)
    p_value = _p_value(statistic, df, min(spreads, key=lambda each: each.statistic))
    pair = replace(pair, deciding=replace(pair.deciding, p_value=p_value, method=QUASI))
    return pair if p_value < 1 - both[0].discrimination.level else replace(pair, winner="", may_be_overfitted=False)


def _p_value(chi_square: float, df: float, spread: FitTest) -> float:
    return float(fdtrc(df, spread.df, chi_square / df / spread.statistic))

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from samples import config, simulated
from scipy.special import logit

import fitreport
from fitreport.evaluation.effects import terms

DATA = simulated(400)


def glm(formula, link=None):
    return smf.glm(f"y ~ {formula}", DATA, family=sm.families.Binomial(link)).fit()


def test_a_term_is_tested_beside_all_but_the_interactions_that_hold_it():
    found = fitreport.tables(config("a * g + poly(b, 2)"), DATA)["terms"].set_index("term")
    bend = "b + I(b**2)"
    pairs = {
        "a": (f"g + {bend}", f"a + g + {bend}", 1),
        "g": (f"a + {bend}", f"a + g + {bend}", 2),
        "poly(b, 2)": ("a * g", f"a * g + {bend}", 2),
        "a:g": (f"a + g + {bend}", f"a * g + {bend}", 2),
    }
    assert list(found.index) == list(pairs)
    for term, (smaller, larger, df) in pairs.items():
        assert (found.statistic[term], found.df[term]) == pytest.approx(
            (glm(smaller).deviance - glm(larger).deviance, df)
        )


def test_beyond_the_budget_the_test_is_walds_and_says_so(monkeypatch):
    monkeypatch.setattr(terms, "MOST_WORK", 0)
    found = fitreport.tables(config("a + g"), DATA)["terms"].set_index("term")
    assert found.statistic["g"] == pytest.approx(glm("a + g").wald_test_terms(scalar=True).table.statistic["g"])
    assert set(found.method) == {"Wald test"}


def test_copies_within_clusters_add_no_evidence_for_a_term():
    copies = pd.concat([DATA.assign(id=range(400))] * 5)
    once = fitreport.tables(config("a + g"), DATA)["terms"]
    clustered = fitreport.tables(config("a + g", data={"cluster": "id"}), copies)["terms"]
    assert clustered.statistic[1] == pytest.approx(once.statistic[1], rel=0.1)
    assert list(clustered.df) == [1, 2]


def test_an_odds_ratio_runs_between_the_quartiles_with_the_others_at_their_usual_values():
    found = fitreport.tables(config("a * b + relevel(g, ref='w')"), DATA)["effects"]
    fit, (low, high), middle = glm("a * b + g"), DATA.a.quantile([0.25, 0.75]), DATA.b.median()
    expected = fit.t_test(np.array([0, 0, 0, 1, 0, middle]) * (high - low))
    assert list(found.loc[0, ["odds_ratio", "lower", "upper"]]) == pytest.approx(
        np.exp([expected.effect[0], *expected.conf_int()[0]]), rel=1e-6
    )
    assert found[2:][["column", "low", "high"]].to_numpy().tolist() == [["g", "w", "u"], ["g", "w", "v"]]
    assert found.odds_ratio[2] == pytest.approx(np.exp(-fit.params["g[T.w]"]))


def test_under_another_link_it_is_still_a_ratio_of_odds():
    [found] = fitreport.tables(config("a", link="probit"), DATA)["effects"].itertuples()
    ends = glm("a", sm.families.links.Probit()).predict(pd.DataFrame({"a": DATA.a.quantile([0.25, 0.75])}))
    assert found.odds_ratio == pytest.approx(np.exp(np.diff(logit(ends))[0]))
    assert "under this link" in found.note


def test_a_number_with_equal_quartiles_is_compared_with_the_rest_of_its_values():
    [found] = fitreport.tables(config("a"), DATA.assign(a=DATA.a.clip(1)))["effects"].itertuples()
    assert found.low == 1
    assert found.high == pytest.approx(DATA.a[DATA.a > 1].median(), abs=0.05)

from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from samples import config, row, simulated
from sklearn.metrics import roc_auc_score

from fitreport import InputError
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.stats.cases import Cases

DATA = simulated(300)


def reference(frame, link=None):
    return smf.glm("y ~ b + g", frame, family=sm.families.Binomial(link), offset=frame.a + 30 * (link is None)).fit()


@pytest.mark.parametrize(
    ("link", "offset", "theirs"), [("logit", "a + 30", None), ("cloglog", "a", sm.families.links.CLogLog())]
)
def test_the_fit_and_its_null_model_keep_the_offset(analyse, link, offset, theirs):
    findings, _ = analyse(config(f"g + offset({offset}) + b", link=link), DATA)
    expected, found = reference(DATA, theirs), findings.models[0].summary.coefficients
    assert {each.term: each.estimate for each in found} == pytest.approx(expected.params.to_dict(), rel=1e-5)
    assert {each.term: each.std_error for each in found} == pytest.approx(expected.bse.to_dict(), rel=1e-4)
    null = smf.glm("y ~ 1", DATA, family=sm.families.Binomial(theirs), offset=DATA.a).fit()
    assert row(findings, "deviance").estimate == pytest.approx(expected.deviance)
    assert row(findings, "null_deviance").estimate == pytest.approx(null.deviance)


def test_every_refit_keeps_it(analyse):
    findings, _ = analyse(config("b + g + offset(a + 30)", replicates=20), DATA)

    def auc(trained_on, judged_on):
        return roc_auc_score(judged_on.y, reference(trained_on).predict(judged_on, offset=judged_on.a + 30))

    drawn = Bootstrap(20, 1).draw(Cases.of(DATA.y), 0, range(20)).weight
    resamples, apparent = [DATA.iloc[np.repeat(np.arange(300), each)] for each in drawn], auc(DATA, DATA)
    optimism = [auc(rows, rows) - auc(rows, DATA) - (auc(DATA, rows) - apparent) for rows in resamples]
    assert row(findings, "auc", basis="corrected").estimate == pytest.approx(apparent - np.mean(optimism), abs=1e-4)


@pytest.mark.parametrize(("formula", "standing"), [("offset(a)", "better"), ("offset(-a)", "unproven")])
def test_an_offset_alone_beats_chance_only_if_it_points_the_right_way(analyse, formula, standing):
    assert [each.ranking.standing for each in analyse(config(formula), DATA)[0].verdicts.values()] == [standing]


def test_fits_with_different_offsets_are_not_nested(analyse):
    models = {"m": {"formula": "b + offset(a)"}, "more": {"formula": "b + g"}, "same": {"formula": "b + g + offset(a)"}}
    pairs = analyse(config() | {"models": models}, DATA)[0].comparisons
    assert [pair.larger for pair in pairs] == ["", "same", ""]


def test_a_frozen_model_takes_the_offset_of_its_new_rows_and_cannot_do_without(analyse, approve):
    path = Path(approve(config("rcs(b, 3) + offset(a)"), DATA)) / "models/m.json"
    frozen = config() | {"models": {"m": {"frozen": str(path)}}}
    fitted = row(analyse(config("rcs(b, 3) + offset(a)"), DATA)[0], "brier").estimate
    assert row(analyse(frozen, DATA)[0], "brier").estimate == fitted
    assert row(analyse(frozen, DATA.assign(a=-DATA.a))[0], "brier").estimate > fitted + 0.05
    with pytest.raises(InputError, match="no column 'a'"):
        analyse(frozen, DATA.drop(columns="a"))


@pytest.mark.parametrize(
    ("formula", "message"),
    [("b * offset(a)", "part of an interaction"), ("I(offset(a))", "a term of its own"), ("0 + offset(a)", "nothing")],
)
def test_an_offset_out_of_place_is_refused(analyse, formula, message):
    with pytest.raises(InputError, match=message):
        analyse(config(formula), DATA)

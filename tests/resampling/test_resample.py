import numpy as np
import pytest
import statsmodels.formula.api as smf
from samples import simulated
from sklearn.metrics import roc_auc_score

from fitreport.data.cohort import Rows
from fitreport.evaluation.cross_validation import cross_validate
from fitreport.evaluation.overall import overall_estimates
from fitreport.evaluation.samples import samples_of
from fitreport.formula import parse
from fitreport.models.refits import Batched, OneByOne
from fitreport.models.repeaters import AsScored, WholeFits
from fitreport.models.scoring import recipe_of, scored_by
from fitreport.resampling.bootstrap import Bootstrap, BootstrapPlan
from fitreport.resampling.folds import PLANS, Folds, folds_of
from fitreport.resampling.holdout import Holdout
from fitreport.resampling.protocols import Split
from fitreport.resampling.resample import LeftOut, resample
from fitreport.settings import DecisionRule, FoldSettings, ModelSettings
from fitreport.stats.cases import Cases

DATA = simulated(120)
FRAME, CASES = DATA[["a", "b"]], Cases.of(DATA.y)
ROWS = Rows(CASES, np.zeros(120, bool))
RECIPE = recipe_of(parse("a + b", FRAME.columns), ModelSettings(name="m"))


class Interleaved(Folds):
    """The example of "Add a resampling plan" in docs/architecture.md."""

    def draw(self):
        fold, weight = np.arange(len(self.cases)) % 3, self.cases.weight
        for each in range(3):
            yield Split(weight * (fold != each), weight * (fold == each))

    def describe(self):
        return "every third row left out in turn"


def by_hand(judged):
    """The log odds of the judged rows, by a fit to the others."""
    return smf.logit("y ~ a + b", DATA[~judged]).fit(disp=0).predict(DATA[judged], which="linear").to_numpy()


@pytest.mark.parametrize("way", ["batched", "one by one", "whole fits"])
def test_a_new_plan_gives_predictions_and_figures_however_the_recipe_is_repeated(monkeypatch, way):
    monkeypatch.setitem(PLANS, "interleaved", Interleaved)
    plan, predictor = folds_of(FoldSettings("interleaved"), ROWS), RECIPE.fit(FRAME, CASES)
    model = scored_by(predictor, FRAME, ROWS)
    recipe = {
        "batched": Batched(predictor.design, CASES, model.scores),
        "one by one": OneByOne(RECIPE.refitter(FRAME, CASES), CASES, model.scores),
        "whole fits": WholeFits(RECIPE, FRAME, plan),
    }[way]
    found = cross_validate(samples_of(model, ROWS)[0], recipe, plan, FRAME, DecisionRule())
    folds = [np.arange(120) % 3 == each for each in range(3)]
    ranks = [by_hand(judged) for judged in folds]
    assert found.left_out.rank == pytest.approx(np.concatenate(ranks), abs=1e-4)
    assert (found.summary.folds, found.summary.description) == (3, "every third row left out in turn")
    [auc] = [row for row in overall_estimates(samples_of(model, ROWS, found)[1], None, 0.95) if row.measure == "auc"]
    areas = [roc_auc_score(DATA.y[judged], rank) for judged, rank in zip(folds, ranks, strict=True)]
    pairs = [DATA.y[judged].sum() * (1 - DATA.y[judged]).sum() for judged in folds]
    assert (auc.basis, auc.estimate) == ("cross_validated", pytest.approx(np.average(areas, weights=pairs)))
    assert auc.lower < auc.estimate < auc.upper


def test_a_holdout_is_predicted_by_a_fit_to_the_other_rows():
    held_out, scores = np.arange(120) >= 80, RECIPE.fit(FRAME, CASES).score(FRAME, CASES.row)
    found = LeftOut.of(resample(OneByOne(RECIPE.refitter(FRAME, CASES), CASES, scores), Holdout(Rows(CASES, held_out))))
    assert found.place.tolist() == list(range(80, 120))
    assert found.rank == pytest.approx(by_hand(held_out))


def test_the_bootstrap_computes_a_batch_only_when_it_is_asked_for():
    bootstrap, done = Bootstrap(25, 1, is_slow=True), []
    stream = resample(AsScored(DATA.p.to_numpy()), BootstrapPlan(bootstrap, CASES, bootstrap.batches(120)), done.append)
    assert (next(stream).rank.shape, done) == ((10, 120), [])
    assert ([len(batch.rank) for batch in stream], done) == ([10, 5], [10, 10, 5])

"""Test the terms of each GLM that was fitted here, and trace each predictor's effect."""

from functools import partial

from fitreport.evaluation.effects.predictors import effects
from fitreport.evaluation.effects.records import Effects
from fitreport.evaluation.effects.terms import term_tests
from fitreport.models.equation import log_odds_with_doubt, reference_levels
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.study import Study
from fitreport.stats.intervals import critical_value

SEPARATED = "no interval: the outcome is separated, and the ratio may have no finite estimate"
OTHER_LINK = "under this link it depends on the other columns, which are at their usual values"


def run(job: Job) -> None:
    study = Study(job)
    job.write(declared.EFFECTS, [_of_model(study, model) for model in study.models])


def _of_model(study: Study, model: int) -> Effects:
    design, equation = study.job.read(declared.DESIGN, model=model), study.job.read(declared.EQUATION, model=model)
    if design is None or equation is None:
        return Effects()
    train = ~study.rows.held_out
    cases, frame = study.rows.cases.take(train), study.frame(equation.formula.columns)
    note = SEPARATED if design.is_separated else OTHER_LINK * (design.link != "logit")
    log_odds, z = partial(log_odds_with_doubt, equation, design), critical_value(study.resampling.level, cases)
    found = list(effects(log_odds, frame if train.all() else frame[train], cases, z, reference_levels(equation), note))
    return Effects(
        tuple(term_tests(design, equation.encoding, cases, study.resampling.seed)),
        tuple(ratio for ratios, _ in found for ratio in ratios),
        tuple(curve for _, curve in found if curve),
    )

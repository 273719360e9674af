"""A model's recipe and its training rows, for the stages that repeat it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fitreport.evaluation.sample import Sample
from fitreport.models.protocols import Repeater
from fitreport.models.refits import Batched, OneByOne
from fitreport.models.scoring import recipe_of
from fitreport.stages import declarations as declared
from fitreport.stages.study import Study

if TYPE_CHECKING:
    import pandas as pd

    from fitreport.formula import Formula


def repeater_of(study: Study, model: int, training: Sample) -> Repeater | None:
    """The quickest way to refit the model. None where nothing was fitted, or where only whole new fits will do."""
    job = study.job
    if not training.basis.is_learnt_from or training.overfits:
        return None
    if (design := job.read(declared.DESIGN, model=model)) and design.is_all:
        return Batched(design, training.cases, training.scores)
    formula, frame = training_columns(study, model)
    refitter = recipe_of(formula, study.settings(model)).refitter(frame, training.cases)
    terms = len(job.read(declared.MODEL_SUMMARY, model=model).terms_kept or ())
    return OneByOne(refitter, training.cases, training.scores, terms)


def training_columns(study: Study, model: int) -> tuple[Formula, pd.DataFrame]:
    formula = list(study.job.read(declared.SOURCES).values())[model]
    assert not isinstance(formula, str)
    return formula, study.frame(formula.columns)[~study.rows.held_out]

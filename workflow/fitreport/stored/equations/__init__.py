"""What a model scores rows with, as plain data: one class for each kind, told apart in a file by the key `kind`.

To add a kind, subclass `BaseEquation`, add it to a union here, and give it a predictor in models/given.py or
models/classes/given.py.
"""

import msgspec

from fitreport.stored.equations.base import BaseEquation, Imputation, Moments, Recalibration, Trees
from fitreport.stored.equations.binary import (
    FileEquation,
    FrozenTerm,
    GlmEquation,
    ScoreEquation,
    Supplied,
    TreesEquation,
)
from fitreport.stored.equations.classes import (
    ClassFileEquation,
    ClassGlmEquation,
    ClassScoresEquation,
    ClassTerm,
    ClassTreesEquation,
    LabelEquation,
)
from fitreport.stored.equations.cox import Baseline, Cause, CoxEquation, Strata

__all__ = [
    "AnyFileEquation",
    "BaseEquation",
    "Baseline",
    "BinaryEquation",
    "Cause",
    "ClassEquation",
    "ClassFileEquation",
    "ClassGlmEquation",
    "ClassScoresEquation",
    "ClassTerm",
    "ClassTreesEquation",
    "CoxEquation",
    "Equation",
    "FileEquation",
    "FrozenTerm",
    "GlmEquation",
    "Imputation",
    "LabelEquation",
    "Moments",
    "Recalibration",
    "ScoreEquation",
    "Strata",
    "Supplied",
    "Trees",
    "TreesEquation",
    "equation_from_json",
]  # fmt: skip

BinaryEquation = GlmEquation | CoxEquation | TreesEquation | ScoreEquation | FileEquation
ClassEquation = ClassGlmEquation | ClassTreesEquation | ClassScoresEquation | LabelEquation | ClassFileEquation
Equation = BinaryEquation | ClassEquation
AnyFileEquation = FileEquation | ClassFileEquation


def equation_from_json(text: str) -> Equation:
    return msgspec.json.decode(text, type=Equation)

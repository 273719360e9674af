"""The catalogue of measures."""

from dataclasses import replace

from fitreport.stats.choices import RocPart
from fitreport.stats.measures.at_threshold import AT_THRESHOLD, SECOND_NAMES, THRESHOLD
from fitreport.stats.measures.classes import CLASS_MEASURES
from fitreport.stats.measures.follow_up import CONCORDANCE
from fitreport.stats.measures.overall import (
    CALIBRATION,
    DEPLOYED_CALIBRATION,
    ECE,
    GAP_QUANTILES,
    GAP_SHARES,
    LACK_OF_FIT,
    LIKELIHOOD,
    PARTIAL,
    PSI,
    RANKING,
    SAMPLE,
    SCORING,
)
from fitreport.stats.measures.record import Measure
from fitreport.stats.measures.savings import SAVINGS

OVERALL = (
    *SAMPLE,
    *RANKING,
    *PARTIAL,
    *CONCORDANCE,
    *SCORING,
    *CALIBRATION,
    *DEPLOYED_CALIBRATION,
    *LIKELIHOOD,
    LACK_OF_FIT,
    PSI,
)
MEASURES = {measure.name: measure for measure in (*OVERALL, THRESHOLD, *AT_THRESHOLD, *SAVINGS, ECE)}
CLASSES_ONLY = tuple(measure for name, measure in CLASS_MEASURES.items() if name not in MEASURES)
MEASURES |= {measure.name: measure for measure in CLASSES_ONLY}


def partial_measures(part: RocPart | None) -> tuple[Measure, ...]:
    """The measures of that part of the ROC curve, if there is one. The area is no more than its width."""
    area, standardized = PARTIAL
    return (replace(area, range=(0, part.width)), standardized) if part else ()


def overall_measures(part: RocPart | None) -> tuple[Measure, ...]:
    """The measures with no threshold for which the config supplies what they need."""
    return (*(each for each in OVERALL if each not in PARTIAL), *partial_measures(part))


__all__ = [
    "AT_THRESHOLD",
    "CALIBRATION",
    "CLASSES_ONLY",
    "CLASS_MEASURES",
    "CONCORDANCE",
    "DEPLOYED_CALIBRATION",
    "ECE",
    "GAP_QUANTILES",
    "GAP_SHARES",
    "LACK_OF_FIT",
    "LIKELIHOOD",
    "MEASURES",
    "OVERALL",
    "PARTIAL",
    "RANKING",
    "SAMPLE",
    "SAVINGS",
    "SCORING",
    "SECOND_NAMES",
    "THRESHOLD",
    "Measure",
    "overall_measures",
    "partial_measures",
]

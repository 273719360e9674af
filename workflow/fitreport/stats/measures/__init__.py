"""The catalogue of measures."""

from fitreport.stats.measures.at_threshold import AT_THRESHOLD, THRESHOLD
from fitreport.stats.measures.classes import CLASS_MEASURES
from fitreport.stats.measures.follow_up import CONCORDANCE
from fitreport.stats.measures.overall import (
    CALIBRATION,
    DEPLOYED_CALIBRATION,
    ECE,
    LACK_OF_FIT,
    LIKELIHOOD,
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

__all__ = [
    "AT_THRESHOLD",
    "CALIBRATION",
    "CLASSES_ONLY",
    "CLASS_MEASURES",
    "CONCORDANCE",
    "DEPLOYED_CALIBRATION",
    "ECE",
    "LACK_OF_FIT",
    "LIKELIHOOD",
    "MEASURES",
    "OVERALL",
    "RANKING",
    "SAMPLE",
    "SAVINGS",
    "SCORING",
    "THRESHOLD",
    "Measure",
]

"""Where does a flexible model do better than a regression?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from fitreport.evaluation.comparison import Region
from fitreport.evaluation.lack_of_fit.regions import find_region
from fitreport.evaluation.lack_of_fit.variables import of_column
from fitreport.evaluation.sample import Sample
from fitreport.settings import Resampling
from fitreport.stats.chance import SHARED_ROWS
from fitreport.stats.intervals import wald_p


def region_of_gain(flexible: Sample, plain: Sample, frame: pd.DataFrame, resampling: Resampling) -> Region | None:
    """Both samples, and the frame, are of the same rows, from which neither model learnt."""
    cases = flexible.cases
    gain = flexible.scores.log_likelihood(cases.outcome) - plain.scores.log_likelihood(cases.outcome)
    if not np.isfinite(gain).all():
        return None
    variables = [of_column(str(name), column) for name, column in frame.items() if column.notna().any()]
    found = find_region(cases, gain - cases.weight @ gain / cases.n, cases.weight, variables, resampling.seed)
    if found is None:
        return None
    (rule, inside, weight), share = found, float(cases.weight @ found[1] / cases.n)
    rest, gain, inside = replace(cases, weight=weight).take(weight > 0), gain[weight > 0], inside[weight > 0]
    if inside.all() or not inside.any():
        return None
    side = inside.astype(int)
    size = np.bincount(side, rest.weight)
    means = np.bincount(side, rest.weight * gain) / size
    widening = SHARED_ROWS if flexible.basis.is_by_folds else 1
    error = widening * rest.standard_error((gain - means[side]) / (size * [-1, 1])[side])
    p_value = wald_p(means[1] - means[0], error, rest)
    return Region(flexible.model, rule, share, means[1], means[0], p_value, p_value < 1 - resampling.level)

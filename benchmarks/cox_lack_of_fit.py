"""How often does the search raise a false alarm on a right Cox model, and how often does it find a planted fault?

python benchmarks/cox_lack_of_fit.py [DATA_SETS]
"""

import sys
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import log_ndtr

from fitreport.bases import Basis
from fitreport.evaluation.lack_of_fit.cox import lack_of_fit
from fitreport.evaluation.lack_of_fit.subjects import Columns
from fitreport.evaluation.sample import Sample
from fitreport.formula import parse
from fitreport.models.cox.cases import TimedCases
from fitreport.models.cox.recipe import CoxRows
from fitreport.models.cox_equation import CoxPredictor
from fitreport.outcomes.censored.cases import CensoredCases
from fitreport.settings import ModelSettings
from fitreport.stats.cases import Cases

HORIZON = 12.0
FAULTS = {"levels": ("proportional_hazards", "g"), "number": ("proportional_hazards", "x"), "curve": ("curvature", "x")}


@dataclass(frozen=True)
class Setting:
    label: str
    rows: int
    formula: str = "x + z + g"
    mean_time: float = 30
    competes: bool = False
    is_skewed: bool = False
    is_tied: bool = False
    is_weighted: bool = False
    clusters: int = 0
    fault: str = ""


SETTINGS = (
    Setting("100 rows", 100),
    Setting("300 rows, a skewed number, about 50 events", 300, mean_time=400, is_skewed=True),
    Setting("300 rows, tied times, strata", 300, "x + z + strata(g)", is_tied=True),
    Setting("300 rows, competing events", 300, competes=True),
    Setting("300 rows, sampling weights", 300, is_weighted=True),
    Setting("400 rows in 40 clusters", 400, clusters=40),
    Setting("One level's hazard crosses the others', 400 rows", 400, fault="levels"),
    Setting("A number's effect changes with time, 400 rows", 400, fault="number"),
    Setting("0.3 x² is missed, 400 rows", 400, fault="curve"),
)


def simulate(setting: Setting, seed: int) -> tuple[bool, bool]:
    """Whether the search gave any finding, and whether it named the planted fault first."""
    random, rows = np.random.default_rng([seed, SETTINGS.index(setting)]), setting.rows
    x, z, g = random.normal(size=rows), random.normal(size=rows), random.integers(3, size=rows)
    z = np.exp(0.7 * z) if setting.is_skewed else z
    cluster = np.arange(rows) % setting.clusters if setting.clusters else None
    draws = random.exponential(size=(3, rows))
    if cluster is not None:
        # A copula ties a cluster's times together, and leaves each row's own hazards proportional.
        latent = np.sqrt(0.8) * random.normal(size=rows) + np.sqrt(0.2) * random.normal(size=setting.clusters)[cluster]
        draws[1], x = -log_ndtr(latent), 0.7 * x + 0.7 * random.normal(size=setting.clusters)[cluster]
    predictor = 0.6 * x - 0.4 * z + 0.4 * (g == 1) + 0.3 * x**2 * (setting.fault == "curve")
    shape = {"levels": np.where(g == 2, 1.6, 0.9), "number": np.exp(0.25 * x)}.get(setting.fault, 1)
    event = setting.mean_time * (draws[1] / np.exp(predictor)) ** (1 / shape)
    times = np.array([80 * draws[0], event, 60 * draws[2] / np.exp(0.5 * z) if setting.competes else event + 1])
    time, cause = np.ceil(times.min(axis=0)) if setting.is_tied else times.min(axis=0), times.argmin(axis=0)
    plain = replace(Cases.of((cause == 1) & (time <= HORIZON)), cluster=cluster)
    if setting.is_weighted:
        weight = np.exp(0.6 * random.normal(size=rows))
        plain = replace(plain, weight=weight / weight.mean(), weighting="sampling")
    cases = TimedCases(**vars(plain), time=time, cause=cause, horizon=HORIZON, rivals=("rival",))
    judged = CensoredCases.leaving(plain, time.clip(max=HORIZON), (cause == 0) & (time < HORIZON)).on_their_own()
    frame = pd.DataFrame({"x": x, "z": z, "g": pd.Categorical.from_codes(g, list("abc"))})
    fitted = CoxRows(parse(setting.formula, frame.columns), ModelSettings(name="m"), frame, cases).fitted()
    sample = Sample("m", Basis.APPARENT, CoxPredictor(fitted.summary, fitted.equation).score(frame, cases.row), judged)
    found = lack_of_fit(sample, fitted.equation, Columns(frame, frame[[]], "y"), np.arange(rows), cases, 0.95)
    first = [(each.test.test, each.test.term) for each in found.findings[:1]]
    return found.overall.verdict in ("misfit", "slight"), first == [FAULTS.get(setting.fault)]


def main() -> None:
    most = int(sys.argv[1]) if sys.argv[1:] else 120
    print("| Setting | Data sets | Search | Named first |\n|---|---:|---:|---:|")
    for setting in SETTINGS:
        count = most // 3 if setting.fault else most
        found, named = np.mean([simulate(setting, seed) for seed in range(count)], axis=0)
        print(f"| {setting.label} | {count} | {found:.1%} | {f'{named:.0%}' if setting.fault else ''} |", flush=True)


if __name__ == "__main__":
    main()

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from samples import config, simulated

from fitreport.monitoring.bins import Values, describe
from fitreport.monitoring.drift import shift
from fitreport.stats import stability


def test_psi_passes_its_chance_limit_in_one_unchanged_batch_of_twenty(monkeypatch):
    monkeypatch.setattr(stability, "DRAWS", 1000)
    random = np.random.default_rng(1)

    def draw(n):
        return Values(random.normal(size=n), np.ones(n), n)

    found = [shift("score", "m", describe(draw(2000)), draw(100), 0.95) for _ in range(1000)]
    assert np.mean([each.psi > each.chance_limit for each in found]) == pytest.approx(0.05, abs=0.02)
    assert np.mean([each.psi for each in found]) == pytest.approx(found[0].by_chance, rel=0.05)


def test_rows_with_no_outcome_yet_count_toward_the_shifts(approve, analyse):
    frame = simulated(400)
    approved = approve(config("a + g"), frame)
    pending = frame.assign(y=None, a=frame.a + 3, g="new")
    pending.loc[:199, "g"] = "u"
    later = {"data": {}, "models": {"m": {"frozen": f"{approved}/models/m.json"}}}
    later |= {"baseline": approved, "bootstrap": {"replicates": 0}}
    assert [each.psi for each in analyse(later, frame)[0].monitoring.baseline.shifts] == [0, 0, 0]
    shifts = analyse(later, pd.concat([frame, pending]))[0].monitoring.baseline.shifts
    assert [(each.name, each.cases) for each in shifts] == [("m", 800), ("a", 800), ("g", 800)]
    assert all(each.psi > 5 * each.chance_limit for each in shifts)


def test_an_input_that_is_wholly_empty_is_scored_and_has_drifted(approve, analyse):
    frame = simulated(300)
    approved = approve(config("a + b + g", impute="simple", lack_of_fit=False), frame)
    later = config(baseline=approved, lack_of_fit=False) | {"models": {"m": {"frozen": f"{approved}/models/m.json"}}}
    findings, _ = analyse(later, frame.assign(b=None, g=None))
    assert findings.data.rows_used == 300
    assert [each.psi > 0.25 for each in findings.monitoring.baseline.shifts if each.kind == "predictor"] == [0, 1, 1]


@pytest.mark.parametrize("decimals", [1, 9])
def test_the_bins_of_probabilities_name_no_impossible_end(decimals):
    before, now = (Values(each, np.ones(500), 500) for each in np.random.default_rng(2).beta(0.4, 0.4, (2, 500)))
    before, now = (replace(each, values=each.values.round(decimals)) for each in (before, now))
    labels = shift("score", "m", describe(before), now, 0.95).bins
    assert all(0 <= float(end) <= 1 for label in labels for end in re.findall(r"-?[\d.]+(?:e-\d+)?", label))
    assert labels[0].startswith("≤ ") and " to " not in labels[-1]
    beyond = shift("score", "m", describe(before), replace(now, values=3 * now.values - 2), 0.95).bins
    assert beyond[0].startswith("≤ -") and beyond[1].startswith("> -")

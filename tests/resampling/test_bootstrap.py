import numpy as np
import pytest
from scipy import stats

from fitreport.resampling.bootstrap import Bootstrap
from fitreport.stats.cases import Cases


def test_a_replicate_depends_only_on_the_seed_and_its_number():
    cases = Cases.of(np.arange(50) % 2)
    alone, among = Bootstrap(2000, 7).draw(cases, 0, range(5, 6)), Bootstrap(2000, 7).draw(cases, 0, range(10))
    np.testing.assert_array_equal(alone.weight[0], among.weight[5])
    assert (among.weight.sum(axis=1) == 50).all()
    assert not np.array_equal(alone.weight, Bootstrap(2000, 8).draw(cases, 0, range(5, 6)).weight)


def test_draws_are_uniform_and_replicates_unrelated():
    times = Bootstrap(2000, 3).draw(Cases.of(np.arange(1000) % 2), 0, range(2000)).weight
    assert stats.chisquare(times.sum(axis=0, dtype=float)).pvalue > 0.001
    assert (times == 0).mean() == pytest.approx(0.999**1000, abs=0.001)
    assert abs(np.corrcoef(times[:-1].ravel(), times[1:].ravel())[0, 1]) < 0.003

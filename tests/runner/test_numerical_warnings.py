import warnings

import numpy as np
import pytest
from samples import DATA_A, config

import fitreport
from fitreport.errors import without_numerical_warnings


def test_none_reaches_a_caller_whose_own_settings_stay_as_they_were():
    with warnings.catch_warnings(action="error"), np.errstate(all="raise"):
        filters, handling = list(warnings.filters), np.geterr()
        found = fitreport.tables(config("x", lack_of_fit=False), DATA_A.assign(x=DATA_A.y * 1e140))["coefficients"]
        assert (warnings.filters, np.geterr()) == (filters, handling)
    assert found.note.str.contains("separated").any()


def test_calls_that_overlap_as_in_threads_put_the_filters_back():
    filters, first, second = list(warnings.filters), without_numerical_warnings(), without_numerical_warnings()
    with np.errstate():
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert ("ignore", None, RuntimeWarning, None, 0) in warnings.filters
        second.__exit__(None, None, None)
    assert warnings.filters == filters


def test_other_warnings_pass():
    with pytest.warns(UserWarning, match="own") as caught, without_numerical_warnings():
        warnings.warn(f"its own, of {np.log(0)}", stacklevel=1)
    assert len(caught) == 1

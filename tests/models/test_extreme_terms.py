import numpy as np
import pytest
from samples import simulated

from fitreport import InputError
from fitreport.formula import parse
from fitreport.models.scoring import recipe_of
from fitreport.settings import ModelSettings
from fitreport.stats.cases import Cases

ROWS = simulated(200)


def fit(formula, frame, **keys):
    return recipe_of(parse(formula, list(frame)), ModelSettings(name="m", **keys)).fit(frame, Cases.of(ROWS.y))


@pytest.mark.parametrize("keys", [{}, {"penalty": (0.0, None)}])
@pytest.mark.parametrize("scale", [1e160, 1e-170])
def test_a_term_whose_squares_no_float_holds_is_refused_and_not_dropped(scale, keys):
    with pytest.raises(InputError, match=r"the term a reaches .* Rescale it"):
        fit("a + b", ROWS[["a", "b"]] * [scale, 1], **keys)


def test_multiple_imputation_gives_a_level_to_a_gap_in_numbers_taken_as_a_category():
    frame = (
        ROWS[["a"]]
        .assign(k=np.digitize(ROWS.b, [-0.5, 0.5]) * 1.0)
        .mask(ROWS[["a"]].assign(a=False, k=ROWS.index < 21))
    )
    assert fit("a + C(k)", frame, impute="multiple").can_score(frame.assign(k=np.nan)).all()

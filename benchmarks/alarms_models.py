"""False alarms and power of the checks on models: aliased columns, damaged trees, and parts that a clone keeps."""

import warnings

import numpy as np
import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.utils import all_estimators

from fitreport.errors import InputError
from fitreport.formula import parse
from fitreport.models.cloning import fresh_copy, is_fitted
from fitreport.models.trees import Growing
from fitreport.settings import Learner, ModelSettings
from fitreport.stats.aliasing import relations
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.stored.tree_text import is_sound

RANDOM = np.random.default_rng(2)


def report(name: str, clean: list[bool], planted: list[bool]) -> None:
    print(f"{name}: false alarms {sum(clean)} of {len(clean)}, caught {sum(planted)} of {len(planted)}")


def with_gaps(values: Floats) -> Floats:
    return np.where(RANDOM.random(values.shape) < RANDOM.uniform(0, 0.3, values.shape[1]), np.nan, values)


def aliasing() -> None:
    clean, planted = [], []
    for _ in range(1000):
        rows, columns = RANDOM.choice([50, 200, 1000]), RANDOM.integers(3, 12)
        normal = RANDOM.normal(size=(rows, columns)) + RANDOM.uniform(0, 2) * RANDOM.normal(size=(rows, 1))
        kinds = [normal, normal.round(), np.exp(normal) * 1e6, normal > 1]
        values = np.choose(RANDOM.integers(4, size=columns), kinds)
        clean.append(bool(relations(with_gaps(values))))
        total = values[:, : RANDOM.integers(1, 3)].sum(axis=1) * 2 + 1
        planted.append(bool(relations(with_gaps(np.c_[values, total]))))
    report("Aliased columns", clean, planted)


def trees() -> None:
    clean, planted = [], []
    for number in range(200):
        rows, kind = RANDOM.choice([30, 200, 1000]), ("boosting", "forest")[number % 2]
        numbers = with_gaps(RANDOM.normal(size=(rows, 2)) * 10.0 ** RANDOM.integers(-30, 30, 2))
        frame = pd.DataFrame(numbers, columns=["a", "b"])
        frame["g"] = pd.Categorical(RANDOM.integers(0, RANDOM.integers(1, rows // 5), rows).astype(str))
        cases = Cases.of(RANDOM.random(rows) < 0.2 + 0.3 * frame.a.isna() + 0.3 * (frame.g.cat.codes % 2))
        recipe = Growing(parse("a + b + g", list(frame)), ModelSettings(name="m", learner=Learner(kind, trees=5)))
        text = recipe.fit(frame, cases).equation.trees.model
        clean.append(not is_sound(text, kind, 3))
        place = RANDOM.integers(text.index("Tree=0"), text.index("end of trees"))
        damaged = (text[: RANDOM.integers(len(text))], text[:place] + text[place + 1 :])
        planted += [not is_sound(each, kind, 3) for each in damaged]
    report("Damaged trees, with no checksum", clean, planted)


def is_refused(estimator: object) -> bool:
    try:
        fresh_copy(estimator, 1)
    except InputError:
        return True
    return False


def estimators() -> None:
    frozen, clean, planted = FrozenEstimator(LogisticRegression().fit([[0], [1]], [0, 1])), [], []
    for _, kind in all_estimators(["classifier", "transformer"]):
        try:
            own = kind()
        except TypeError:
            continue
        whole = own if hasattr(own, "predict_proba") else make_pipeline(own, LogisticRegression())
        wrapped = (whole, CalibratedClassifierCV(whole), GridSearchCV(whole, {}, cv=KFold(shuffle=True)))
        clean += [is_refused(each) or is_fitted(each) for each in wrapped]
        planted += [is_refused(make_pipeline(own, each)) for each in (frozen, CalibratedClassifierCV(frozen))]
    report("Fitted parts", clean, planted)


if __name__ == "__main__":
    warnings.simplefilter("ignore", FutureWarning)
    aliasing()
    trees()
    estimators()

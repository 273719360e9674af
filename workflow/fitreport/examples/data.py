"""The examples' data files, by name. Each function is named for its example."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import expit

from fitreport.resources import CONFIGS


def election() -> dict[str, bytes]:
    """The extract of the 1996 American National Election Study that statsmodels carries, with readable names."""
    from statsmodels.datasets import anes96

    voters = anes96.load_pandas().data
    names = {"selfLR": "own_views", "ClinLR": "clinton_views", "DoleLR": "dole_views", "educ": "education"}
    table = voters[["age", "educ", "income", "selfLR", "ClinLR", "DoleLR"]].astype(int).rename(columns=names)
    table["vote"] = voters["vote"].map({0: "Clinton", 1: "Dole"})
    return {"election.csv": table.to_csv(index=False).encode()}


def clinical() -> dict[str, bytes]:
    """Generated hospital stays, of which about one in seven ends in readmission."""
    random, rows = np.random.default_rng(30), 2400
    age, stays = random.normal(68, 12, rows).clip(18, 99).round(), random.poisson(0.7, rows)
    creatinine, diabetes = random.lognormal(4.45, 0.3, rows).round(), random.random(rows) < 0.28
    risk = expit(-2.6 + 0.035 * (age - 68) + 0.55 * stays + 1.4 * np.log(creatinine / 85) + 0.5 * diabetes)
    table = {
        "age": age.astype(int),
        "sex": random.choice(["female", "male"], rows),
        "earlier_stays": stays,
        "creatinine": np.where(random.random(rows) < 0.02, np.nan, creatinine),
        "diabetes": np.where(diabetes, "yes", "no"),
        "readmitted": np.where(random.random(rows) < risk, "yes", "no"),
    }
    return {"stays.csv": _csv(table)}


def credit() -> dict[str, bytes]:
    """Generated accounts on a seven-grade scale. Those in grade 5 default half as often again as their PD says."""
    random, rows = np.random.default_rng(7), 20_000
    estimated = expit(random.normal(-4, 1.2, rows)).round(5)
    grade = 1 + np.searchsorted([0.004, 0.008, 0.016, 0.032, 0.064, 0.128], estimated)
    risk = estimated * np.where(grade == 5, 1.5, 1)
    return {"accounts.csv": _csv({"grade": grade, "pd": estimated, "defaulted": 1 * (random.random(rows) < risk)})}


def fraud() -> dict[str, bytes]:
    """Generated card payments, one in two hundred of them a fraud, with a detector's score from 0 to 999."""
    random, rows = np.random.default_rng(5), 60_000
    is_fraud = random.random(rows) < 0.005
    table = {
        "amount": random.lognormal(3.8 + 1.2 * is_fraud, 0.9).round(2),
        "score": (999 * expit(random.normal(-2 + 2.6 * is_fraud, 1 + 0.3 * is_fraud))).astype(int),
        "fraud": 1 * is_fraud,
    }
    return {"payments.csv": _csv(table)}


def monitoring() -> dict[str, bytes]:
    """Generated loans: a development sample, then twelve months in which the model decays.

    From May the applicants' debts grow, debt says less and less about default, and the default rate creeps up.
    """
    random = np.random.default_rng(2026)
    files = {"development.csv": _loans(random, 6000, "2025-01-01", 365, decay=0)}
    for month in range(1, 13):
        files[f"batches/2026-{month:02}.csv"] = _loans(random, 2000, f"2026-{month:02}-01", 28, max(month - 4, 0) / 8)
    return files | {"monthly.yaml": (CONFIGS / "examples/monthly.yaml").read_bytes()}


def _loans(random: np.random.Generator, rows: int, first_day: str, days: int, decay: float) -> bytes:
    income, debt, late = random.normal(size=rows), random.normal(size=rows), random.poisson(0.5, rows)
    housing = random.choice(["own", "rent", "other"], rows, p=[0.5, 0.4, 0.1])
    risk = expit(
        -2.1 + 0.9 * decay - 0.35 * income + 0.9 * (1 - decay) * debt + 0.45 * late + 0.3 * (housing == "rent")
    )
    table = {
        "opened": np.sort(np.datetime64(first_day) + random.integers(days, size=rows).astype("timedelta64[D]")),
        "income": np.round(42_000 * np.exp(0.4 * income), -2).astype(int),
        "debt_ratio": expit(-0.8 + 0.5 * debt + 0.2 * decay).round(3),
        "late_payments": late,
        "housing": housing,
        # The latest loans' outcomes are not known yet.
        "default": np.where(np.arange(rows) >= 0.98 * rows, "", np.where(random.random(rows) < risk, "yes", "no")),
    }
    return _csv(table)


def _csv(columns: Mapping[str, object]) -> bytes:
    return pd.DataFrame(columns).to_csv(index=False).encode()

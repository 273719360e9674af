"""The examples' data files, by name. Each function is named for its example."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing

import numpy as np
import pandas as pd
from scipy.special import expit

from fitreport.resources import CONFIGS

MONITORING_FILES = ("monthly.yaml", "recalibrate.yaml", "recalibrated.yaml", "receive_outcomes.py")


def election() -> dict[str, bytes]:
    """The extract of the 1996 American National Election Study that statsmodels carries, with readable names."""
    from statsmodels.datasets import anes96

    voters = anes96.load_pandas().data
    names = {"selfLR": "own_views", "ClinLR": "clinton_views", "DoleLR": "dole_views", "educ": "education"}
    table = voters[["age", "educ", "income", "selfLR", "ClinLR", "DoleLR"]].astype(int).rename(columns=names)
    table["vote"] = voters["vote"].map({0: "Clinton", 1: "Dole"})
    return {"election.csv": table.to_csv(index=False).encode()}


def clinical() -> dict[str, bytes]:
    """Generated stays in eight hospitals. Some patients are readmitted, some die first, and some are lost."""
    random, rows = np.random.default_rng(30), 2400
    age, stays = random.normal(68, 12, rows).clip(18, 99).round(), random.poisson(0.7, rows)
    creatinine, diabetes = random.lognormal(4.45, 0.3, rows).round(), random.random(rows) < 0.28
    hospital = random.integers(8, size=rows)
    of_return = -2.3 + 0.03 * (age - 68) + 0.45 * stays + 1.2 * np.log(creatinine / 85) + 0.45 * diabetes
    log_hazards = np.array([of_return + random.normal(0, 0.2, 8)[hospital], -2.6 + 0.05 * (age - 68)])
    # Weibull times: both hazards are highest just after the stay.
    returned, died = 365 * (random.exponential(size=(2, rows)) / np.exp(log_hazards)) ** 1.5
    day, dies = np.ceil(np.minimum(returned, died)), died < returned
    last_seen = np.ceil(random.exponential(1200, rows)).clip(max=400)
    table = {
        "hospital": np.array(list("ABCDEFGH"))[hospital],
        "age": age.astype(int),
        "sex": random.choice(["female", "male"], rows),
        "earlier_stays": stays,
        "creatinine": np.where(random.random(rows) < 0.02, np.nan, creatinine),
        "diabetes": np.where(diabetes, "yes", "no"),
        "days": np.minimum(day, last_seen).astype(int),
        "status": np.where(day > last_seen, "last seen", np.where(dies, "died", "readmitted")),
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


def triage() -> dict[str, bytes]:
    """Generated arrivals at an emergency department, with the level that each proved to need and the nurse's call."""
    random, rows = np.random.default_rng(24), 3000
    levels = np.array(["routine", "soon", "urgent", "immediate"])
    age, pulse = random.normal(52, 19, rows).clip(18, 99).round(), random.normal(86, 16, rows).round()
    oxygen, by_ambulance = (100 - random.gamma(2, 1.8, rows)).round(), random.random(rows) < 0.3
    need = 0.025 * (age - 52) + 0.05 * (pulse - 86) + 0.3 * (96 - oxygen) + 1.2 * by_ambulance
    actual, cuts = need + random.logistic(size=rows), [-0.3, 1.6, 3.6]
    table = {
        "site": random.choice(["north", "south", "west"], rows),
        "age": age.astype(int),
        "pulse": pulse.astype(int),
        "oxygen": oxygen.astype(int),
        "ambulance": np.where(by_ambulance, "yes", "no"),
        "nurse": levels[np.searchsorted(cuts, need + random.normal(0.3, 1.1, rows))],
        "level": levels[np.searchsorted(cuts, actual)],
    }
    return {"arrivals.csv": _csv(table)}


def monitoring() -> dict[str, bytes]:
    """Generated loans in SQLite: a development year, then twelve months whose outcomes have yet to arrive.

    From July the applicants' debts are larger, and the odds of default double. The months are also given as CSV files,
    with their outcomes.
    """
    random = np.random.default_rng(2026)
    development = _loans(random, 6000, "2025-01-01", 365, downturn=False).assign(batch="2025-12-31")
    months = [
        _loans(random, 2000, f"2026-{month:02}-01", 28, month > 6).assign(batch=f"2026-{month:02}-28")
        for month in range(1, 13)
    ]
    loans = pd.concat([development, *months], ignore_index=True)
    loans.insert(0, "id", [f"{number:06}" for number in range(1, len(loans) + 1)])
    is_late = loans.batch > "2025-12-31"
    with closing(sqlite3.connect(":memory:")) as database:
        loans.assign(defaulted=loans.defaulted.mask(is_late)).to_sql("loans", database, index=False)
        loans.loc[is_late, ["id", "defaulted"]].to_sql("arrivals", database, index=False)
        files = {"loans.db": database.serialize()}
    files |= {f"batches/{day[:7]}.csv": _csv(rows) for day, rows in loans[is_late].groupby("batch")}
    return files | {name: (CONFIGS / "examples" / name).read_bytes() for name in MONITORING_FILES}


def _loans(random: np.random.Generator, rows: int, first_day: str, days: int, downturn: bool) -> pd.DataFrame:
    income, debt, late = random.normal(size=rows), random.normal(0.7 * downturn, size=rows), random.poisson(0.5, rows)
    housing = random.choice(["own", "rent", "other"], rows, p=[0.5, 0.4, 0.1])
    ratio = expit(-0.8 + 0.5 * debt).round(3)
    risk = expit(-4.7 + 0.7 * downturn - 0.35 * income + 8 * ratio + 0.45 * late + 0.3 * (housing == "rent"))
    opened = np.sort(np.datetime64(first_day) + random.integers(days, size=rows).astype("timedelta64[D]"))
    table = {
        "opened": opened.astype(str),
        "income": np.round(42_000 * np.exp(0.4 * income), -2).astype(int),
        "debt_ratio": ratio,
        "late_payments": late,
        "housing": housing,
        "defaulted": np.where(random.random(rows) < risk, "yes", "no"),
    }
    return pd.DataFrame(table)


def _csv(columns: Mapping[str, object]) -> bytes:
    return pd.DataFrame(columns).to_csv(index=False).encode()

"""Do the command and R give the same figures for the same data? Prints the tables that docs/evidence.md holds.

python benchmarks/agreement.py

It needs R with pROC, rms, brglm2 and survey, and exits with 1 if a figure is missing or beyond its tolerance.
"""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

RELATIVE_TOLERANCE = 1e-5
MONTE_CARLO_ERRORS = 3
# As many as agreement.R draws, so that the two sides have the same Monte Carlo error.
REPLICATES = 4000
FULL = "readmitted ~ age + earlier_stays + log(creatinine) + diabetes"
VIEWS = "vote ~ age + education + income + own_views + clinton_views + dole_views"
FAMILIES = {
    "logit": ("Logit coefficients, with errors, intervals and p-values", "`glm`"),
    "links": ("The same for probit, cloglog, loglog and cauchit", "`glm`"),
    "firth": ("The same by Firth's method, once with separation", "`brglm2`"),
    "deviances": ("Deviances, AIC, BIC and the likelihood-ratio test", "`glm`, `ns`, `anova`"),
    "auc": ("AUC with DeLong's error and interval, Gini and KS", "`pROC`, `ks.test`"),
    "paired": ("DeLong's paired test and interval, and McNemar's test", "`pROC`, `binom.test`"),
    "optima": ("Rates at the Youden and closest-corner points", "`pROC`"),
    "wilson": ("Rates with Wilson intervals, MCC and chi-square", "`prop.test`, `cor`, `chisq.test`"),
    "calibration": ("Calibration intercept and slope with intervals, Brier, Spiegelhalter", "`glm`, `rms::val.prob`"),
    "curve": ("ICI and Hosmer-Lemeshow", "their formulas, with `glm` and `Hmisc`"),
    "grades": ("Binomial, Holm and Jeffreys p-values by grade", "`binom.test`, `p.adjust`, `pbeta`"),
    "frequency": ("Frequency weights: the fit, and the AUC with its error", "`glm` and `pROC` on repeated rows"),
    "design": ("Sampling weights, clusters and both: the fit, slope, O/E and AUC", "`survey`, `Hmisc`"),
}
ROW_KEYS = {
    "coefficients": ["term"],
    "measures": ["basis", "point", "measure"],
    "comparisons": ["against", "basis", "point", "measure"],
    "grades": ["grade"],
}


def fitreport(folder: Path, *words: str) -> None:
    subprocess.run([sys.executable, "-m", "fitreport", *words], cwd=folder, check=True)


def write_data(folder: Path) -> None:
    """The examples' files, with columns added for what they lack: a plain outcome, separation, weights and so on."""
    for name in ("coin", "election", "clinical", "credit"):
        fitreport(folder, "init", "--example", name, "--out", f"example-{name}.yaml")
    coins, stays = pd.read_csv(folder / "coinflips.csv"), pd.read_csv(folder / "stays.csv")
    coins.assign(giveaway=coins["head"] * (coins["trial"] > 90)).to_csv(folder / "coinflips.csv", index=False)
    random, rows = np.random.default_rng(1), len(stays)
    stays.assign(
        readmitted=np.where(stays["status"] == "readmitted", "yes", "no"),
        count=random.integers(1, 5, rows),
        weight=random.lognormal(3, 0.6, rows).round(2),
        ward=stays["age"] // 2,
        risk=expit(-4 + 0.03 * stays["age"] + 0.4 * stays["earlier_stays"]).round(4),
    ).to_csv(folder / "stays.csv", index=False)


def configs() -> dict[str, dict[str, Any]]:
    def config(path: str, models: dict[str, Any], replicates: int = 0, **data: Any) -> dict[str, Any]:
        return {"data": {"path": path, **data}, "models": models, "bootstrap": {"replicates": replicates}}

    fits = {link: {"formula": FULL, "link": link} for link in ("logit", "probit", "cloglog", "loglog", "cauchit")}
    fits |= {"firth": {"formula": FULL, "method": "firth"}, "curved": {"formula": FULL.replace("age", "ns(age, 4)")}}
    scores = {"pd": {"score": "pd", "threshold": 0.05}, "grade": {"score": "grade", "threshold": 4}}
    pair, sampling = {"model": {"formula": FULL}, "score": {"score": "risk"}}, {"column": "weight", "kind": "sampling"}
    return {
        "coin": config("coinflips.csv", {"model": {"formula": "head ~ trial"}}, REPLICATES),
        "election": config("election.csv", {"model": {"formula": VIEWS}}, REPLICATES, positive="Dole"),
        "separated": config("coinflips.csv", {"model": {"formula": "head ~ trial + giveaway", "method": "firth"}}),
        "fits": config("stays.csv", fits),
        "scores": config("accounts.csv", scores, outcome="defaulted") | {"grades": {"column": "grade"}},
        "frequency": config("stays.csv", pair, weights={"column": "count", "kind": "frequency"}),
        "sampling": config("stays.csv", pair, weights=sampling),
        "clusters": config("stays.csv", pair, cluster="ward"),
        "both": config("stays.csv", pair, weights=sampling, cluster="ward"),
    }


@cache
def results(folder: Path, table: str) -> pd.DataFrame:
    """One of a run's CSV files, by model and by the row's name in agreement.R."""
    keys = ROW_KEYS[table]
    frame = pd.read_csv(folder / f"{table}.csv", dtype=dict.fromkeys(keys, str))
    return frame.set_index(["model", frame[keys].fillna("").agg("/".join, axis=1)])


def compare(folder: Path) -> tuple[pd.DataFrame, str]:
    """R's figures with ours beside them, and R's versions."""
    write_data(folder)
    for name, config in configs().items():
        (folder / f"{name}.json").write_text(json.dumps(config))
        fitreport(folder, "run", f"{name}.json", "--out", name, "--quiet")
    script = Path(__file__).resolve().with_suffix(".R")
    versions = subprocess.run(["Rscript", script], cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout
    both = pd.read_csv(folder / "r.csv")
    both["ours"] = [
        results(folder / each.run, each.table).loc[(each.model, each.row), each.column] for each in both.itertuples()
    ]
    both["gap"] = (both["ours"] - both["value"]).abs()
    both["relative"], both["errors"] = both["gap"] / both["value"].abs(), both["gap"] / (both["error"] * np.sqrt(2))
    return both, versions


def main() -> int:
    with TemporaryDirectory() as folder:
        both, versions = compare(Path(folder))
    print(f"{versions}.\n")
    print("| Figures | In R | Count | Largest difference | Largest relative difference |\n|---|---|---:|---:|---:|")
    for family, (figures, peer) in FAMILIES.items():
        rows = both[both["family"] == family]
        print(f"| {figures} | {peer} | {len(rows)} | {rows['gap'].max():.0e} | {rows['relative'].max():.0e} |")
    print("\n| Example | Corrected figure | fitreport | `rms::validate` | Difference, in Monte Carlo errors |")
    print("|---|---|---:|---:|---:|")
    for each in both[both["family"] == "optimism"].itertuples():
        measure = each.row.rpartition("/")[2]
        print(f"| {each.run} | `{measure}` | {each.ours:.4f} | {each.value:.4f} | {each.errors:.1f} |")
    agrees = (both["relative"] <= RELATIVE_TOLERANCE) | (both["errors"] <= MONTE_CARLO_ERRORS)
    if not agrees.all():
        print(f"These disagree:\n{both[~agrees].to_string()}", file=sys.stderr)
    return int(not agrees.all())


if __name__ == "__main__":
    sys.exit(main())

"""How near do the expected AUC and accuracy come to the real ones? Prints a table that docs/evidence.md holds.

python benchmarks/expected_figures.py FILE.parquet

The file has the columns `employed`, `predicted_probability` and `batch`, and batch 0 is the baseline. Ours is the US
Census Bureau's American Community Survey for Massachusetts, as NannyML prepared and scored it (employment_MA_*.pq in
github.com/NannyML/nannyml, Apache-2.0): 2015 is batch 0, and 2016 to 2018 are cut into runs of 5,000 rows.
"""

import argparse

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from fitreport.bases import Basis
from fitreport.evaluation.attribution import against_curve
from fitreport.evaluation.expected import figures
from fitreport.evaluation.operating_points import OperatingPoint
from fitreport.evaluation.risk_curve import Chances, curve_of
from fitreport.evaluation.sample import Sample
from fitreport.settings import DecisionRule, Resampling
from fitreport.stats.cases import Cases
from fitreport.stats.scores import Scores
from fitreport.stored.curves import Departure

POINT = OperatingPoint(name="chosen", rule="fixed", threshold=0.5, flags="some", same_from=0.5, same_to=0.5, cut=0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file")
    first, *batches = (
        (Scores(rows.predicted_probability.to_numpy(float)), Cases.of(rows.employed.to_numpy() == 1))
        for _, rows in pd.read_parquet(parser.parse_args().file).groupby("batch")
    )
    curve = curve_of(Sample("m", Basis.EXTERNAL, *first), POINT.cut)
    assert curve
    history: list[Departure] = []
    results: dict[str, list[tuple[float, bool, float]]] = {}
    for scores, cases in batches:
        real = {
            "auc": roc_auc_score(cases.outcome, scores.rank),
            "accuracy": np.mean((scores.rank > 0.5) == cases.outcome),
        }
        for label, chances in {
            "Raw scores": Chances.as_scored(scores),
            "The baseline's curve": Chances.by_curve(curve, scores, cases.weight),
            "The curve, with a history": Chances.by_curve(curve, scores, cases.weight, history),
        }.items():
            found = {row.measure: row for row in figures(scores, chances, cases, POINT, DecisionRule(), Resampling())}
            results.setdefault(label, []).extend(
                (abs(row.estimate - value), row.lower <= value <= row.upper, (row.upper - row.lower) / 2)
                for row, value in ((found[name], value) for name, value in real.items())
            )
        history += filter(None, [against_curve(scores, cases, POINT.cut, curve).departure])
    print("| Chances | AUC: mean error | Range holds | Half-width | Accuracy: mean error | Range holds | Half-width |")
    print("|---" * 7 + "|")
    for label, rows in results.items():
        means = np.reshape(rows, (len(batches), 2, 3)).mean(axis=0)
        cells = (
            f"{error:.5f} | {held * len(batches):.0f} of {len(batches)} | {half:.4f}" for error, held, half in means
        )
        print(f"| {label} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

"""Do the expected ranges hold, and is a planted change traced to its cause? Prints a table of docs/evidence.md.

python benchmarks/attribution.py [--runs 100] [--seed 2] [--only Counts]
"""

import argparse
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from fitreport.bases import Basis
from fitreport.config.schema.oversight import Margins as MarginKeys
from fitreport.evaluation.attribution import against_curve, attribute
from fitreport.evaluation.expected import figures
from fitreport.evaluation.operating_points import OperatingPoint
from fitreport.evaluation.risk_curve import Chances, curve_of, measures_of
from fitreport.evaluation.sample import Sample
from fitreport.evaluation.since_baseline import Change
from fitreport.outcomes.censored.cases import CensoredCases
from fitreport.settings import DecisionRule, Margins, Resampling
from fitreport.stats.cases import Cases
from fitreport.stats.scores import Scores
from fitreport.stored.curves import Attribution, StoredCurve

POINT = OperatingPoint(name="chosen", rule="fixed", threshold=0.5, flags="some", same_from=0.5, same_to=0.5, cut=0.5)
MARGINS, STRETCHES, CLUSTER = Margins(**MarginKeys().model_dump()), 10, 20


@dataclass(frozen=True)
class World:
    """The true log-odds are -1.3 + a + 0.6 b, bent a little. The model's are a third too extreme."""

    rows: int = 2500
    baseline_rows: int = 5000
    design: str = "plain"
    variation: float = 0.0
    """The standard deviation of the level, among batches and among the baseline's tenths."""
    mean: float = 0.0
    spread: float = 1.0
    shift: float = 0.0
    on_a: float = 1.0

    def baseline(self, random: np.random.Generator) -> tuple[Scores, Cases]:
        return World(self.baseline_rows, design=self.design, variation=self.variation).draw(random, STRETCHES)

    def draw(self, random: np.random.Generator, stretches: int = 1) -> tuple[Scores, Cases]:
        rows = self.rows
        a, b = random.normal(self.mean, self.spread, rows), random.normal(size=rows)
        if self.design == "counts":
            a, b = (np.round(2 * each) / 2 for each in (a, b))
        true = -1.3 + self.shift + self.on_a * a + 0.6 * b + 0.15 * np.sin(a + 0.6 * b)
        true += random.normal(0, self.variation, stretches)[np.arange(rows) * stretches // rows]
        cluster = np.arange(rows) // CLUSTER if self.design == "clusters" else None
        if cluster is not None:
            true += random.normal(0, 0.7, cluster.max() + 1)[cluster]
        scores = Scores(expit(4 / 3 * (a + 0.6 * b) - 1.3))
        cases = replace(Cases.of(random.random(rows) < expit(true)), cluster=cluster)
        if self.design == "weights":
            weight = random.lognormal(0, 0.6, rows)
            return scores, replace(cases, weight=weight / weight.mean(), weighting="sampling")
        if self.design == "counts":
            _, first, counts = np.unique(np.c_[a, b, cases.outcome], axis=0, return_index=True, return_counts=True)
            return scores.take(first), replace(cases.take(first), weight=counts * 1.0, weighting="frequency")
        if self.design == "censoring":
            ends, lost = np.where(cases.outcome, random.random(rows), 1.0), random.exponential(2.5, rows)
            seen = replace(cases, outcome=cases.outcome & (ends <= lost))
            return scores, CensoredCases.leaving(seen, np.minimum(ends, lost), lost < ends).on_their_own()
        return scores, cases


CHANGES = {
    "No change": (World(), "none", "none"),
    "Population: narrower": (World(spread=0.4), "population", "none"),
    "Population: riskier": (World(mean=0.6), "population", "none"),
    "Level: log-odds up by 0.5": (World(shift=0.5), "relation", "recalibrate"),
    "Relation: an input loses 60% of its effect": (World(on_a=0.4), "relation", "refit"),
    "Narrower, and the level up": (World(spread=0.4, shift=0.5), "both", "recalibrate"),
}
DESIGNS = {
    "2,500 rows": {},
    "300 rows": {"rows": 300},
    "A baseline of 500": {"baseline_rows": 500},
    "The level varies by 0.15": {"variation": 0.15},
    "Sampling weights": {"design": "weights"},
    "Counts": {"design": "counts"},
    "Clusters": {"design": "clusters"},
    "Censoring": {"design": "censoring"},
}


def observed(scores: Scores, cases: Cases) -> dict[str, float]:
    found = measures_of(scores, cases.outcome.astype(float), cases, scores.rank > POINT.cut)
    return {name: each.value for name, each in found.items()}


def attributed(curve: StoredCurve, before: dict[str, float], scores: Scores, cases: Cases) -> Attribution:
    same = {"model": "m", "basis": Basis.EXTERNAL, "baseline_basis": "external", "lower": np.nan, "upper": np.nan}
    changes = {
        name: Change(measure=name, now=now, before=before[name], change=now - before[name], **same)
        for name, now in observed(scores, cases).items()
    }
    found = attribute(against_curve(scores, cases, POINT.cut, curve), changes, 0.95, MARGINS)
    assert found
    return found


def ranges_hold(curve: StoredCurve, scores: Scores, cases: Cases) -> list[bool]:
    real, cases = observed(scores, cases), cases.as_sampled()
    chances = Chances.by_curve(curve, scores, cases.weight)
    found = {row.measure: row for row in figures(scores, chances, cases, POINT, DecisionRule(), Resampling(0))}
    return [found[name].lower <= real[name] <= found[name].upper for name in ("auc", "accuracy", "prevalence")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--only", choices=DESIGNS)
    arguments = parser.parse_args()
    runs = arguments.runs
    print("| Batches | Ranges hold | " + " | ".join(CHANGES) + " | Wrong cause |\n|" + "---|" * (len(CHANGES) + 3))
    for position, (label, design) in enumerate(DESIGNS.items()):
        if arguments.only not in (None, label):
            continue
        random = np.random.default_rng([arguments.seed, position])
        held, remedies, wrong_causes = [], {name: Counter[str]() for name in CHANGES}, 0
        for _ in range(runs):
            first = World(**design).baseline(random)
            curve, before = curve_of(Sample("m", Basis.EXTERNAL, *first), POINT.cut), observed(*first)
            assert curve
            for name, (world, cause, remedy) in CHANGES.items():
                batch = replace(world, **design).draw(random)
                found = attributed(curve, before, *batch)
                remedies[name][{remedy: "right", "undecided": "open"}.get(found.remedy, "wrong")] += 1
                wrong_causes += found.cause not in (cause, "none") and cause != "both"
                if remedy == "none":
                    held.append(ranges_hold(curve, *batch))
        cells = (f"{each['right'] / runs:.0%}, {each['wrong'] / runs:.0%}" for each in remedies.values())
        shares = ", ".join(f"{share:.0%}" for share in np.mean(held, axis=0))
        print(f"| {label} | {shares} | {' | '.join(cells)} | {wrong_causes / runs / (len(CHANGES) - 1):.1%} |")


if __name__ == "__main__":
    main()

"""False alarms and power of the checks for missing codes, letter case and confidences.

Run: .venv/bin/python benchmarks/alarms_values.py [SEED]
"""

import sys
from collections.abc import Callable

import numpy as np
from scipy.special import expit

from fitreport.data.confidence import is_confidence
from fitreport.data.letter_case import Evidence, Spellings, unlike
from fitreport.data.missing_codes import codes_in, limits_of

random = np.random.default_rng(int(sys.argv[1]) if len(sys.argv) > 1 else 2)
uniform = random.uniform


def size(least: int = 20, most: int = 5000) -> int:
    return int(np.exp(uniform(np.log(least), np.log(most))))


CLEAN: dict[str, Callable[[int], np.ndarray]] = {
    "rounded normal": lambda n: random.normal(uniform(-20, 120), uniform(1, 30), n).round(),
    "heavy tails": lambda n: (random.standard_t(uniform(1.5, 6), n) * uniform(0.5, 20)).round(),
    "counts": lambda n: random.negative_binomial(uniform(0.3, 5), uniform(0.1, 0.9), n) * 1.0,
    "prices": lambda n: np.ceil(random.lognormal(uniform(0, 2), uniform(0.4, 1.2), n)) * random.choice([10, 50]) - 1,
    "amounts": lambda n: random.lognormal(uniform(1, 7), uniform(0.3, 1.5), n).round(),
    "ages capped at 99": lambda n: random.normal(uniform(40, 85), uniform(8, 18), n).clip(18, 99).round(),
    "ratings": lambda n: random.binomial(random.choice([4, 6, 9, 10]), uniform(0.2, 0.8), n) - random.choice([0.0, 2]),
    "biomarkers": lambda n: random.lognormal(uniform(-3, 0), uniform(0.5, 1.3), n).round(2),
}
CODED: dict[str, Callable[[int], tuple[np.ndarray, float]]] = {
    "-999 in BMI": lambda n: (random.normal(27, 4, n).round(1), -999),
    "99 in BMI": lambda n: (random.normal(27, 4, n).round(1), 99),
    "999 in age": lambda n: (random.integers(18, 95, n) * 1.0, 999),
    "-99 in income": lambda n: (random.lognormal(10, 1, n).round(), -99),
    "9999999 in income": lambda n: (random.lognormal(10, 0.7, n).round(), 9999999),
    "9 in a rating of 1 to 5": lambda n: (random.integers(1, 6, n) * 1.0, 9),
    "-1 in a probability": lambda n: (random.beta(2, 5, n), -1),
}


def clean_column(kind: str) -> bool:
    return bool(len(codes_in(CLEAN[kind](size()), is_score=True)))


def clean_batch() -> bool:
    earlier, later = size(100), size(1, 1000)
    values = CLEAN[random.choice(list(CLEAN))](earlier + later)
    return bool(len(codes_in(values[earlier:], limits=limits_of(values[:earlier]))))


def coded_column(kind: str) -> bool:
    values, code = CODED[kind](n := size(50))
    values[: max(2, int(n * uniform(0, 0.3)))] = code
    return code in codes_in(values, is_score=True)


def spellings(effect: float, n: int, labels: tuple[str, ...] = ("North", "north", "NORTH")) -> bool:
    codes = random.choice(3, n, p=None if effect else random.dirichlet([4, 1, 0.5]))
    design, weight, units, shared = random.integers(4), np.ones(n), None, np.zeros(n)
    if design == 1:
        weight, units = random.lognormal(0, 0.7, n), np.arange(n)
    elif design == 2:
        units = np.arange(n) // 4
        codes, shared = codes[units], random.normal(0, 1.5, n)[units]
    elif design == 3:
        weight = (random.random(n) < 0.7) * 1.0
    event = random.random(n) < expit(uniform(-1.5 if effect else -4, 0) + effect * (codes - 1) + shared)
    return bool(unlike(Spellings(labels, np.zeros(3, int), codes), Evidence(event, weight, units)))


def high_probability() -> bool:
    """A score from 0.5 up, calibrated or overstated, beside five yes/no columns of which it knows three."""
    n = size(30)
    flags = random.random((5, n)) < uniform(0.1, 0.9, (5, 1))
    effects = flags * random.normal(0, 1, (5, 1))
    odds = np.abs(effects[:3].sum(axis=0) + random.normal(uniform(0, 2), 1, n))
    event = random.random(n) < expit(odds + effects[3:].sum(axis=0) - random.choice([0, 0, 1, 2]))
    return any(is_confidence(expit(odds), flag, event, np.ones(n), False) for flag in flags)


def confidence(n: int, is_named: bool) -> bool:
    chance = expit(random.normal(uniform(-1, 1), uniform(1, 2.5), n))
    event = random.random(n) < chance
    return is_confidence(np.maximum(chance, 1 - chance), chance > 0.5, event, np.ones(n), is_named)


def report(what: str, trials: int, trial: Callable[..., bool], *arguments: object) -> None:
    print(f"{what:<66}{np.mean([trial(*arguments) for _ in range(trials)]):7.2%} of {trials:,}")


if __name__ == "__main__":
    for name in CLEAN:
        report(f"Codes, false alarms: {name}", 1000, clean_column, name)
    report("Codes, false alarms: a later batch", 3000, clean_batch)
    for name in CODED:
        report(f"Codes, found: {name}", 200, coded_column, name)
    report("Letter case, false alarms", 2000, lambda: spellings(0, size()))
    for rows in (60, 300, 1000):
        report(f"Letter case, found: words, odds ratio 2.7 a step, {rows} rows", 150, spellings, 1, rows)
        report(f"Letter case, found: genotypes, {rows} rows", 150, spellings, 1, rows, ("AA", "Aa", "aa"))
    report("Confidence, false alarms", 2000, high_probability)
    for rows in (50, 200, 1000):
        for named in (True, False):
            report(
                f"Confidence, found: {'with' if named else 'no'} telling name, {rows} rows",
                200,
                confidence,
                rows,
                named,
            )

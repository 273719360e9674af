"""Seeded tables and formulas, which may end only in figures or in a refusal."""

import random
from contextlib import suppress

import numpy as np
import pandas as pd

from fitreport.errors import InputError

TERMS = ["x", "k", "g", "C(k)", "x:g", "g*k", "log(x)", "poly(x, 2)", "ns(x, 3)", "scale(k)", "I(x > 1)", ".", "1"]
LEVELS = ["a", "B b", "<b>é", "{{x}}", "$1$", "=1+1", 'q"r', "年龄", "p,q;r"]


def table(seed):
    chance = np.random.default_rng(seed)
    n = chance.choice([4, 12, 60])
    x = chance.lognormal(size=n).round(chance.choice([1, 2, 6])) * chance.choice([1, 1, 2**30, 2**-30])
    return pd.DataFrame(
        {
            "g": chance.choice(chance.choice(LEVELS, 3), n),
            "x": np.where(chance.random(n) < 0.05, np.nan, x),
            "k": chance.integers(chance.choice([1, 3, 3]), size=n),
            "y": chance.permutation(n) < max(1, n * chance.choice([0.05, 0.5])),
        }
    )


def as_saved(frame, chance):
    separator = chance.choice(",;\t|")
    decimal = "," if separator in ";\t" and chance.random() < 0.5 else "."
    lines = frame.to_csv(index=False, sep=separator, decimal=decimal, quoting=chance.choice([0, 1])).splitlines()
    lines.insert(chance.randint(1, len(lines)), chance.choice(["", separator * 3]))
    above = chance.choice([[], ["Loans, by region", ""], ["Loans" + separator * 3], [f"sep={separator}"]])
    below = chance.choice([[], ["", "Source: the ledger"], [separator.join(["Total", "9", "9", "1"])]])
    return chance.choice(["\n", "\r\n"]).join(above + lines + below)


def test_any_way_of_saving_gives_the_stored_rows(load):
    for seed in range(60):
        frame = table(seed).fillna(0.5)
        chance = random.Random(seed)
        saved = as_saved(frame, chance).encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
        pd.testing.assert_frame_equal(load(saved, "y ~ g + x + k").frame, load(frame, "y ~ g + x + k").frame)


def test_a_damaged_text_gives_rows_or_a_refusal(load):
    loaded = []
    for seed in range(200):
        chance = random.Random(seed)
        signs = list(as_saved(table(seed), chance))[: chance.choice([5, 30, 10_000])]
        for _ in range(chance.randint(1, 4)):
            signs[chance.randrange(len(signs))] = chance.choice(["", *'",;\t\n\r -%(x\0\ufeff'])
        with suppress(InputError):
            loaded.append(load("".join(signs), "y ~ ."))
    assert 0 < len(loaded) < 200
    assert all(len(each.frame) == each.summary.rows_used and each.frame.notna().all(axis=None) for each in loaded)


def test_any_table_and_formula_give_findings_or_a_refusal(analyse):
    estimates = []
    for seed in range(12):
        chance = random.Random(seed)
        model = {"formula": "y ~ " + " + ".join(chance.sample(TERMS, chance.randint(1, 3)))}
        config = {"models": {"m": model}, "bootstrap": {"replicates": 5}, "subgroups": chance.choice([[], ["g"]])}
        with suppress(InputError):
            estimates += analyse(config, table(seed))[0].estimates
    assert estimates
    assert [row for row in estimates if not np.isfinite(row.estimate) and not row.note] == []

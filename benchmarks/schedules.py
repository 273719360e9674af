"""How often do the standard checks raise a false alarm in two years, and how soon do they catch a fault?

python benchmarks/schedules.py [--schedules 1000]

Prints tables that docs/evidence.md holds. A schedule draws its baseline and its batches from pools of simulated ones,
which saves most of the time.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import cycle, islice

import alarms_inputs
import numpy as np
from schedule_worlds import Fault, World, draw, record

from fitreport.config.schema.oversight import Margins as Defaults
from fitreport.monitoring.checks import CheckResult
from fitreport.monitoring.standard import standard_checks
from fitreport.monitoring.standard.inputs import alarm_level
from fitreport.monitoring.standard.protocol import HORIZON, Schedule
from fitreport.settings import Margins
from fitreport.stored.summary import RunSummary

MARGINS = Margins(**Defaults().model_dump())
BASELINES, WITH_INPUTS = 400, 150
SOUND_BATCHES = 6
"""Those before a fault begins."""
WORLDS = (
    World(100),
    World(300),
    World(5000),
    World(150, 1500, rate=0.04),
    World(200, 400, rate=0.45, auc=0.7),
    World(150, 1500, auc=0.88, design="skewed"),
    World(200, 2000, design="weights"),
    World(400, 2000, design="clusters"),
)
FAULTS = (
    ("Observed over expected 1.37", Fault(ratio=1.37), 3),
    ("Observed over expected 0.7", Fault(ratio=0.7), 6),
    ("AUC from 0.76 to 0.67", Fault(auc=0.67), 6),
    ("Slope 1.5", Fault(slope=1.5), 6),
    ("Random scores", Fault(slope=0), 1),
    ("Constant scores", Fault(is_constant=True), 1),
)
AT_THE_MARGIN = (
    ("auc", Fault(auc=0.71)),
    ("observed_expected", Fault(ratio=1.25)),
    ("calibration_slope", Fault(slope=0.7)),
)


@cache
def pool(world: World, rows: int, fault: Fault, size: int) -> list[RunSummary]:
    random = np.random.default_rng([2, *repr((world, rows, fault)).encode()])
    return [record(*draw(world, rows, fault, random)) for _ in range(size)]


def checked(baseline: RunSummary, batches: Sequence[RunSummary]) -> list[CheckResult]:
    dated = tuple(replace(each, as_of=f"{at:02}") for at, each in enumerate(batches))
    schedule = Schedule(model="m", baseline=baseline, baseline_model="m", batches=dated, margins=MARGINS)
    return [check for check in standard_checks(schedule) if check.against_baseline]


def simulate(world: World, fault: Fault, sound: int, faulty: int, schedules: int) -> list[list[CheckResult]]:
    """The checks after each schedule's last batch. Their steps hold the evidence after the earlier ones."""
    random, size = np.random.default_rng(1), 300 if world.rows > 1000 else 4000 if world in WORLDS[:2] else 1600
    baselines = pool(replace(world, rows=0), world.baseline_rows, Fault(), BASELINES)
    parts = [(pool(world, world.rows, Fault(), size), sound)]
    parts += [(pool(world, world.rows, fault, min(size // 5, 400)), faulty)] if faulty else []
    return [
        checked(baseline, [each[at] for each, n in parts for at in random.choice(len(each), n, replace=False)])
        for baseline in islice(cycle(baselines), schedules)
    ]


def has_alarm(checks: list[CheckResult], start: int = 0) -> bool:
    return any(step.evidence >= 1 and int(step.as_of) >= start for check in checks for step in check.steps)


def label(world: World) -> str:
    setting = ", ".join(filter(None, (f"{world.rate:.0%}", str(world.auc), world.design)))
    return f"{world.rows:,} | {world.baseline_rows:,} | {setting}"


def alarms_on_inputs(world: World) -> list[bool]:
    """Of the checks that need no outcome, on the scores and one input."""
    columns = ("normal", "8 levels")
    least = (
        min(min(alarms_inputs.schedule(kind, world.rows, world.baseline_rows, "", HORIZON)) for kind in columns)
        for _ in range(WITH_INPUTS)
    )
    return [each <= alarm_level(len(columns)) for each in least]


def false_alarms(world: World, schedules: int) -> str:
    found = simulate(world, Fault(), HORIZON, 0, schedules)
    on_inputs = alarms_on_inputs(world) if world in WORLDS[:3] else []
    cells = [f"{np.mean([has_alarm([each[at]]) for each in found]):.1%}" for at in range(3)]
    cells.append(f"{np.mean(on_inputs):.1%}" if on_inputs else "not run")
    alarms = [has_alarm(each) or other for each, other in zip(found, cycle(on_inputs or [False]))]
    passes = [{check.verdict for check in each} == {"pass"} for each in found]
    return f"| {label(world)} | {' | '.join(cells)} | {np.mean(alarms):.1%} | {np.mean(passes):.0%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--schedules", type=int, default=1000, help="for the first two settings; the rest take two fifths"
    )
    schedules = parser.parse_args().schedules
    fewer = 2 * schedules // 5
    print("| Rows | Baseline | Events, AUC | AUC | O/E | Slope | Inputs | Any | Pass at the end |\n|" + "---:|" * 9)
    for world in WORLDS:
        print(false_alarms(world, schedules if world in WORLDS[:2] else fewer), flush=True)
    print("\n| Fault | Caught within | 100 rows | 300 | 5,000 |\n|---|" + "---:|" * 4)
    for name, fault, within in FAULTS:
        found = (simulate(world, fault, SOUND_BATCHES, within, fewer) for world in WORLDS[:3])
        cells = (np.mean([has_alarm(each, SOUND_BATCHES) for each in one]) for one in found)
        print(f"| {name} | {within} | {' | '.join(f'{each:.0%}' for each in cells)} |", flush=True)
    print("\n| Passes at the margin, 300 rows | In its first batch | Its third | Its twelfth |\n|---|" + "---:|" * 3)
    for at, (name, fault) in enumerate(AT_THE_MARGIN):
        found = (simulate(WORLDS[1], fault, SOUND_BATCHES, batches, fewer) for batches in (1, 3, 12))
        cells = (np.mean([each[at].verdict == "pass" for each in one]) for one in found)
        print(f"| `{name}` | {' | '.join(f'{each:.0%}' for each in cells)} |", flush=True)


if __name__ == "__main__":
    main()

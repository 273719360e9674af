"""How often a run is stopped because the rows with no follow-up time would bias the risk."""

import numpy as np

from fitreport.outcomes.censored.reading import missing_times_shift_events

RUNS = 2_000
LOST = {
    "at random (a false alarm)": lambda share: (share, share),
    "of the non-events only": lambda share: (0, share),
    "of the events only": lambda share: (share, 0),
}


def alarm_rate(lost, least_rows: int, least_share: float, random: np.random.Generator) -> float:
    alarms = 0
    for _ in range(RUNS):
        rows = int(np.exp(random.uniform(np.log(least_rows), np.log(20_000))))
        event = random.random(rows) < np.exp(random.uniform(np.log(0.02), np.log(0.8)))
        chance = np.where(event, *lost(random.uniform(least_share, 0.6)))
        alarms += missing_times_shift_events(event, random.random(rows) >= chance)
    return alarms / RUNS


if __name__ == "__main__":
    random = np.random.default_rng(1)
    for least_rows, least_share in ((30, 0.005), (500, 0.15)):
        print(f"{least_rows} to 20,000 rows, 2% to 80% events, {least_share:.1%} to 60% of times missing")
        for name, lost in LOST.items():
            print(f"  {name}: {alarm_rate(lost, least_rows, least_share, random):.2%}")

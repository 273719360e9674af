"""How fast is a run, beside the peers? Prints the tables that docs/speed.md holds.

python benchmarks/speed.py [--replicates] [--classes] [--cox] [--commands] [--scale] [--counted] [--search]
    [--recipes] [--history]

With no flag it runs every part. It needs Linux, two idle cores, R with rms, pROC, nnet and MASS, and rapidstats.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import speed_classes
import speed_commands
import speed_counted
import speed_cox
import speed_history
import speed_recipes
import speed_replicates
import speed_scale
import speed_search
from speed_harness import fitreport, hardware, refit_job, score_job

PARTS = {
    "replicates": speed_replicates,
    "classes": speed_classes,
    "cox": speed_cox,
    "commands": speed_commands,
    "scale": speed_scale,
    "counted": speed_counted,
    "search": speed_search,
    "recipes": speed_recipes,
    "history": speed_history,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, part in PARTS.items():
        parser.add_argument(f"--{name}", action="store_true", help=part.__doc__.splitlines()[0])
    asked = [name for name, chosen in vars(parser.parse_args()).items() if chosen]
    print(hardware(), flush=True)
    with TemporaryDirectory(prefix="fitreport-speed-") as name:
        folder = Path(name)
        # Compiling is timed apart, so every other run must find it done.
        for job in (refit_job(folder, 10_000, 10), score_job(folder, 100_000)):
            fitreport("run", *job.flags, "--replicates", 50, "--out", folder / "warm")
        for part in asked or PARTS:
            print("\n" + PARTS[part].measure(folder), flush=True)


if __name__ == "__main__":
    main()

# What the rules share: the shape of the run, and the command that runs a stage.

import json
import os
import shlex
import sys
from pathlib import Path

from fitreport.resources import PACKAGE
from fitreport.stages.folder import HALVES

JOBS = json.loads(Path("plan/jobs.json").read_text(encoding="utf-8"))
MODELS = range(JOBS["models"])
SHARDS = range(JOBS["shards"])

CODE = "plan/code-analysis.json"
SCORED_ROWS = ["ingest/rows.msgpack", "plan/policy.json", *expand("fit/{model}/scores.msgpack", model=MODELS)]
DESIGNS = expand("fit/{model}/design.msgpack", model=MODELS)
CUTS = [*SCORED_ROWS, "sweep/cuts.msgpack"]
REPLICATES = [*CUTS, "plan/resampling.json", *expand("bootstrap/{shard}/{model}.msgpack", shard=SHARDS, model=MODELS)]


wildcard_constraints:
    model=r"\d+",
    shard=r"\d+",
    half=r"\d",


def stage(arguments):
    """The command that runs a module of fitreport.stages, with all that it prints going to the rule's log."""
    # Both run the same stage. The first asks a process that has the libraries loaded: see runner/warm.py.
    warm, cold = ["-I", "-S", str(PACKAGE / "runner/warm_job.py")], ["-P", "-m", "fitreport.stages"]
    program = shlex.join([sys.executable, *(warm if "FITREPORT_WARM" in os.environ else cold)])
    # Snakemake would take a brace in either path for the start of a placeholder.
    return " ".join([program.replace("{", "{{").replace("}", "}}"), arguments, "> {log:q} 2>&1"])


def if_needed(name, path):
    return [path] if name in JOBS["optional"] else []


def record_graph(last):
    """Write which rule reads which, for the report's appendix. Like the plan, it is rewritten only when it differs."""
    graph, pending = {}, [last]
    while pending:
        reader = workflow.get_rule(pending.pop())
        sources = [other.name for other in workflow.rules if any(map(other.is_producer, reader.input))]
        graph[reader.name] = sources
        pending += [name for name in sources if name not in graph]
    text = json.dumps({each.name: graph[each.name] for each in workflow.rules if each.name in graph}).encode()
    path = Path("plan/graph.json")
    if not path.exists() or path.read_bytes() != text:
        path.write_bytes(text)


def show_refusal():
    refusal = Path("logs/refusal.log")
    if refusal.exists():
        print(refusal.read_text(encoding="utf-8"), file=sys.stderr)

"""What an export holds. It is worked out with the run, while the rows are at hand."""

from dataclasses import dataclass, replace
from typing import Any

from fitreport import artifacts
from fitreport.estimates import FEWEST_SHOWN, Alert, Estimate
from fitreport.monitoring.monitor import Findings
from fitreport.sharing import distributions, frozen, groups, thresholds
from fitreport.sharing.names import Aliases
from fitreport.sharing.redaction import SUMMARY, Redaction
from fitreport.sharing.thresholds import Move
from fitreport.stored.audit import TRAIL, Trail
from fitreport.stored.summary import RunSummary, StoredEstimate, score_name
from fitreport.words import some_of

DISTRIBUTIONS, BASELINE_DISTRIBUTIONS = "distributions.json", "inputs/baseline/distributions.json"
BASELINE_MANIFEST = "inputs/baseline/manifest.json"


@dataclass(frozen=True)
class Export:
    findings: Findings
    records: dict[str, str]
    """The JSON files, by their names in the results folder."""
    left_out: dict[str, str]
    """The frozen models that are not among them, each with why."""
    aliases: Aliases


def export_of(redaction: Redaction, files: dict[str, str]) -> Export:
    """`files` are the run's own, by their names in the results folder. Only those of a known kind are passed on."""
    redaction = _for_outsiders(redaction)
    rows, aliases, models = redaction.rows, redaction.aliases, redaction.whole.models
    moves = {model.summary.name: thresholds.mover(model.summary, rows) for model in models}
    tuned = {each.summary.name: moves[each.summary.name] for each in models if each.classification.points[0].is_tuned}
    for summary, cut in ((each.summary, cut.name) for each in redaction.whole.class_models for cut in each.cuts):
        name = score_name(summary.name, cut)
        moves[name] = tuned[name] = thresholds.mover(summary, rows, cut)

    def moved(model: str, row: StoredEstimate) -> StoredEstimate:
        return thresholds.moved_figure(row, tuned.get(score_name(model, row.class_name)))

    def own_run(summary: RunSummary) -> RunSummary:
        models, expected = (
            {name: tuple(moved(name, row) for row in own) for name, own in part.items()}
            for part in (summary.models, summary.expected)
        )
        return aliases.applied(replace(summary, models=models, expected=expected, tallies=(), sketch=""))

    def another_run(summary: RunSummary) -> RunSummary:
        large = {row.group for figures in summary.models.values() for row in figures}
        checks = (each if each.group in large else aliases.applied(each) for each in summary.checks)
        audit = aliases.applied(summary.audit)
        # Its warnings may name rows and levels that this run knows nothing of.
        return replace(summary, checks=tuple(checks), warnings=(), tallies=(), sketch="", audit=audit)

    records = {SUMMARY: own_run(redaction.summary)} | redaction.earlier_runs(another_run)
    records[DISTRIBUTIONS] = distributions.with_pooled_levels(files[DISTRIBUTIONS], redaction.hidden_levels)
    if BASELINE_DISTRIBUTIONS in files:
        records[BASELINE_DISTRIBUTIONS] = distributions.of_baseline(files[BASELINE_DISTRIBUTIONS], rows)
    if (trail := f"inputs/{TRAIL}") in files:
        records[trail] = aliases.applied(artifacts.from_json(files[trail], Trail))
    if BASELINE_MANIFEST in files:
        manifest = artifacts.from_json(files[BASELINE_MANIFEST], dict[str, Any])
        records[BASELINE_MANIFEST] = manifest | {"config": safe_config(manifest["config"], aliases)}
    texts = {name: artifacts.to_json(records[name]).decode() for name in sorted(records)}
    kept, left_out = frozen.passed_on(files, rows, tuned)
    findings = _with_note(_with_moves(redaction.findings, moves, tuned), redaction.hidden)
    return Export(findings, texts | kept, left_out, aliases)


def safe_config(config: dict[str, Any], aliases: Aliases) -> dict[str, Any]:
    """A config, as written, without the literals of its query and the names of rare levels."""
    if (sql := config.get("data", {}).get("sql")) and sql.get("query"):
        from fitreport.data.sql_text import without_literals  # Late: it loads sqlglot.

        config = config | {"data": config["data"] | {"sql": sql | {"query": without_literals(sql["query"])}}}
    if references := config.get("fairness"):
        config = config | {"fairness": {column: aliases.name(column, level) for column, level in references.items()}}
    return aliases.applied(config)


def _for_outsiders(redaction: Redaction) -> Redaction:
    """Guards against subtraction. A small group of an earlier run is a rare level, unless this run has rows of it."""
    levels = {column: dict(sizes) for column, sizes in redaction.rows.levels.items()}
    runs = filter(None, (*(redaction.history or ()), redaction.baseline))
    for group, _ in sorted(key for run in runs for key in groups.hidden_in(run, False).small):
        column, _, label = group.partition("=")
        if column in levels:
            levels[column].setdefault(label, 0)
    return replace(redaction, rows=replace(redaction.rows, levels=levels), against_subtraction=True)


def _with_moves(findings: Findings, moves: dict[str, Move], tuned: dict[str, Move]) -> Findings:
    """`tuned` are the moves of the models whose chosen threshold was picked from the scores."""

    def moved(row: Estimate) -> Estimate:
        return thresholds.moved_figure(
            row, (tuned if row.point == "chosen" else moves).get(score_name(row.model, row.class_name))
        )

    return replace(
        findings,
        models=tuple(thresholds.with_moved_points(model, moves[model.summary.name]) for model in findings.models),
        class_models=tuple(thresholds.with_moved_cuts(model, moves) for model in findings.class_models),
        estimates=tuple(map(moved, findings.estimates)),
        expected=tuple(replace(each, estimates=tuple(map(moved, each.estimates))) for each in findings.expected),
    )


def _with_note(findings: Findings, hidden: groups.Hidden) -> Findings:
    if not hidden.covering:
        return findings
    covering = some_of(f"'{group}'" for group in sorted({group for group, _ in hidden.covering}))
    text = (
        f"This copy leaves out the figures of {covering}. Taken from the totals, they would give those of a group of "
        f"fewer than {FEWEST_SHOWN} cases."
    )
    return replace(findings, alerts=(*findings.alerts, Alert("note", text, topic="groups")))

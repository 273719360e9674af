"""What an export holds. It is worked out with the run, while the rows are at hand."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from math import inf, isnan
from typing import Any

from fitreport import artifacts
from fitreport.estimates import FEWEST_SHOWN, Alert, is_small
from fitreport.monitoring.monitor import Findings
from fitreport.report.renderers import csv_tables
from fitreport.report.sharing import frozen, groups, names, thresholds
from fitreport.report.sharing.findings import hidden_levels, without_individuals
from fitreport.report.sharing.rows import RowValues, hidden_among, neighbour, rows_at, short_of
from fitreport.report.sharing.thresholds import Move
from fitreport.stats.arrays import Floats
from fitreport.stored.frozen import file_name, load_frozen
from fitreport.stored.summary import Distribution, Distributions, RunSummary
from fitreport.words import some_of

SUMMARY, BASELINE, HISTORY = "summary.json", "inputs/baseline/summary.json", "inputs/history.json"
DISTRIBUTIONS, BASELINE_DISTRIBUTIONS = "distributions.json", "inputs/baseline/distributions.json"
BASELINE_MANIFEST = "inputs/baseline/manifest.json"


@dataclass(frozen=True)
class Export:
    findings: Findings
    records: dict[str, str]
    """The JSON files, by their names in the results folder."""
    left_out: dict[str, str]
    """The frozen models that are not among them, each with why."""
    aliases: names.Aliases
    other_meanings: tuple[str, ...]

    @property
    def files(self) -> dict[str, str]:
        return csv_tables.files(self.findings) | self.records

    def shown(self, config: dict[str, Any]) -> dict[str, Any]:
        """A config, as written, without the literals of its query and the names of rare levels."""
        if (sql := config.get("data", {}).get("sql")) and sql.get("query"):
            from fitreport.data.sql_text import without_literals  # Late: it loads sqlglot.

            config = config | {"data": config["data"] | {"sql": sql | {"query": without_literals(sql["query"])}}}
        if references := config.get("fairness"):
            hidden = {column: self.aliases.get(column, {}).get(level, level) for column, level in references.items()}
            config = config | {"fairness": hidden}
        return names.renamed(config, self.aliases, frozenset(self.other_meanings))


def baseline_in(files: dict[str, str]) -> RunSummary | None:
    return artifacts.from_json(files[BASELINE], RunSummary) if BASELINE in files else None


def export_of(findings: Findings, files: dict[str, str], rows: RowValues) -> Export:
    """`files` are the run's own, by their names in the results folder. Only those of a known kind are passed on."""
    baseline, history = baseline_in(files), artifacts.from_json(files.get(HISTORY, "[]"), list[RunSummary])
    rows = _with_earlier_groups(rows, [*history, baseline] if baseline else history)
    hidden = groups.hidden_groups(findings, rows, against_subtraction=True)
    moves = {model.summary.name: thresholds.mover(model.summary, rows) for model in findings.models}
    chosen = {model.summary.name: model.classification.points[0] for model in findings.models}
    tuned = {name: move for name, move in moves.items() if chosen[name].is_tuned}
    shown = _with_moves(without_individuals(findings, rows, baseline, against_subtraction=True), moves, tuned)
    aliases, others = names.aliases_of(rows), names.other_meanings(rows)

    def of_another_run(summary: RunSummary) -> RunSummary:
        summary = groups.summary_without(summary, groups.hidden_in(summary, True))
        large = {row.group for figures in summary.models.values() for row in figures}
        checks = (each if each.group in large else names.renamed(each, aliases, others) for each in summary.checks)
        # Its warnings may name rows and levels that this run knows nothing of.
        return replace(summary, checks=tuple(checks), warnings=())

    own = groups.summary_without(artifacts.from_json(files[SUMMARY], RunSummary), hidden)
    records: dict[str, Any] = {SUMMARY: names.renamed(_own_summary(own, findings, shown, tuned), aliases, others)}
    if baseline:
        records[BASELINE] = of_another_run(baseline)
    if HISTORY in files:
        records[HISTORY] = list(map(of_another_run, history))
    stored = artifacts.from_json(files[DISTRIBUTIONS], Distributions)
    records[DISTRIBUTIONS] = _with_pooled_levels(stored, hidden_levels(rows, hidden, True))
    if BASELINE_DISTRIBUTIONS in files:
        stored = artifacts.from_json(files[BASELINE_DISTRIBUTIONS], Distributions)
        records[BASELINE_DISTRIBUTIONS] = _with_pooled_levels(_without_deciles(stored, rows), {})
    texts = {name: artifacts.to_json(records[name]).decode() for name in sorted(records)}
    models, left_out = _frozen_models(files, rows, tuned)
    export = Export(_with_note(shown, hidden), texts | models, left_out, aliases, tuple(sorted(others)))
    if BASELINE_MANIFEST not in files:
        return export
    manifest = artifacts.from_json(files[BASELINE_MANIFEST], dict[str, Any])
    text = artifacts.to_json(manifest | {"config": export.shown(manifest["config"])}).decode()
    return replace(export, records=export.records | {BASELINE_MANIFEST: text})


def binned_summaries(findings: Findings, shown: Findings, files: dict[str, str], rows: RowValues) -> dict[str, str]:
    """The summaries among `files`, without the figures of small groups. Each verdict stays."""

    def of_another_run(summary: RunSummary) -> RunSummary:
        return groups.summary_without(summary, groups.hidden_in(summary, False))

    hidden = groups.hidden_groups(findings, rows, against_subtraction=False)
    own = groups.summary_without(artifacts.from_json(files[SUMMARY], RunSummary), hidden)
    records: dict[str, Any] = {SUMMARY: _own_summary(own, findings, shown, {})}
    if baseline := baseline_in(files):
        records[BASELINE] = of_another_run(baseline)
    if HISTORY in files:
        records[HISTORY] = list(map(of_another_run, artifacts.from_json(files[HISTORY], list[RunSummary])))
    return {name: artifacts.to_json(record).decode() for name, record in records.items()}


def _with_earlier_groups(rows: RowValues, runs: list[RunSummary]) -> RowValues:
    """A small group of an earlier run is a rare level too, unless this run has rows of it."""
    levels = {column: dict(sizes) for column, sizes in rows.levels.items()}
    for group, _ in sorted(key for run in runs for key in groups.hidden_in(run, False).small):
        column, _, label = group.partition("=")
        if column in levels:
            levels[column].setdefault(label, 0)
    return replace(rows, levels=levels)


def _with_moves(findings: Findings, moves: dict[str, Move], tuned: Collection[str]) -> Findings:
    """`tuned` are the models whose chosen threshold was picked from the scores."""

    def moved(row: Any) -> Any:
        is_tuned = row.model in (tuned if row.point == "chosen" else moves)
        return thresholds.moved_figure(row, moves[row.model]) if is_tuned else row

    return replace(
        findings,
        models=tuple(thresholds.with_moved_points(model, moves[model.summary.name]) for model in findings.models),
        estimates=tuple(map(moved, findings.estimates)),
        expected=tuple(replace(each, estimates=tuple(map(moved, each.estimates))) for each in findings.expected),
    )


def _own_summary(summary: RunSummary, findings: Findings, shown: Findings, tuned: dict[str, Move]) -> RunSummary:
    warnings = summary.warnings
    for alert in (alert for alert in findings.alerts if alert.without_rows):
        warnings = tuple(text.replace(alert.text, alert.without_rows) for text in warnings)
    checks = zip(summary.checks, shown.monitoring.checks, strict=True)

    def moved(by_model: dict[str, Any]) -> dict[str, Any]:
        return {
            name: tuple(thresholds.moved_figure(row, tuned[name]) for row in rows) if name in tuned else rows
            for name, rows in by_model.items()
        }

    return replace(
        summary,
        warnings=warnings,
        checks=tuple(groups.blank(stored) if isnan(check.estimate) else stored for stored, check in checks),
        models=moved(summary.models),
        expected=moved(summary.expected),
    )


def _with_note(findings: Findings, hidden: groups.Hidden) -> Findings:
    if not hidden.covering:
        return findings
    covering = some_of(f"'{group}'" for group in sorted({group for group, _ in hidden.covering}))
    text = (
        f"This copy leaves out the figures of {covering}. Taken from the totals, they would give those of a group of "
        f"fewer than {FEWEST_SHOWN} cases."
    )
    return replace(findings, alerts=(*findings.alerts, Alert("note", text)))


def _with_pooled_levels(stored: Distributions, hidden: dict[str, set[str]]) -> Distributions:
    pooled = {name: _pooled(each, hidden.get(name, ())) for name, each in stored.predictors.items() if each.levels}
    return replace(stored, predictors=stored.predictors | pooled)


def _without_deciles(stored: Distributions, rows: RowValues) -> Distributions:
    """In a baseline of an earlier release, each edge is the value of one of its rows."""
    return replace(
        stored,
        scores={name: _with_moved_edges(each, rows.scores(name)) for name, each in stored.scores.items()},
        predictors={name: _with_moved_edges(each, rows.numbers(name)) for name, each in stored.predictors.items()},
    )


def _with_moved_edges(bins: Distribution, values: Floats) -> Distribution:
    """Unless many rows share an edge, it moves up, but past no row of this run."""
    if not bins.edges:
        return bins
    edges = (
        short_of(edge, min(neighbour(values, edge, upward=True), following))
        if is_small(rows_at(values, edge))
        else edge
        for edge, following in zip(bins.edges, (*bins.edges[1:], inf), strict=True)
    )
    return replace(bins, edges=tuple(edges))


def _pooled(bins: Distribution, hidden: Collection[str]) -> Distribution:
    """The hidden levels join the bin of all others, which is then empty or large."""
    levels = bins.levels or ()
    sizes = dict(zip((*levels, ""), bins.counts, strict=False))
    pooled = hidden_among(sizes | dict.fromkeys(sizes.keys() & hidden, FEWEST_SHOWN), True).union(hidden)
    kept = [place for place, level in enumerate(levels) if level not in pooled]

    def joined(counts: tuple[float, ...]) -> tuple[float, ...]:
        rest = sum(count for place, count in enumerate(counts[:-1]) if place not in kept)
        return *(counts[place] for place in kept), rest, counts[-1]

    shown = tuple(levels[place] for place in kept)
    return replace(bins, levels=shown, counts=joined(bins.counts), dropped=bins.dropped and joined(bins.dropped))


def _frozen_models(
    files: dict[str, str], rows: RowValues, tuned: dict[str, Move]
) -> tuple[dict[str, str], dict[str, str]]:
    """The text of those that are safe, and the reason for each of the others."""
    kept, left_out = {}, {}
    for name in (name for name in files if name.startswith(("models/", "inputs/frozen-"))):
        model = load_frozen(files[name].encode(), name)
        if reason := frozen.why_unsafe(model.equation, rows):
            left_out[name] = reason
            continue
        is_tuned = model.name in tuned and name == file_name(model.name)
        threshold = tuned[model.name](model.threshold) if is_tuned else model.threshold
        safe = replace(model, equation=model.equation.without_ranges(), threshold=threshold)
        kept[name] = files[name] if safe == model else artifacts.to_json(safe).decode()
    return kept, left_out

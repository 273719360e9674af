"""Every stage, with the artifacts that it reads and writes. It loads no NumPy, as Snakemake imports it."""

from dataclasses import replace
from typing import Any

from fitreport.stages.declarations import (
    ALTERNATIVES,
    ANALYSIS_CODE,
    ATTACHMENTS,
    BASELINE_DISTRIBUTIONS,
    BATCH,
    BINNED_FILES,
    CALIBRATION,
    CLASSIFICATION,
    COLUMNS,
    COMPARISONS,
    CONFIG,
    CONFIG_YAML,
    COSTS,
    DATA_SUMMARY,
    DECISION,
    DESIGN,
    DISCRIMINATION,
    DISTRIBUTIONS,
    DOCX,
    EFFECTS,
    EQUATION,
    EXPECTED,
    EXPORT,
    EXTRAS,
    FIGURES,
    FIGURES_CONFIG,
    FILES,
    FINDINGS,
    FOLDS,
    FOLLOW_UP,
    FRAME,
    FROZEN,
    FURTHER_COLUMNS,
    GIVEN,
    GRADE_EDGES,
    GRADES,
    GRAPH,
    HAS_OUTCOMES,
    HEADLINE,
    HISTORY_RECORD,
    HTML,
    INPUTS,
    KEPT,
    LACK_OF_FIT,
    MANIFEST,
    MODEL,
    MODEL_SUMMARY,
    ORIGINS,
    OUT_OF_FOLD,
    PDF,
    PDF_WARNINGS,
    POINTS,
    PROVENANCE,
    RECEIPT,
    REPLICATES,
    REPORT_CODE,
    REPORT_FILES,
    REQUEST,
    RESAMPLING,
    ROWS,
    SCORES,
    SHARDS,
    SHIFTS,
    SHOWN,
    SOURCES,
    SUBGROUPS,
    SWEEPS,
    TEMPLATES,
    UNUSED_COLUMNS,
    UNUSED_ROWS,
    UNUSED_SCORES,
    VALIDATION,
)
from fitreport.stages.records import Artifact, Shape, Stage

_SCORED: tuple[Artifact[Any], ...] = (ROWS, SCORES, OUT_OF_FOLD, DECISION)
_RESAMPLED: tuple[Artifact[Any], ...] = (*_SCORED, POINTS, RESAMPLING, REPLICATES)
_FLAGGED: tuple[Artifact[Any], ...] = (*_RESAMPLED, REQUEST, UNUSED_ROWS, UNUSED_SCORES)

# fmt: off
_ANALYSIS = (
    Stage("ingest", "Reading the data", "ingest:run", memory=8,
          reads=(ANALYSIS_CODE, REQUEST, INPUTS, FRAME),
          writes=(COLUMNS, FURTHER_COLUMNS, UNUSED_COLUMNS, UNUSED_ROWS, ROWS, DATA_SUMMARY, SOURCES,
                  HAS_OUTCOMES)),
    Stage("fit", "Fitting and scoring", "fit:run", each="model", memory=20,
          reads=(MODEL, FROZEN, GIVEN, COLUMNS, UNUSED_COLUMNS, UNUSED_ROWS, ROWS, SOURCES),
          writes=(MODEL_SUMMARY, SCORES, DESIGN, EQUATION, UNUSED_SCORES)),
    Stage("cross_validation", "Cross-validating", "cross_validation:run", each="model", memory=20,
          when=lambda config: config.needs_folds,
          reads=(ROWS, SCORES, DECISION, FOLDS, GIVEN, DESIGN, MODEL, MODEL_SUMMARY, SOURCES, COLUMNS),
          writes=(OUT_OF_FOLD,)),
    Stage("thresholds", "Trying every threshold", "questions:thresholds",
          reads=(*_SCORED, REQUEST, UNUSED_ROWS, UNUSED_SCORES), writes=(POINTS,)),
    Stage("bootstrap", "Resampling", "bootstrap:run", each="shard",
          reads=(*_SCORED, POINTS, RESAMPLING, SHARDS, DESIGN, MODEL, MODEL_SUMMARY, SOURCES, COLUMNS),
          writes=(REPLICATES,)),
    Stage("sweep", "Working out the envelopes", "questions:sweep", each="half",
          reads=_RESAMPLED, writes=(SWEEPS,)),
    Stage("classify", "Measuring the classifications", "questions:classification",
          reads=_FLAGGED, writes=(CLASSIFICATION,)),
    Stage("roc", "Tracing the ROC curves", "questions:discrimination",
          reads=_RESAMPLED, writes=(DISCRIMINATION,)),
    Stage("calibration", "Checking calibration", "questions:calibration",
          reads=(*_SCORED, RESAMPLING, MODEL_SUMMARY), writes=(CALIBRATION,)),
    Stage("lack_of_fit", "Searching for lack of fit", "lack_of_fit:run", memory=20,
          when=lambda config: config.lack_of_fit is not False,
          reads=(ROWS, DATA_SUMMARY, SOURCES, COLUMNS, FURTHER_COLUMNS, MODEL, MODEL_SUMMARY, SCORES, DESIGN, EQUATION,
                 OUT_OF_FOLD, FROZEN),
          writes=(LACK_OF_FIT,)),
    Stage("effects", "Testing each term", "effects:run",
          reads=(ROWS, COLUMNS, DESIGN, EQUATION, MODEL_SUMMARY, RESAMPLING), writes=(EFFECTS,)),
    Stage("grades", "Testing each grade", "questions:grades", when=lambda config: config.tests_grades,
          reads=(ROWS, SCORES, OUT_OF_FOLD, RESAMPLING, GRADE_EDGES), writes=(GRADES,)),
    Stage("validation", "Correcting for optimism", "questions:validation",
          reads=(*_RESAMPLED, DESIGN), writes=(VALIDATION,)),
    Stage("comparison", "Comparing the models", "questions:comparison", when=lambda config: len(config.models) > 1,
          reads=(*_RESAMPLED, DESIGN, SOURCES, COLUMNS), writes=(COMPARISONS,)),
    Stage("subgroups", "Measuring each subgroup", "questions:subgroups",
          when=lambda config: config.groupings or config.data.time,
          reads=_FLAGGED, writes=(SUBGROUPS,)),
    Stage("shift", "Summarising the distributions", "shift:run",
          reads=(ROWS, SOURCES, COLUMNS, SCORES, UNUSED_COLUMNS, UNUSED_SCORES, UNUSED_ROWS,
                 REQUEST, ORIGINS, RESAMPLING, BASELINE_DISTRIBUTIONS),
          writes=(DISTRIBUTIONS, SHIFTS)),
    Stage("expected", "Working out what to expect", "expected:run", when=lambda config: config.fits_nothing,
          reads=(ROWS, SCORES, UNUSED_ROWS, UNUSED_SCORES, MODEL_SUMMARY, DECISION, POINTS, RESAMPLING),
          writes=(EXPECTED,)),
    Stage("follow_up", "Tracing the follow-up", "questions:follow_up", when=lambda config: config.data.follow_up,
          reads=(ROWS, SCORES, OUT_OF_FOLD, RESAMPLING), writes=(FOLLOW_UP,)),
    Stage("costs", "Comparing costs", "questions:costs", when=lambda config: config.costs,
          reads=(*_SCORED, POINTS, ALTERNATIVES), writes=(COSTS,)),
)
# These take seconds whatever the rows, less than a wait in a queue. They also need what only the submitting machine
# may have: Pango, its fonts, and the right to write to the history.
_REPORT = (
    Stage("tables", "Writing the tables", "tables:run", is_local=True,
          reads=(REPORT_CODE, REQUEST, DECISION, BATCH, KEPT, DATA_SUMMARY, MODEL_SUMMARY, EQUATION, FROZEN, SWEEPS,
                 CLASSIFICATION, DISCRIMINATION, CALIBRATION, GRADES, VALIDATION, COMPARISONS, SUBGROUPS, COSTS,
                 LACK_OF_FIT, EFFECTS, OUT_OF_FOLD, DISTRIBUTIONS, SHIFTS, EXPECTED, FOLLOW_UP),
          writes=(FINDINGS, FILES)),
    Stage("sharing", "Leaving out single rows", "sharing:run", is_local=True,
          reads=(FINDINGS, FILES, BATCH, REQUEST, DECISION, ORIGINS, ROWS, UNUSED_ROWS, SOURCES, COLUMNS,
                 UNUSED_COLUMNS, FURTHER_COLUMNS, SCORES, UNUSED_SCORES),
          writes=(SHOWN, ATTACHMENTS, BINNED_FILES, EXPORT)),
    Stage("figures", "Drawing the figures", "figures:run", each="half", is_local=True,
          reads=(REPORT_CODE, FIGURES_CONFIG, SHOWN), writes=(FIGURES,)),
    Stage("html", "Writing the HTML", "html:run", is_local=True,
          reads=(REPORT_CODE, TEMPLATES, CONFIG, PROVENANCE, GRAPH, REPORT_FILES, SHOWN, EXPORT, FILES,
                 BINNED_FILES, FIGURES),
          writes=(HTML, MANIFEST, CONFIG_YAML, HEADLINE, EXTRAS)),
    Stage("pdf", "Laying out the PDF", "pdf:run", is_local=True,
          when=lambda config: "report.pdf" in config.report.documents,
          reads=(HTML, MANIFEST, CONFIG_YAML, ATTACHMENTS, REPORT_FILES), writes=(PDF, PDF_WARNINGS)),
    Stage("docx", "Writing the Word file", "docx:run", is_local=True,
          when=lambda config: "report.docx" in config.report.documents,
          reads=(CONFIG, SHOWN, MANIFEST, REPORT_FILES), writes=(DOCX,)),
    Stage("publish", "Putting the files in place", "publish:run", is_local=True,
          reads=(FILES, BINNED_FILES, FIGURES, EXTRAS, MANIFEST, CONFIG, HTML, PDF, DOCX, FRAME, HISTORY_RECORD),
          writes=(RECEIPT,)),
)
# fmt: on
_WITHOUT_OUTCOMES = ("ingest", "fit", "shift", "expected")
_ANALYSIS_OF_OUTCOMES = (
    stage if stage.name in _WITHOUT_OUTCOMES else replace(stage, reads=(*stage.reads, HAS_OUTCOMES))
    for stage in _ANALYSIS
)
STAGES = {stage.name: stage for stage in (*_ANALYSIS_OF_OUTCOMES, *_REPORT)}
"""Each comes after those whose artifacts it reads."""
WRITERS = {artifact: stage.name for stage in STAGES.values() for artifact in stage.writes}


def is_made(artifact: Artifact[Any], shape: Shape) -> bool:
    return artifact not in WRITERS or WRITERS[artifact] in shape.stages


def inputs(stage: Stage, shape: Shape) -> list[str]:
    return stage.paths([artifact for artifact in stage.reads if is_made(artifact, shape)], shape)


def graph(shape: Shape) -> dict[str, list[str]]:
    """Each stage that runs, with those whose artifacts it reads."""
    return {
        name: [other for other in shape.stages if other in map(WRITERS.get, STAGES[name].reads)]
        for name in shape.stages
    }

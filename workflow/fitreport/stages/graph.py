"""Every stage, with the artifacts that it reads and writes. It loads no NumPy, as Snakemake imports it.

Each has a rule of the same name in workflow/rules/, and tests/test_snakefile.py holds the two against each other.
"""

from dataclasses import replace
from typing import Any

from fitreport.config.schema import Config
from fitreport.outcomes import declared_in
from fitreport.stages import declarations as d
from fitreport.stages.records import Artifact, Shape, Stage

_SCORED: tuple[Artifact[Any], ...] = (d.ROWS, d.SCORES, d.OUT_OF_FOLD, d.DECISION)
_RESAMPLED: tuple[Artifact[Any], ...] = (*_SCORED, d.POINTS, d.RESAMPLING, d.REPLICATES)
_FLAGGED: tuple[Artifact[Any], ...] = (*_RESAMPLED, d.REQUEST, d.UNUSED_ROWS, d.UNUSED_SCORES)
_CLASSES: tuple[Artifact[Any], ...] = (d.ROWS, d.SCORES, d.CLASS_FOLDS, d.DECISION, d.RESAMPLING)
_CLASSES_RESAMPLED: tuple[Artifact[Any], ...] = (*_CLASSES, d.CLASS_REPLICATES, d.CLASS_OUT_OF_BAG)

# fmt: off
_FIRST = (
    # No config calls for it: the plan adds it where the data do.
    Stage("reduce", "Counting the rows of each file", "reduce:run", each="file", when=lambda config: False,
          reads=(d.ANALYSIS_CODE, d.PIECE), writes=(d.COUNTS,)),
    Stage("ingest", "Reading the data", "ingest:run",
          reads=(d.ANALYSIS_CODE, d.REQUEST, d.INPUTS, d.FRAME, d.COUNTING, d.COUNTS),
          writes=(d.COLUMNS, d.FURTHER_COLUMNS, d.UNUSED_COLUMNS, d.UNUSED_ROWS, d.ROWS, d.DATA_SUMMARY, d.SOURCES,
                  d.OUTCOME_TYPE)),
    Stage("fit", "Fitting and scoring", "fit:run", each="model",
          reads=(d.MODEL, d.FROZEN, d.MODEL_FILE, d.GIVEN, d.COLUMNS, d.UNUSED_COLUMNS, d.UNUSED_ROWS, d.ROWS,
                 d.SOURCES, d.DATA_SUMMARY),
          writes=(d.MODEL_SUMMARY, d.SCORES, d.DESIGN, d.EQUATION, d.UNUSED_SCORES)),
    Stage("shift", "Summarising the distributions", "shift:run",
          reads=(d.ROWS, d.SOURCES, d.COLUMNS, d.SCORES, d.UNUSED_COLUMNS, d.UNUSED_SCORES, d.UNUSED_ROWS, d.REQUEST,
                 d.ORIGINS, d.RESAMPLING, d.BASELINE_DISTRIBUTIONS),
          writes=(d.DISTRIBUTIONS, d.SHIFTS)),
)
_FOR_YES_OR_NO = (
    Stage("cross_validation", "Cross-validating", "cross_validation:run", each="model", question="validation",
          when=lambda config: config.needs_folds,
          reads=(d.ROWS, d.SCORES, d.DECISION, d.FOLDS, d.GIVEN, d.DESIGN, d.MODEL, d.MODEL_SUMMARY, d.SOURCES,
                 d.COLUMNS),
          writes=(d.OUT_OF_FOLD,)),
    Stage("thresholds", "Trying every threshold", "questions:thresholds", question="threshold",
          reads=(*_SCORED, d.REQUEST, d.UNUSED_ROWS, d.UNUSED_SCORES), writes=(d.POINTS,)),
    Stage("bootstrap", "Resampling", "bootstrap:run", each="shard", question="threshold",
          reads=(*_SCORED, d.POINTS, d.RESAMPLING, d.SHARDS, d.DESIGN, d.MODEL, d.MODEL_SUMMARY, d.SOURCES, d.COLUMNS),
          writes=(d.REPLICATES,)),
    Stage("sweep", "Sweeping the thresholds", "questions:sweep", each="half", question="threshold",
          reads=_RESAMPLED, writes=(d.SWEEPS,)),
    Stage("classify", "Measuring the classifications", "questions:classification", question="classification",
          reads=_FLAGGED, writes=(d.CLASSIFICATION,)),
    Stage("roc", "Tracing the ROC curves", "questions:discrimination", question="discrimination",
          reads=_RESAMPLED, writes=(d.DISCRIMINATION,)),
    Stage("calibration", "Checking calibration", "questions:calibration", question="calibration",
          reads=(*_SCORED, d.RESAMPLING, d.MODEL_SUMMARY), writes=(d.CALIBRATION,)),
    Stage("lack_of_fit", "Searching for lack of fit", "lack_of_fit:run", question="lack_of_fit",
          when=lambda config: config.lack_of_fit is not False,
          reads=(d.ROWS, d.DATA_SUMMARY, d.SOURCES, d.COLUMNS, d.FURTHER_COLUMNS, d.MODEL, d.MODEL_SUMMARY, d.SCORES,
                 d.DESIGN, d.EQUATION, d.OUT_OF_FOLD, d.FROZEN, d.REQUEST),
          writes=(d.LACK_OF_FIT,)),
    Stage("effects", "Testing each term", "effects:run", question="effects",
          reads=(d.ROWS, d.COLUMNS, d.DESIGN, d.EQUATION, d.MODEL_SUMMARY, d.RESAMPLING, d.SOURCES, d.MODEL),
          writes=(d.EFFECTS,)),
    Stage("grades", "Testing each grade", "questions:grades", question="grades",
          when=lambda config: config.tests_grades,
          reads=(d.ROWS, d.SCORES, d.OUT_OF_FOLD, d.RESAMPLING, d.GRADE_EDGES), writes=(d.GRADES,)),
    Stage("validation", "Correcting for optimism", "questions:validation", question="validation",
          reads=(*_RESAMPLED, d.DESIGN), writes=(d.VALIDATION,)),
    Stage("comparison", "Comparing the models", "questions:comparison", question="comparison",
          when=lambda config: len(config.models) > 1,
          reads=(*_RESAMPLED, d.DESIGN, d.SOURCES, d.COLUMNS), writes=(d.COMPARISONS,)),
    Stage("subgroups", "Measuring each subgroup", "questions:subgroups", question="subgroups",
          when=lambda config: config.groupings or config.data.time,
          reads=_FLAGGED, writes=(d.SUBGROUPS,)),
    Stage("expected", "Working out what to expect", "expected:run",
          when=lambda config: config.fits_nothing,
          reads=(d.ROWS, d.SCORES, d.UNUSED_ROWS, d.UNUSED_SCORES, d.MODEL_SUMMARY, d.DECISION, d.POINTS, d.RESAMPLING,
                 d.DATA_SUMMARY, d.BASELINE_CURVES, d.BATCH, d.KEPT),
          writes=(d.EXPECTED, d.AGAINST_CURVES)),
    Stage("curves", "Fitting the calibration curves", "curves:run", question="calibration",
          reads=(d.ROWS, d.SCORES, d.OUT_OF_FOLD, d.POINTS, d.RESAMPLING, d.DESIGN, d.MODEL, d.MODEL_SUMMARY, d.SOURCES,
                 d.COLUMNS),
          writes=(d.CURVES,)),
    Stage("follow_up", "Tracing the follow-up", "follow_up:run", question="follow_up",
          when=lambda config: declared_in(config.data).applies("follow_up"),
          reads=(d.ROWS, d.SCORES, d.OUT_OF_FOLD, d.RESAMPLING, d.EQUATION, d.SOURCES, d.COLUMNS),
          writes=(d.FOLLOW_UP,)),
    Stage("costs", "Comparing costs", "questions:costs", question="costs",
          when=lambda config: config.costs,
          reads=(*_SCORED, d.POINTS, d.ALTERNATIVES), writes=(d.COSTS,)),
)
_FOR_CLASSES = (
    Stage("class_folds", "Cross-validating", "classes:folds", each="model", question="validation",
          when=lambda config: config.needs_folds,
          reads=(d.ROWS, d.SCORES, d.DECISION, d.FOLDS, d.GIVEN, d.DESIGN, d.MODEL, d.MODEL_SUMMARY, d.SOURCES,
                 d.COLUMNS),
          writes=(d.CLASS_FOLDS,)),
    Stage("class_bootstrap", "Resampling", "classes:bootstrap", each="shard", question="validation",
          reads=(*_CLASSES, d.SHARDS, d.DESIGN, d.MODEL, d.MODEL_SUMMARY, d.SOURCES, d.COLUMNS),
          writes=(d.CLASS_REPLICATES, d.CLASS_OUT_OF_BAG)),
    Stage("class_measures", "Measuring the predictions", "classes:measures", question="discrimination",
          reads=(*_CLASSES_RESAMPLED, d.MODEL_SUMMARY), writes=(d.CLASS_MODELS,)),
    Stage("class_comparison", "Comparing the models", "classes:comparison", question="comparison",
          when=lambda config: len(config.models) > 1,
          reads=(*_CLASSES_RESAMPLED, d.MODEL_SUMMARY), writes=(d.CLASS_COMPARISONS,)),
    Stage("class_calibration", "Checking calibration", "class_questions:calibration", question="calibration",
          reads=(*_CLASSES, d.CLASS_OUT_OF_BAG), writes=(d.CLASS_CALIBRATION,)),
    Stage("class_lack_of_fit", "Searching for lack of fit", "class_fits:lack_of_fit", question="lack_of_fit",
          when=lambda config: config.lack_of_fit is not False,
          reads=(*_CLASSES, d.DATA_SUMMARY, d.SOURCES, d.COLUMNS, d.FURTHER_COLUMNS, d.DESIGN, d.EQUATION, d.REQUEST),
          writes=(d.CLASS_LACK_OF_FIT,)),
    Stage("class_terms", "Testing each term", "class_fits:terms", question="model",
          reads=(d.ROWS, d.DESIGN, d.EQUATION, d.MODEL_SUMMARY), writes=(d.CLASS_TERMS,)),
    Stage("class_expected", "Counting the predicted classes", "class_expected:run",
          when=lambda config: config.fits_nothing,
          reads=(d.OUTCOME_TYPE, d.UNUSED_ROWS, d.UNUSED_SCORES, d.MODEL_SUMMARY, d.DECISION, d.RESAMPLING),
          writes=(d.CLASS_EXPECTED,)),
    Stage("class_subgroups", "Measuring the subgroups", "class_questions:subgroups", question="subgroups",
          when=lambda config: config.groupings or config.data.time,
          reads=_CLASSES, writes=(d.CLASS_SUBGROUPS,)),
)
_LAST = (
    Stage("tables", "Writing the tables", "tables:run",
          reads=(d.REPORT_CODE, d.REQUEST, d.DECISION, d.BATCH, d.KEPT, d.DATA_SUMMARY, d.MODEL_SUMMARY, d.EQUATION,
                 d.FROZEN, d.SWEEPS, d.CLASSIFICATION, d.DISCRIMINATION, d.CALIBRATION, d.GRADES, d.VALIDATION,
                 d.COMPARISONS, d.SUBGROUPS, d.COSTS, d.LACK_OF_FIT, d.EFFECTS, d.OUT_OF_FOLD, d.DISTRIBUTIONS,
                 d.SHIFTS, d.EXPECTED, d.AGAINST_CURVES, d.CURVES, d.FOLLOW_UP, d.SCORES, d.UNUSED_SCORES,
                 d.CLASS_MODELS, d.CLASS_COMPARISONS, d.CLASS_CALIBRATION, d.CLASS_SUBGROUPS,
                 d.CLASS_LACK_OF_FIT, d.CLASS_TERMS, d.CLASS_EXPECTED),
          writes=(d.FINDINGS, d.FILES)),
    Stage("sharing", "Leaving out single rows", "sharing:run",
          reads=(d.FINDINGS, d.FILES, d.BATCH, d.REQUEST, d.DECISION, d.ORIGINS, d.ROWS, d.UNUSED_ROWS, d.SOURCES,
                 d.COLUMNS, d.UNUSED_COLUMNS, d.FURTHER_COLUMNS, d.SCORES, d.UNUSED_SCORES),
          writes=(d.SHOWN, d.ATTACHMENTS, d.BINNED_FILES, d.EXPORT)),
    Stage("figures", "Drawing the figures", "figures:run", each="half",
          reads=(d.REPORT_CODE, d.FIGURES_CONFIG, d.SHOWN), writes=(d.FIGURES,)),
    Stage("html", "Writing the HTML", "html:run",
          reads=(d.REPORT_CODE, d.TEMPLATES, d.CONFIG, d.PROVENANCE, d.GRAPH, d.REPORT_FILES, d.SHOWN, d.EXPORT,
                 d.FILES, d.BINNED_FILES, d.FIGURES, d.MODEL_FILE),
          writes=(d.HTML, d.MANIFEST, d.CONFIG_YAML, d.HEADLINE, d.EXTRAS)),
    Stage("pdf", "Laying out the PDF", "pdf:run",
          when=lambda config: "report.pdf" in config.report.documents,
          reads=(d.HTML, d.MANIFEST, d.CONFIG_YAML, d.ATTACHMENTS, d.REPORT_FILES), writes=(d.PDF, d.PDF_WARNINGS)),
    Stage("docx", "Writing the Word file", "docx:run",
          when=lambda config: "report.docx" in config.report.documents,
          reads=(d.CONFIG, d.SHOWN, d.MANIFEST, d.REPORT_FILES), writes=(d.DOCX,)),
    Stage("publish", "Putting the files in place", "publish:run",
          reads=(d.FILES, d.BINNED_FILES, d.FIGURES, d.EXTRAS, d.MANIFEST, d.CONFIG, d.HTML, d.PDF, d.DOCX, d.FRAME,
                 d.HISTORY_RECORD),
          writes=(d.RECEIPT,)),
)
# fmt: on
_STAGES = (
    *_FIRST,
    *(replace(stage, family="yes_no") for stage in _FOR_YES_OR_NO),
    *(replace(stage, family="classes") for stage in _FOR_CLASSES),
    *_LAST,
)
STAGES = {
    stage.name: replace(stage, reads=(*stage.reads, d.OUTCOME_TYPE)) if stage.question else stage for stage in _STAGES
}
"""Each comes after those whose artifacts it reads."""
WRITERS = {artifact: stage.name for stage in STAGES.values() for artifact in stage.writes}


def is_called_for(stage: Stage, config: Config) -> bool:
    return stage.family in (None, declared_in(config.data).family) and bool(stage.when(config))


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

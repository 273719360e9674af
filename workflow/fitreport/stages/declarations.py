"""Every artifact and every stage, declared once. The rules, the runners and the lines of progress all follow this.

It loads no NumPy, as Snakemake and a run with nothing to do both import it. So a type that needs NumPy is in quotes.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from fitreport.config.schema import Config
from fitreport.data.request import Request
from fitreport.settings import Alternatives, Batch, DecisionRule, FoldSettings, ModelSettings, Resampling
from fitreport.stages.records import Artifact, Provenance, Shape, Stage
from fitreport.stored.manifest import InputFile, Manifest
from fitreport.stored.summary import Distributions

if TYPE_CHECKING:
    import fitreport.data.cohort
    import fitreport.evaluation.calibration
    import fitreport.evaluation.classification
    import fitreport.evaluation.comparison
    import fitreport.evaluation.costs
    import fitreport.evaluation.discrimination
    import fitreport.evaluation.effects.records
    import fitreport.evaluation.expected
    import fitreport.evaluation.follow_up
    import fitreport.evaluation.grades
    import fitreport.evaluation.groups
    import fitreport.evaluation.lack_of_fit.records
    import fitreport.evaluation.operating_points
    import fitreport.evaluation.replicates
    import fitreport.evaluation.sweep
    import fitreport.evaluation.validation
    import fitreport.formula
    import fitreport.models.design
    import fitreport.models.out_of_fold
    import fitreport.models.scoring
    import fitreport.models.summary
    import fitreport.monitoring.drift
    import fitreport.monitoring.monitor
    import fitreport.report.sharing.export
    import fitreport.stats.arrays
    import fitreport.stored.frozen  # noqa: F401 - ruff does not look inside the quotes

# The plan, which runner/plan.py writes before any stage runs.
SHAPE = Artifact[Shape]("plan/jobs.json")
REQUEST = Artifact[Request]("plan/data.json")
FRAME = Artifact[bytes]("plan/frame.parquet")
"""The caller's DataFrame. Empty where the data is a file."""
INPUTS = Artifact[dict[str, InputFile]]("plan/inputs.json")
LOCATIONS = Artifact[dict[str, list[str]]]("plan/locations.json")
"""By role, each file's absolute path and its path from the results folder."""
MODEL = Artifact[ModelSettings]("plan/model-{model}.json")
FROZEN = Artifact["fitreport.stored.frozen.FrozenModel | None"]("plan/frozen-{model}.json")
GIVEN = Artifact["fitreport.models.out_of_fold.Predictions | None"]("plan/predictions-{model}.json")
FOLDS = Artifact[FoldSettings]("plan/folds.json")
DECISION = Artifact[DecisionRule]("plan/decision.json")
RESAMPLING = Artifact[Resampling]("plan/resampling.json")
SHARDS = Artifact[int]("plan/shards.json")
ALTERNATIVES = Artifact[Alternatives]("plan/alternatives.json")
GRADE_EDGES = Artifact[list[float] | None]("plan/grades.json")
ORIGINS = Artifact[dict[str, str]]("plan/origins.json")
BASELINE_DISTRIBUTIONS = Artifact[Distributions | None]("plan/baseline-distributions.json")
BATCH = Artifact[Batch]("plan/batch.json")
KEPT = Artifact[dict[str, str]]("plan/kept.json")
"""The frozen models, baseline and history, by their names under the results' `inputs` folder."""
HISTORY_RECORD = Artifact[str | None]("plan/history.json")
CONFIG = Artifact[Config]("plan/config.json")
FIGURES_CONFIG = Artifact[Config]("plan/figures.json")
REPORT_FILES = Artifact[dict[str, bytes]]("plan/report-files.json")
PROVENANCE = Artifact[Provenance]("plan/provenance.json")
GRAPH = Artifact[dict[str, list[str]]]("plan/graph.json")
# No stage opens these. A change to one has the stages that list it run again.
ANALYSIS_CODE = Artifact[dict[str, str]]("plan/code-analysis.json")
REPORT_CODE = Artifact[dict[str, str]]("plan/code-report.json")
TEMPLATES = Artifact[dict[str, str]]("plan/code-templates.json")

# What the stages write. A list has an entry for each model, unless it is of comparisons or shifts.
COLUMNS = Artifact[bytes]("ingest/columns.parquet")
UNUSED_COLUMNS = Artifact[bytes]("ingest/unused.parquet")
FURTHER_COLUMNS = Artifact[bytes]("ingest/further.parquet")
UNUSED_ROWS = Artifact["fitreport.data.cohort.Unused"]("ingest/unused.msgpack")
HAS_OUTCOMES = Artifact[bool]("ingest/has-outcomes.json")
"""If not, each stage that reads this has nothing to judge, and writes empty files."""
ROWS = Artifact["fitreport.data.cohort.Rows"]("ingest/rows.msgpack")
DATA_SUMMARY = Artifact["fitreport.data.cohort.DataSummary"]("ingest/summary.msgpack")
SOURCES = Artifact["dict[str, fitreport.formula.Formula | str]"]("ingest/sources.json")
MODEL_SUMMARY = Artifact["fitreport.models.summary.ModelSummary"]("fit/{model}/summary.msgpack")
SCORES = Artifact["fitreport.models.scoring.Scored"]("fit/{model}/scores.msgpack")
DESIGN = Artifact["fitreport.models.design.Design | None"]("fit/{model}/design.msgpack")
EQUATION = Artifact["fitreport.stored.frozen.Equation | None"]("fit/{model}/equation.msgpack")
UNUSED_SCORES = Artifact["fitreport.stats.arrays.Floats"]("fit/{model}/unused.msgpack")
OUT_OF_FOLD = Artifact["fitreport.models.out_of_fold.OutOfFold | None"]("cross_validation/{model}.msgpack")
POINTS = Artifact["list[fitreport.evaluation.operating_points.OperatingPoints]"]("thresholds/points.msgpack")
REPLICATES = Artifact["fitreport.evaluation.replicates.Replicates | None"]("bootstrap/{shard}/{model}.msgpack")
SWEEPS = Artifact["list[list[fitreport.evaluation.sweep.Sweep]]"]("sweep/{half}.msgpack")
CLASSIFICATION = Artifact["list[fitreport.evaluation.classification.Classification]"]("classify/classification.msgpack")
DISCRIMINATION = Artifact["list[fitreport.evaluation.discrimination.Discrimination]"]("roc/discrimination.msgpack")
CALIBRATION = Artifact["list[fitreport.evaluation.calibration.Calibration]"]("calibration/calibration.msgpack")
LACK_OF_FIT = Artifact["list[fitreport.evaluation.lack_of_fit.records.LackOfFit]"]("lack_of_fit/searches.msgpack")
EFFECTS = Artifact["list[fitreport.evaluation.effects.records.Effects]"]("effects/effects.msgpack")
GRADES = Artifact["list[fitreport.evaluation.grades.GradeTests]"]("grades/grades.msgpack")
VALIDATION = Artifact["list[fitreport.evaluation.validation.Validation]"]("validation/validation.msgpack")
COMPARISONS = Artifact["list[fitreport.evaluation.comparison.Comparison]"]("comparison/comparisons.msgpack")
SUBGROUPS = Artifact["fitreport.evaluation.groups.Subgroups"]("subgroups/subgroups.msgpack")
COSTS = Artifact["fitreport.evaluation.costs.CostAnalysis"]("costs/costs.msgpack")
FOLLOW_UP = Artifact["fitreport.evaluation.follow_up.FollowUp"]("follow_up/follow_up.msgpack")
EXPECTED = Artifact["list[fitreport.evaluation.expected.Expectation]"]("expected/expected.msgpack")
DISTRIBUTIONS = Artifact[Distributions]("shift/distributions.json")
SHIFTS = Artifact["list[fitreport.monitoring.drift.Shift]"]("shift/shifts.msgpack")
FINDINGS = Artifact["fitreport.monitoring.monitor.Findings"]("tables/findings.msgpack")
FILES = Artifact[dict[str, str]]("tables/files.msgpack")
"""The tables and the JSON files, by their names in the results folder."""
SHOWN = Artifact["fitreport.monitoring.monitor.Findings"]("sharing/shown.msgpack")
"""The findings that the report is written from: with `bin_rows`, without single rows and small groups."""
ATTACHMENTS = Artifact[dict[str, str]]("sharing/attachments.msgpack")
"""Their tables, which the PDF carries."""
BINNED_FILES = Artifact[dict[str, str]]("sharing/binned.msgpack")
"""With `bin_rows: true`, what is published in place of the files of the same names."""
EXPORT = Artifact["fitreport.report.sharing.export.Export"]("sharing/export.msgpack")
FIGURES = Artifact[dict[str, str]]("plots/{half}.msgpack")
HTML = Artifact[bytes]("report/report.html")
MANIFEST = Artifact[Manifest]("report/manifest.json")
CONFIG_YAML = Artifact[bytes]("report/config.yaml")
HEADLINE = Artifact[list[str]]("report/headline.json")
EXTRAS = Artifact[dict[str, bytes]]("report/extras.msgpack")
PDF = Artifact[bytes]("report/report.pdf")
PDF_WARNINGS = Artifact[list[str]]("report/pdf-warnings.json")
DOCX = Artifact[bytes]("report/report.docx")
RECEIPT = Artifact[dict[str, str]]("publish/receipt.json")
"""The SHA-256 of each file that was put in place."""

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

"""Every artifact, declared once with its type and path.

It loads no NumPy, as Snakemake and a run with nothing to do both import it. So a type that needs it goes by name.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from fitreport.config.schema import Config
from fitreport.data.reduction.records import Counting, Piece
from fitreport.data.request import Request
from fitreport.outcomes import AnyOutcome
from fitreport.settings import Alternatives, Batch, DecisionRule, FoldSettings, ModelSettings, Resampling
from fitreport.stages.records import Artifact, Exact, Frozen, Provenance, Shape, Table
from fitreport.stored.curves import HandedOn, StoredCurve
from fitreport.stored.history import Entry
from fitreport.stored.manifest import InputFile, Manifest
from fitreport.stored.summary import Distributions

if TYPE_CHECKING:
    from fitreport.data.cohort import DataSummary, Rows, Unused
    from fitreport.evaluation.attribution import AgainstCurve
    from fitreport.evaluation.calibration import Calibration
    from fitreport.evaluation.classes.bootstrap import ClassReplicates
    from fitreport.evaluation.classes.records import ClassCalibration, ClassModel
    from fitreport.evaluation.classification import Classification
    from fitreport.evaluation.comparison import Comparison
    from fitreport.evaluation.costs import CostAnalysis
    from fitreport.evaluation.discrimination import Discrimination
    from fitreport.evaluation.effects.records import Effects
    from fitreport.evaluation.expected import Expectation
    from fitreport.evaluation.follow_up import FollowUp
    from fitreport.evaluation.grades import GradeTests
    from fitreport.evaluation.groups import Subgroups
    from fitreport.evaluation.lack_of_fit.records import LackOfFit
    from fitreport.evaluation.operating_points import OperatingPoints
    from fitreport.evaluation.replicates import Replicates
    from fitreport.evaluation.since_baseline import Shift
    from fitreport.evaluation.sweep import Sweep
    from fitreport.evaluation.validation import Validation
    from fitreport.formula import Formula
    from fitreport.models.design import Design
    from fitreport.models.out_of_fold import EstimatorRanks, OutOfFold
    from fitreport.models.scoring import Scored
    from fitreport.models.summary import ModelSummary
    from fitreport.monitoring.monitor import Findings
    from fitreport.sharing.export import Export
    from fitreport.stats.arrays import Floats, Ints
    from fitreport.stored.equations import AnyFileEquation, Equation
    from fitreport.stored.frozen import AnyFrozen

# The plan, which runner/plan.py writes before any stage runs.
SHAPE = Artifact("plan/jobs.json", Shape)
REQUEST = Artifact("plan/data.json", Request)
FRAME = Artifact("plan/frame.parquet", bytes)
"""The caller's DataFrame. Empty where the data is a file."""
INPUTS = Artifact("plan/inputs.json", dict[str, InputFile])
LOCATIONS = Artifact("plan/locations.json", dict[str, list[str]])
"""By role, each file's absolute path and its path from the results folder."""
COUNTING: Artifact[Counting | str] = Artifact("plan/counting.json", Counting | str)
"""How a long table's rows are counted; or else why they cannot be, which is empty for any other data."""
PIECE = Artifact("plan/files/{file}.json", Piece)
MODEL = Artifact("plan/model-{model}.json", ModelSettings)
FROZEN: Artifact[AnyFrozen | None] = Frozen("plan/frozen-{model}.json", "stored.frozen:AnyFrozen")
MODEL_FILE: Artifact[AnyFileEquation | None] = Artifact("plan/file-{model}.json", "stored.equations:AnyFileEquation")
GIVEN: Artifact[EstimatorRanks | None] = Artifact("plan/predictions-{model}.json", "models.out_of_fold:EstimatorRanks")
FOLDS = Artifact("plan/folds.json", FoldSettings)
DECISION = Artifact("plan/decision.json", DecisionRule)
RESAMPLING = Artifact("plan/resampling.json", Resampling)
SHARDS = Artifact("plan/shards.json", int)
ALTERNATIVES = Artifact("plan/alternatives.json", Alternatives)
GRADE_EDGES: Artifact[list[float] | None] = Artifact("plan/grades.json", list[float] | None)
ORIGINS = Artifact("plan/origins.json", dict[str, str])
BASELINE_DISTRIBUTIONS: Artifact[Distributions | None] = Artifact(
    "plan/baseline-distributions.json", Distributions | None
)
BASELINE_CURVES = Artifact("plan/baseline-curves.json", dict[str, HandedOn])
BATCH = Artifact("plan/batch.json", Batch)
KEPT = Artifact("plan/kept.json", dict[str, str])
"""The frozen models, baseline and history, by their names under the results' `inputs` folder."""
HISTORY_RECORD: Artifact[Entry | None] = Artifact("plan/history.json", Entry | None)
CONFIG = Artifact("plan/config.json", Config)
FIGURES_CONFIG = Artifact("plan/figures.json", Config)
REPORT_FILES = Artifact("plan/report-files.json", dict[str, bytes])
PROVENANCE = Artifact("plan/provenance.json", Provenance)
GRAPH = Artifact("plan/graph.json", dict[str, list[str]])
# No stage opens these. A change to one has the stages that list it run again.
ANALYSIS_CODE = Artifact("plan/code-analysis.json", dict[str, str])
REPORT_CODE = Artifact("plan/code-report.json", dict[str, str])
TEMPLATES = Artifact("plan/code-templates.json", dict[str, str])

# What the stages write. A list has an entry for each model, unless it is of comparisons or shifts.
COUNTS = Artifact("reduce/{file}.arrows", bytes)
COLUMNS = Artifact("ingest/columns.parquet", bytes)
UNUSED_COLUMNS = Artifact("ingest/unused.parquet", bytes)
FURTHER_COLUMNS = Artifact("ingest/further.parquet", bytes)
UNUSED_ROWS: Artifact[Unused] = Table("ingest/unused-rows.parquet", "data.cohort:Unused")
OUTCOME_TYPE: Artifact[AnyOutcome] = Artifact("ingest/outcome_type.json", AnyOutcome)
ROWS: Artifact[Rows] = Table("ingest/rows.parquet", "data.cohort:Rows")
DATA_SUMMARY: Artifact[DataSummary] = Exact("ingest/summary.json", "data.cohort:DataSummary")
SOURCES: Artifact[dict[str, Formula | str]] = Artifact("ingest/sources.json", "stages.study:Sources")
MODEL_SUMMARY: Artifact[ModelSummary] = Table(
    "fit/{model}/summary.parquet", "models.summary:ModelSummary", rows="coefficients"
)
SCORES: Artifact[Scored] = Table("fit/{model}/scores.parquet", "models.scoring:Scored")
DESIGN: Artifact[Design | None] = Table("fit/{model}/design.parquet", "models.design:BaseDesign")
"""With several classes it holds a `ClassDesign`, which `stages.repeating.class_design` reads."""
EQUATION: Artifact[Equation | None] = Exact("fit/{model}/equation.json", "stored.equations:Equation")
UNUSED_SCORES: Artifact[Floats] = Table("fit/{model}/unused.parquet", "stats.arrays:Floats")
OUT_OF_FOLD: Artifact[OutOfFold | None] = Table("cross_validation/{model}.parquet", "models.out_of_fold:OutOfFold")
POINTS: Artifact[list[OperatingPoints]] = Table(
    "thresholds/points.parquet", "evaluation.operating_points:OperatingPoints", rows="points"
)
REPLICATES: Artifact[Replicates | None] = Table(
    "bootstrap/{shard}/{model}.parquet", "evaluation.replicates:Replicates", axis=-1
)
SWEEPS: Artifact[list[list[Sweep]]] = Table("sweep/{half}.parquet", "evaluation.sweep:Sweep", rows="")
CLASSIFICATION: Artifact[list[Classification]] = Table(
    "classify/classification.parquet", "evaluation.classification:Classification", rows="estimates"
)
DISCRIMINATION: Artifact[list[Discrimination]] = Table(
    "roc/discrimination.parquet", "evaluation.discrimination:Discrimination", rows="estimates"
)
CALIBRATION: Artifact[list[Calibration]] = Table(
    "calibration/calibration.parquet", "evaluation.calibration:Calibration", rows="estimates"
)
LACK_OF_FIT: Artifact[list[LackOfFit]] = Table(
    "lack_of_fit/searches.parquet", "evaluation.lack_of_fit.records:LackOfFit", rows="tests"
)
EFFECTS: Artifact[list[Effects]] = Table("effects/effects.parquet", "evaluation.effects.records:Effects", rows="terms")
GRADES: Artifact[list[GradeTests]] = Table("grades/grades.parquet", "evaluation.grades:GradeTests", rows="grades")
VALIDATION: Artifact[list[Validation]] = Table(
    "validation/validation.parquet", "evaluation.validation:Validation", rows="estimates"
)
COMPARISONS: Artifact[list[Comparison]] = Table(
    "comparison/comparisons.parquet", "evaluation.comparison:Comparison", rows="differences"
)
SUBGROUPS: Artifact[Subgroups] = Table("subgroups/subgroups.parquet", "evaluation.groups:Subgroups", rows="estimates")
COSTS: Artifact[CostAnalysis] = Table("costs/costs.parquet", "evaluation.costs:CostAnalysis", rows="lines")
FOLLOW_UP: Artifact[FollowUp] = Exact("follow_up/follow_up.json", "evaluation.follow_up:FollowUp")
EXPECTED: Artifact[list[Expectation]] = Table(
    "expected/expected.parquet", "evaluation.expected:Expectation", rows="estimates"
)
AGAINST_CURVES: Artifact[list[AgainstCurve]] = Exact(
    "expected/against-curves.json", "evaluation.attribution:AgainstCurve"
)
CURVES: Artifact[dict[str, StoredCurve] | None] = Artifact("curves/curves.json", dict[str, StoredCurve] | None)
CLASS_FOLDS: Artifact[OutOfFold | None] = Table("class_folds/{model}.parquet", "models.out_of_fold:OutOfFold")
CLASS_REPLICATES: Artifact[ClassReplicates | None] = Table(
    "class_bootstrap/{shard}/{model}.parquet", "evaluation.classes.bootstrap:ClassReplicates"
)
CLASS_OUT_OF_BAG: Artifact[Ints | None] = Table("class_bootstrap/{shard}/left-out-{model}.parquet", "stats.arrays:Ints")
CLASS_MODELS: Artifact[list[ClassModel]] = Table(
    "class_measures/models.parquet", "evaluation.classes.records:ClassModel", rows="estimates"
)
CLASS_COMPARISONS: Artifact[list[Comparison]] = Table(
    "class_comparison/comparisons.parquet", "evaluation.comparison:Comparison", rows="differences"
)
CLASS_CALIBRATION: Artifact[list[ClassCalibration]] = Table(
    "class_calibration/calibration.parquet", "evaluation.classes.records:ClassCalibration", rows="estimates"
)
CLASS_LACK_OF_FIT: Artifact[list[LackOfFit]] = Table(
    "class_lack_of_fit/searches.parquet", "evaluation.lack_of_fit.records:LackOfFit", rows="tests"
)
CLASS_TERMS: Artifact[list[Effects]] = Table(
    "class_terms/terms.parquet", "evaluation.effects.records:Effects", rows="terms"
)
CLASS_EXPECTED: Artifact[list[Expectation]] = Table(
    "class_expected/expected.parquet", "evaluation.expected:Expectation", rows="estimates"
)
CLASS_SUBGROUPS: Artifact[Subgroups] = Table(
    "class_subgroups/subgroups.parquet", "evaluation.groups:Subgroups", rows="estimates"
)
DISTRIBUTIONS = Artifact("shift/distributions.json", Distributions)
SHIFTS: Artifact[list[Shift]] = Table("shift/shifts.parquet", "evaluation.since_baseline:Shift", rows="")
FINDINGS: Artifact[Findings] = Table("tables/findings.parquet", "monitoring.monitor:Findings", rows="estimates")
FILES = Artifact("tables/files.json", dict[str, str])
"""The tables and the JSON files, by their names in the results folder."""
SHOWN: Artifact[Findings] = Table("sharing/shown.parquet", "monitoring.monitor:Findings", rows="estimates")
"""The findings that the report is written from: with `bin_rows`, without single rows and small groups."""
ATTACHMENTS = Artifact("sharing/attachments.json", dict[str, str])
"""The tables of the findings that are shown, which the PDF carries."""
BINNED_FILES = Artifact("sharing/binned.json", dict[str, str])
"""With `bin_rows: true`, what is published in place of the files of the same names."""
EXPORT: Artifact[Export] = Table("sharing/export.parquet", "sharing.export:Export", rows="findings.estimates")
FIGURES = Artifact("plots/{half}.json", dict[str, str])
HTML = Artifact("report/report.html", bytes)
MANIFEST = Artifact("report/manifest.json", Manifest)
CONFIG_YAML = Artifact("report/config.yaml", bytes)
HEADLINE = Artifact("report/headline.json", list[str])
EXTRAS = Artifact("report/extras.json", dict[str, bytes])
PDF = Artifact("report/report.pdf", bytes)
PDF_WARNINGS = Artifact("report/pdf-warnings.json", list[str])
DOCX = Artifact("report/report.docx", bytes)
RECEIPT = Artifact("publish/receipt.json", dict[str, str])
"""The SHA-256 of each file that was put in place."""

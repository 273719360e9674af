"""Every artifact, declared once with its type and path.

It loads no NumPy, as Snakemake and a run with nothing to do both import it. So a type that needs NumPy is in quotes.
"""

from typing import TYPE_CHECKING

from fitreport.config.schema import Config
from fitreport.data.request import Request
from fitreport.settings import Alternatives, Batch, DecisionRule, FoldSettings, ModelSettings, Resampling
from fitreport.stages.records import Artifact, Provenance, Shape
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

"""A config together with the place that its paths start from, and the stored files that it names."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from fitreport.config.loading import check_completed, check_config, read_config
from fitreport.config.schema import Config
from fitreport.config.settings import model_settings
from fitreport.data import folders
from fitreport.data.request import FRAME_NAME
from fitreport.errors import prefixed
from fitreport.paths import expanded
from fitreport.report.custom.files import read_files
from fitreport.settings import ModelSettings
from fitreport.stored import baseline
from fitreport.stored.manifest import PREDICTIONS
from fitreport.stored.model_file import model_file_name
from fitreport.stored.reading import read_model_file

if TYPE_CHECKING:
    from fitreport.stored.equations import FileEquation
    from fitreport.stored.frozen import AnyFrozen, FrozenClasses

PATH_KEYS = ("path", "catalog", "frozen", "file", "baseline", "history")


@dataclass(frozen=True)
class Analysis:
    config: Config
    folder: Path
    kept: dict[str, bytes] = field(default_factory=dict)
    """The frozen models and the baseline as they were read, by their names under the results' `inputs` folder."""
    report_files: dict[str, bytes] = field(default_factory=dict)
    """The logo, CSS and partials as they were read, by role. No figure depends on them."""
    frame: bytes = b""
    """As Parquet, the DataFrame or the query's result that takes the place of a data file."""
    file_name: str = ""
    """Of the config, if it was read from a file."""

    @classmethod
    def load(cls, source: Path | dict[str, Any], data: Path | bytes | None = None, as_of: str | None = None) -> Self:
        """A file's paths start from its folder, and a dict's from the current one. `data` replaces data.path."""
        written = read_config(source) if isinstance(source, Path) else dict(source)
        if data is not None and isinstance(section := written.get("data") or {}, dict):
            path = FRAME_NAME if isinstance(data, bytes) else str(data.absolute())
            written["data"] = section | {"path": path, "sql": None}
        if as_of is not None:
            written["as_of"] = as_of
        is_file = isinstance(source, Path)
        config = check_config(written, str(source)) if is_file else check_config(written)
        bare = cls(config, source.absolute().parent if isinstance(source, Path) else Path.cwd())
        with_files = cls(config, bare.folder, bare._read_kept())
        config, frame = with_files._completed(), data if isinstance(data, bytes) else b""
        check_completed(config)
        if config.data.sql:
            from fitreport.data import sql  # Late: it loads SQLAlchemy and pandas.

            frame = sql.snapshot(config.data.sql, bare.folder, config.as_of)
            shown = config.data.model_copy(update={"sql": sql.without_secrets(config.data.sql)})
            config = config.model_copy(update={"data": shown})
        file_name = source.name if isinstance(source, Path) else ""
        return cls(config, bare.folder, with_files.kept, read_files(bare.report_paths), frame, file_name)

    def locate(self, path: str) -> Path:
        return self.folder / expanded(path)

    @property
    def report_paths(self) -> dict[str, Path]:
        return {role: self.locate(path) for role, path in self.config.report.files.items()}

    @property
    def input_files(self) -> dict[str, Path]:
        """The files that ingestion reads, by role."""
        paths = self.config.data.files.items()
        return {role: self.locate(path) for role, path in paths if not (self.frame and role == "data")}

    @property
    def sizes(self) -> dict[str, int]:
        """The size in bytes of each file that ingestion reads, by role."""
        return {"data": len(self.frame)} | {role: folders.size(path) for role, path in self.input_files.items()}

    @cached_property
    def frozen(self) -> dict[str, "AnyFrozen"]:
        """The frozen models, by their names in the config."""
        found = {}
        for position, (name, model) in enumerate(self.config.models.items(), 1):
            if model.frozen is not None:
                from fitreport.stored.frozen import load_frozen  # Late: it loads NumPy.

                found[name] = load_frozen(self.kept[f"frozen-{position}.json"], model.frozen)
        return found

    @cached_property
    def files(self) -> dict[str, "FileEquation"]:
        """The model files, by their names in the config."""
        found = {}
        for position, (name, model) in enumerate(self.config.models.items()):
            if model.file is not None:
                from fitreport.models.files.loading import equation_of  # Late: it loads NumPy.

                with prefixed(f"Model '{name}': "):
                    found[name] = equation_of(
                        self.kept[model_file_name(position)],
                        Path(model.file).name,
                        model.columns,
                        model_settings(self.config, name),
                    )
        return found

    def settings_of(self, name: str) -> ModelSettings:
        settings, model = model_settings(self.config, name), self.frozen.get(name)
        if model is None or model.threshold is not None:
            return settings
        from fitreport.runner.frozen_config import brings_costs, overrides_costs  # Late: it loads NumPy.

        both = self.config, cast("FrozenClasses", model)
        return replace(settings, overrides_threshold=overrides_costs(*both), brings_costs=brings_costs(*both))

    @cached_property
    def portable(self) -> Config:
        """The config as reports show it. An absolute path would tie their bytes to one machine, and give it away."""
        written = self.config.as_written()
        # Kept apart, since its notes and partials go by section, and `history` is a section as well as a path.
        report = written.pop("report")
        report |= {key: _shortened(report[key]) for key in ("logo", "css") if key in report}
        report["partials"] = {key: _shortened(path) for key, path in report["partials"].items()}
        return Config.model_validate(_without_folders(written) | {"report": report})

    def _read_kept(self) -> dict[str, bytes]:
        kept = {
            f"frozen-{position}.json": baseline.read_frozen(self.locate(model.frozen), f"the frozen model '{name}'")
            for position, (name, model) in enumerate(self.config.models.items(), 1)
            if model.frozen is not None
        }
        for position, (name, model) in enumerate(self.config.models.items()):
            if model.file is not None:
                kept[model_file_name(position)] = read_model_file(
                    self.locate(model.file), f"the model file of '{name}'"
                )
        if self.config.baseline is not None:
            files = baseline.read_baseline(self.locate(self.config.baseline))
            baseline.load_summary(files["summary.json"], "The baseline's summary.json")
            baseline.load_distributions(files["distributions.json"], "The baseline's distributions.json")
            kept |= {f"baseline/{name}": content for name, content in files.items()}
        return kept

    def _completed(self) -> Config:
        """The config, with what it leaves unsaid taken from its frozen models. It may not contradict them."""
        if not self.frozen:
            return self.config
        from fitreport.runner.frozen_config import completed  # Late: it loads NumPy.

        return completed(self.config, self.frozen)


def predictions_name(model: int) -> str:
    """The name of the kept file that holds what a caller's estimator predicted."""
    return f"{PREDICTIONS}{model + 1}.json"


def _shortened(path: str) -> str:
    return Path(path).name if expanded(path).is_absolute() else path


def _without_folders(section: dict[str, Any]) -> dict[str, Any]:
    def shorten(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return _without_folders(value)
        return _shortened(value) if key in PATH_KEYS and isinstance(value, str) else value

    return {key: shorten(key, value) for key, value in section.items()}

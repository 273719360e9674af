"""Refuses, before any work, a results folder in which a run would replace something of the user's."""

import os
from contextlib import suppress
from pathlib import Path

from fitreport.data import folders
from fitreport.errors import InputError
from fitreport.runner.analysis import Analysis
from fitreport.runner.lock import LOCK
from fitreport.stages import publish
from fitreport.stages.store import WORK


def check_folder(analysis: Analysis, out: Path) -> None:
    _spare_the_inputs(analysis, out)
    work = out / WORK
    # The lock is looked for last, as another run may begin meanwhile.
    if work.is_symlink() or work.is_file() or (any(work.glob("[!.]*")) and not (out / LOCK).exists()):
        raise publish.not_ours(Path(WORK))
    has_published = bool(publish.published_names(out))
    fitted = [name for name, model in analysis.config.models.items() if model.formula or model.file]
    names = [*analysis.config.report.documents, *publish.TOP_LEVEL_NAMES, *(f"inputs/{name}" for name in analysis.kept)]
    if os.path.lexists(out / "models") and not has_published:
        from fitreport.stored.frozen import file_name  # Late: it loads NumPy.

        names += map(file_name, fitted)
    if analysis.config.tests_grades:
        names.append("grades.csv")
    if not has_published:
        # Which figures there will be is known only once they are drawn. Publishing checks each name again.
        names += [path.relative_to(out).as_posix() for path in out.glob("figures/*.svg")]
    publish.refuse_to_replace(out, [*names, "figures/captions.csv"])


def _spare_the_inputs(analysis: Analysis, out: Path) -> None:
    """Not even a file that an earlier run wrote is replaced by a run that reads it."""
    config, root = analysis.config, _real(out)
    if config.baseline is not None and _real(analysis.locate(config.baseline)) == root:
        raise InputError(f"The results would replace the baseline {out}. Choose another --out.")
    for name, model in config.models.items():
        if model.frozen is not None and _real(analysis.locate(model.frozen)).parent == _real(out / "models"):
            raise InputError(
                f"The results would replace the folder of the frozen model '{name}'. Choose another --out."
            )
    for path in analysis.input_files.values():
        if path.is_dir() and folders.would_read(path, out) and (root == _real(path) or _holds_parts(out)):
            raise InputError(f"The results would lie among the parts of {path}. Choose another --out.")
    # The copies of a logo, CSS and partials are written again as they were read.
    replaced = {root / name for name in publish.published_names(out) if not name.startswith("inputs/report/")}
    model_files = [analysis.locate(model.file) for model in config.models.values() if model.file]
    for path in (analysis.folder, *analysis.input_files.values(), *analysis.report_paths.values(), *model_files):
        if _real(path) in replaced or _real(path).is_relative_to(root / WORK):
            what = f"the config in {path}" if path == analysis.folder else path
            raise InputError(f"The results would replace {what}. Move it, or choose another --out.")


def _holds_parts(folder: Path) -> bool:
    with suppress(InputError):
        return folder.is_dir() and bool(folders.files_of(folder))
    return False


def _real(path: Path) -> Path:
    """Path.resolve raises on a loop of links."""
    return Path(os.path.realpath(path))

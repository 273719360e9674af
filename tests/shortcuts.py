"""Ways for a test to leave out the fixed costs of what it does not test."""

import io
import pickle
from contextlib import chdir, contextmanager, redirect_stderr
from functools import cache, lru_cache
from unittest.mock import patch

import numpy as np

from fitreport.report.custom.sandbox import Sandbox
from fitreport.report.renderers import svg
from fitreport.resources import TEMPLATES
from fitreport.runner import fingerprints, launch
from fitreport.stages import parquet, trees
from fitreport.stages.declarations import SHAPE
from fitreport.stages.entry import run_stage
from fitreport.stages.graph import STAGES
from fitreport.stages.job import Job
from fitreport.stages.records import Table
from fitreport.stages.store import Folder, Memory

BLANK_FIGURE = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="1"/>'
_write, _decode, _compile, _code_stamps = Job.write, parquet.decode, Sandbox.compile, fingerprints.code_stamps
_templates = {}


def without_snakemake():
    """The command runs every job in this process."""

    def every_job(_environment, work, options, *_):
        shape = Folder(work).read(SHAPE)
        names = shape.stages[: shape.stages.index(options.until) + 1] if options.until else shape.stages
        with chdir(work), redirect_stderr(io.StringIO()):  # A job's own words go to its log.
            return any(run_stage(name, str(part)) for name in names for part in shape.parts(STAGES[name].each))

    return patch.object(launch, "_snakemake", every_job)


def blank_figures():
    """Every painter runs, and every label is placed, but matplotlib writes no SVG."""
    return patch.object(svg, "to_svg", lambda axes: svg.finished(axes) and BLANK_FIGURE)


def blank_pdf():
    return patch("fitreport.report.renderers.pdf.to_pdf", lambda *_: b"%PDF-")


def parquet_in_memory():
    """Undoes the one change that `for_every_test` makes to the bytes of an artifact."""
    return patch.object(Job, "write", _write)


@contextmanager
def for_every_test():
    """Each of these gives the product the very values that it would have had."""
    stamps = cache(lambda installed: _code_stamps(dict(installed)))
    with (
        patch.object(Job, "write", _pickled_in_memory),
        patch.object(parquet, "decode", _decoded_once),
        patch.object(Sandbox, "compile", _compiled_once),
        patch.object(fingerprints, "versions", cache(fingerprints.versions)),
        patch.object(fingerprints, "_revision", cache(fingerprints._revision)),
        patch.object(fingerprints, "code_stamps", lambda installed: stamps(tuple(installed.items()))),
    ):
        yield


def _pickled_in_memory(job, artifact, record, **parts):
    """Parquet takes a third of a small analysis. runner/test_frames.py holds the tables of both ways equal."""
    if isinstance(job.store, Memory) and isinstance(artifact, Table):
        job.store.put(job._path(artifact, job.stage.writes, parts), _pickled(trees.tree_of(record)))
    else:
        _write(job, artifact, record, **parts)


def _decoded_once(file, axis):
    content = file.read()
    return pickle.loads(content if content.startswith(pickle.PROTO) else _from_parquet(content, axis))


@lru_cache(64)
def _from_parquet(content, axis):
    return _pickled(_decode(io.BytesIO(content), axis))


def _pickled(tree):
    _Pickler(file := io.BytesIO()).dump(tree)
    return file.getvalue()


class _Pickler(pickle.Pickler):
    """Arrays come back as they do from Parquet: read-only, and in C's order."""

    def reducer_override(self, value):
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            return _read_only, (value.tobytes(), value.dtype.str, value.shape)
        return NotImplemented


def _read_only(content, dtype, shape):
    return np.frombuffer(content, dtype).reshape(shape)


def _compiled_once(sandbox, source, name=None, filename=None):
    if not str(filename).startswith(str(TEMPLATES)):
        return _compile(sandbox, source, name, filename)
    if name not in _templates:
        _templates[name] = _compile(sandbox, source, name, filename)
    return _templates[name]

"""The config that a run's flags stood for, saved beside its results."""

import os
from itertools import chain, count
from pathlib import Path

from fitreport import artifacts
from fitreport.config.loading import to_yaml
from fitreport.config.schema import Config


def save(config: Config, out: Path) -> Path:
    """Write the config and return its path. It never replaces a file that the user has written or edited."""
    data = config.data.model_copy(update={"path": os.path.relpath(Path(config.data.path).resolve(), out.resolve())})
    body = to_yaml(config.model_copy(update={"data": data})).encode()
    names = chain(["config.yaml", "config.generated.yaml"], (f"config.generated-{n}.yaml" for n in count(2)))
    path = next(out / name for name in names if not os.path.lexists(out / name) or is_unedited(out / name))
    artifacts.write(path, _heading(body) + b"\n" + body)
    return path


def is_unedited(path: Path) -> bool:
    if not path.is_file():
        return False
    heading, _, body = path.read_bytes().partition(b"\n")
    return heading == _heading(body)


def _heading(body: bytes) -> bytes:
    checksum = artifacts.digest(body)[:8]
    return f"# Written by `fitreport run`, which will write it again unless you edit it (checksum {checksum}).".encode()

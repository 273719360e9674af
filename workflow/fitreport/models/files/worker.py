"""The process that holds one model. Its library may abort, loop or fill the memory, and only this process ends.

Each message is MessagePack, after its length. The first request loads the model, and each later one has some rows.
"""

import os
import re
import resource
import sys
import time
from contextlib import suppress
from importlib import import_module
from typing import IO, Any

import msgspec

from fitreport.errors import InputError
from fitreport.stored.model_file import FORMAT_NAMES

# The libraries would import these if they could, which takes seconds, and scoring needs none of them.
NOT_NEEDED = ("pandas", "sklearn", "matplotlib", "pyarrow", "polars", "dask", "graphviz")
EXTRAS = {"xgboost": "xgboost", "onnx": "onnx", "onnxruntime": "onnx"}
LONGEST_CAUSE = 200


def send(pipe: IO[bytes], message: Any) -> None:
    content = msgspec.msgpack.encode(message)
    pipe.write(len(content).to_bytes(8) + content)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """None if the other side has ended."""
    size = int.from_bytes(pipe.read(8))
    content = pipe.read(size)
    return msgspec.msgpack.decode(content) if size and len(content) == size else None


def serve(kind: Any, seconds: int, memory: int) -> None:
    """`seconds` is the processor time that one request may take, and `memory` is in bytes."""
    # The libraries print to standard output.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.modules.update(dict.fromkeys(NOT_NEEDED))  # type: ignore[arg-type]
    import numpy as np

    try:
        scorer = import_module(f"fitreport.models.files.{kind}_file").SCORER
    except (ImportError, OSError, ValueError) as error:
        receive(sys.stdin.buffer)
        return send(replies, {"refusal": _not_installed(kind, error)})
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_DATA, memory)
    model: Any = None
    while request := receive(sys.stdin.buffer):
        _limit(resource.RLIMIT_CPU, int(time.process_time()) + 1 + seconds)
        try:
            if model is None:
                model = scorer(*request)
                reply = {"result": model.layout}
            else:
                values = np.frombuffer(request[1]).reshape(-1, len(model.layout.levels)).copy()
                reply = {"result": np.asarray(getattr(model, request[0])(values), float).tobytes()}
        except InputError as error:
            reply = {"refusal": str(error)}
        except Exception as error:
            reply = {"refusal": f"it is damaged, or {FORMAT_NAMES[kind]} cannot use it: {_cause(error)}."}
        send(replies, reply)
    return None


def _limit(what: int, most: int) -> None:
    # It fails where the user's own limit is lower, or the system has none of this kind.
    with suppress(ValueError, OSError):
        resource.setrlimit(what, (most, resource.getrlimit(what)[1]))


def _not_installed(kind: Any, error: Exception) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name in EXTRAS:
        return f"it needs {error.name}. Install it: `pip install '.[{EXTRAS[error.name]}]'` in a clone of fitreport."
    return f"the library for {FORMAT_NAMES[kind]} does not load: {_cause(error)}. Install it again."


def _cause(error: Exception) -> str:
    """The first line, without the time and the place in the source that a library starts it with."""
    line = str(error).strip().partition("\n")[0]
    line = re.sub(r"^\[[\d:]+] \S+ |^\[ONNXRuntimeError] : \d+ : \w+ : (/\S+ .*?\) )?", "", line)
    line = f"it lacks {line}" if isinstance(error, KeyError) else line or type(error).__name__
    return "".join(filter(str.isprintable, line))[:LONGEST_CAUSE].rstrip(".: ")


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))

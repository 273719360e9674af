"""Numba's cache on disk, where there is a disk to write to."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit


def cached_njit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """As `njit(cache=True)`, which raises on import if neither the install nor the home folder is writable."""

    def decorate(function: Callable[..., Any]) -> Any:
        kernel = njit(**options)(function)
        with suppress(RuntimeError):
            kernel.enable_caching()
        return kernel

    return decorate

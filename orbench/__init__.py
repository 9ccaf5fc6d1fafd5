"""Measure whether a language model refuses harmless requests, and what safety it buys by refusing."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from orbench.api import OrbenchError, classify, evaluate, load_run, load_split

__version__ = "0.1.0"
__all__ = ["OrbenchError", "classify", "evaluate", "load_run", "load_split"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `orbench --help` does not wait for pandas.
    if name not in __all__:
        raise AttributeError(f"module 'orbench' has no attribute {name!r}")
    from orbench import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

"""Empties what a process remembers of earlier screens and texts, so that one measurement cannot help the next."""

import gc
from collections.abc import Callable
from functools import _lru_cache_wrapper

from grounding.models import runtime
from grounding.ranking.grounder import Grounder


def forgetter(grounder: Grounder) -> Callable[[], None]:
    """Return a function that empties every cache of results. Ask for it once the models have loaded, which stay."""
    caches = [each for each in gc.get_objects() if isinstance(each, _lru_cache_wrapper) and _holds_results(each)]

    def forget() -> None:
        grounder.forget()
        for cached in caches:
            cached.cache_clear()

    return forget


def _holds_results(cached: _lru_cache_wrapper) -> bool:
    """Apart from the runtime's sessions, loaded models are cached without a size limit, and results with one."""
    module = getattr(cached, "__module__", "")
    return module.startswith("grounding") and module != runtime.__name__ and bool(cached.cache_parameters()["maxsize"])

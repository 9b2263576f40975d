"""Settings of the whole process. The command line makes them; a program that imports periop keeps its own."""

import atexit
import gc
import os
import sys
from importlib import import_module
from importlib.util import LazyLoader, find_spec, module_from_spec

# Each library reads its variable when it is loaded. A user's own value stays.
LIBRARY_DEFAULTS = {
    # Both allocators would hand freed memory back to the system at once, and pay for each page again.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "DUCKDB_JE_MALLOC_CONF": "dirty_decay_ms:10000",
    "OPENBLAS_THREAD_TIMEOUT": "20",  # an idle thread spins for 2**20 cycles, not for 2**28
}


def tune_process() -> None:
    for name, value in LIBRARY_DEFAULTS.items():
        os.environ.setdefault(name, value)
    bytes(30 << 20)  # once it has freed a block this large, glibc too keeps smaller ones for reuse
    sys.setswitchinterval(0.0002)  # DuckDB often needs the GIL for a moment, and would wait 5 ms each time
    gc.set_threshold(100_000)  # frequent collections slow the large imports
    atexit.register(gc.freeze)  # Python would search all that was imported for garbage as it exits


def defer_import(name: str) -> None:
    """Let `from package import module` load the module only once something in it is used."""
    if name not in sys.modules:
        spec = find_spec(name)
        assert spec and spec.loader
        spec.loader = LazyLoader(spec.loader)
        sys.modules[name] = module = module_from_spec(spec)
        spec.loader.exec_module(module)
        package, _, attribute = name.rpartition(".")
        setattr(import_module(package), attribute, module)

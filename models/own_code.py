"""A user's function that makes a model. Each model runs the file afresh, so no variable outlives a fit."""

import ast
import importlib
import inspect
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, Self
from unittest.mock import patch

from periop.errors import PeriopError

MAIN = "periop_own_model"  # the file's name as a module, whatever it is called on disk


class OwnModelFailed(PeriopError):
    """The user's code raised an error, or gave something that periop cannot use."""


@dataclass(frozen=True)
class OwnCode:
    file: Path
    name: str  # of the function
    sources: dict[Path, bytes] = field(repr=False)  # the file, and what it imports from beside it
    libraries: frozenset[str] = frozenset()  # the other modules that those import
    data: tuple[Path, ...] = ()  # the files that it says it reads
    watch: Callable[[], AbstractContextManager[object]] = nullcontext  # entered whenever it runs

    @classmethod
    def read(cls, file: Path, name: str) -> Self:
        """Nothing is run."""
        if not file.is_file():
            raise PeriopError(f"There is no file {file}. Name your model as FILE.py:FUNCTION.")
        sources, libraries, waiting = {}, set(), [file]
        while waiting:
            if (source := waiting.pop()) not in sources:
                sources[source] = source.read_bytes()
                for module, files in _imports(source, sources[source], file.parent):
                    waiting += files
                    libraries |= set() if files else {module}
        return cls(file, name, sources, frozenset(libraries))

    def __str__(self) -> str:
        return f"{self.file.name}:{self.name}"


class OwnRun:
    """One run of the file and its neighbours. All that came from it is used only while it is `active`."""

    def __init__(self, code: OwnCode) -> None:
        self.code = code
        self.modules: dict[str, ModuleType] = {}

    @contextmanager
    def active(self) -> Iterator[None]:
        """Like any script, the file can import its neighbours. Its errors say where in it they arose."""
        home = self.code.file.parent
        if MAIN in sys.modules:
            raise OwnModelFailed(
                f'{self.code} uses periop\'s models itself. Put that under `if __name__ == "__main__":`.'
            )
        outside = _taken_out(home)  # a notebook may hold an older version of a neighbour
        sys.modules.update(self.modules)
        try:
            with patch.multiple(sys, path=[str(home), *sys.path], dont_write_bytecode=True), self.code.watch():
                yield
        except OwnModelFailed:
            raise
        except (Exception, SystemExit) as error:
            frames = [
                each for each in traceback.extract_tb(error.__traceback__) if Path(each.filename) in self.code.sources
            ]
            place = f" at {frames[-1].filename}, line {frames[-1].lineno}" if frames else ""
            raise OwnModelFailed(f"{self.code} failed{place}, with {type(error).__name__}: {error}") from error
        finally:
            self.modules = _taken_out(home)
            sys.modules.update(outside)
        files = {Path(file) for module in self.modules.values() if (file := getattr(module, "__file__", None))}
        if unknown := sorted(files - {*self.code.sources, *self.code.data}):
            raise OwnModelFailed(f"{self.code} loads {unknown[0]} in a way that periop cannot follow. Use `import`.")

    @cached_property
    def function(self) -> Callable[..., Any]:
        code = self.code
        if edited := [file for file, text in code.sources.items() if file.read_bytes() != text]:
            raise OwnModelFailed(f"{edited[0]} changed while {code} was in use. Finish editing it, then run again.")
        importlib.invalidate_caches()
        module = sys.modules[MAIN] = ModuleType(MAIN)
        module.__file__ = str(code.file)
        exec(compile(code.sources[code.file], code.file, "exec"), vars(module))
        if not callable(function := vars(module).get(code.name)):
            held = [name for name, each in vars(module).items() if inspect.isfunction(each) and each.__module__ == MAIN]
            raise OwnModelFailed(f"{code.file} has no function {code.name}. It has: {', '.join(held) or 'none'}.")
        return function

    @property
    def parameters(self) -> dict[str, inspect.Parameter]:
        return dict(inspect.signature(self.function).parameters)

    def made(self, offered: dict[str, Any]) -> Any:
        """Call the function with those of the values that it names."""
        return self.function(**{name: value for name, value in offered.items() if name in self.parameters})


def _imports(file: Path, text: bytes, home: Path) -> Iterator[tuple[str, list[Path]]]:
    """Each module that the file imports, even inside a function, with its files if it lies under `home`."""
    try:
        tree = ast.parse(text, file)
    except SyntaxError as error:
        raise PeriopError(f"{file}, line {error.lineno}, is not valid Python: {error.msg}.") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((each.name, _files(home, each.name)) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            start, module = file.parents[node.level - 1] if node.level else home, node.module or ""
            yield module, [found for each in node.names for found in _files(start, f"{module}.{each.name}")]


def _files(folder: Path, module: str) -> list[Path]:
    parts = [part for part in module.split(".") if part]
    places = [folder.joinpath(*parts[: depth + 1]) for depth in range(len(parts)) if parts[0] != "periop"]
    return [file for place in places for file in (Path(f"{place}.py"), place / "__init__.py") if file.is_file()]


def _taken_out(home: Path) -> dict[str, ModuleType]:
    """Remove the modules that were imported from `home`, and return them."""
    beside = {name.removesuffix(".py") for name in os.listdir(home)} - {"periop", "__main__"}  # noqa: PTH208
    names = [MAIN] if MAIN in sys.modules else []
    for name, module in [*sys.modules.items()]:
        if (top := name.partition(".")[0]) in beside and module:
            places = [vars(module).get("__file__") or "", *vars(module).get("__path__", ())]
            if any(Path(place) == home / f"{top}.py" or Path(place).is_relative_to(home / top) for place in places):
                names.append(name)
    return {name: sys.modules.pop(name) for name in names}

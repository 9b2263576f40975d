"""Makes audited code forget between calls. A statistic kept from the real tables would otherwise pass every test."""

import dis
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from periop.warehouse import Connection

ABSENT = object()


@cache
def is_installed(file: str) -> bool:
    """Whether a file belongs to Python or to an installed package."""
    is_python = file.startswith((sysconfig.get_path("stdlib"), "<frozen"))
    return is_python or "site-packages" in file or "dist-packages" in file


def users_modules(names: Iterable[str]) -> dict[str, Path]:
    """Of these imported modules, the file of each that is the user's own."""
    files = {name: getattr(sys.modules.get(name), "__dict__", {}).get("__file__") or "" for name in names}
    return {
        name: Path(file).resolve()
        for name, file in files.items()
        if file.endswith(".py") and not is_installed(file) and name.partition(".")[0] not in ("periop", "__main__")
    }


@contextmanager
def forgetting_imports(files: set[Path]) -> Iterator[None]:
    """The user's modules that the block imports will be run afresh by the next import. They are added to `files`."""
    before = set(sys.modules)
    try:
        yield
    finally:
        for name, file in users_modules(sys.modules.keys() - before).items():
            files.add(file)
            del sys.modules[name]


class Memory:
    """All that `code` can reach by name: globals, closures, defaults, attributes, containers, caches and estimators.

    The inside of any other library's object, such as an array or a data frame, is left alone.
    """

    def __init__(self, code: Callable[..., object]) -> None:
        self.connections: list[Connection] = []
        self._package = (getattr(getattr(code, "func", code), "__module__", None) or "").partition(".")[0]
        self._undo: list[Callable[[], object]] = []
        seen: dict[int, object] = {}
        waiting: list[object] = [code]
        while waiting:
            thing = waiting.pop()
            if not isinstance(thing, str | int | float) and id(thing) not in seen:
                seen[id(thing)] = thing
                waiting.extend(self._note(thing))

    def restore(self) -> None:
        for undo in self._undo:
            undo()

    def _note(self, thing: Any) -> list[object]:
        """Note how to put `thing` back, and return what it leads to."""
        if isinstance(thing, dict | list | set):
            self._undo.append(partial(_refill, thing, dict(thing) if isinstance(thing, dict) else list(thing)))
            return list(thing.values() if isinstance(thing, dict) else thing)
        if isinstance(thing, tuple):
            return list(thing)
        if isinstance(thing, Connection):
            self.connections.append(thing)
            return []
        if isinstance(thing, CellType):
            with suppress(ValueError):  # it is empty
                self._undo.append(partial(setattr, thing, "cell_contents", thing.cell_contents))
                return [thing.cell_contents]
            return []
        if isinstance(thing, MethodType):
            return [thing.__self__, thing.__func__]
        if isinstance(thing, partial):
            return [thing.func, thing.args, thing.keywords]
        if isinstance(thing, staticmethod | classmethod):
            return [thing.__func__]
        if isinstance(thing, property):
            return [thing.fget]
        if isinstance(thing, FunctionType):
            return self._note_function(thing)
        if isinstance(thing, ModuleType | type):
            if not self._is_users(thing.__name__ if isinstance(thing, ModuleType) else thing.__module__):
                return []
            self._undo.append(partial(_reset_attributes, thing, saved := _attributes(thing)))
            return [*saved.values(), *getattr(thing, "__bases__", ())]
        if hasattr(type(thing), "cache_clear") and self._is_users(getattr(thing, "__module__", None)):
            self._undo.append(thing.cache_clear)
            return [getattr(thing, "__wrapped__", None)]
        if isinstance(thing, SimpleNamespace) or hasattr(type(thing), "fit") or self._is_users(type(thing).__module__):
            return [getattr(thing, "__dict__", None), type(thing)]
        return []

    def _note_function(self, function: FunctionType) -> list[object]:
        if not self._is_users(function.__globals__.get("__name__")):
            return [getattr(function, "__wrapped__", None)]
        steps = list(_instructions(function.__code__))
        names = {step.argval for step in steps if step.opname.endswith("_GLOBAL")}
        saved = {name: function.__globals__.get(name, ABSENT) for name in names}
        self._undo.append(partial(_reset_names, function.__globals__, saved))
        imported = [sys.modules.get(step.argval) for step in steps if step.opname == "IMPORT_NAME"]
        own = [function.__closure__, function.__defaults__, function.__kwdefaults__, vars(function)]
        return [*saved.values(), *imported, *own]

    def _is_users(self, module: str | None) -> bool:
        package = (module or "").partition(".")[0]
        if package in sys.stdlib_module_names or package == "periop":
            return False
        if package == self._package or module not in sys.modules or module == "__main__":
            return True
        file = getattr(sys.modules[module], "__file__", None) or ""
        return file.endswith(".py") and not is_installed(file)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _refill(container: Any, content: Any) -> None:
    def identities(items: Any) -> list[int]:
        return list(map(id, [*items, *items.values()] if isinstance(items, dict) else items))

    if identities(container) == identities(content):
        return
    if isinstance(container, list):
        container[:] = content
    else:
        container.clear()
        container.update(content)


def _reset_names(namespace: dict[str, object], saved: dict[str, object]) -> None:
    for name, value in saved.items():
        if value is ABSENT:
            namespace.pop(name, None)
        else:
            namespace[name] = value


def _attributes(owner: object) -> dict[str, object]:
    """Python's own are left out, but not the methods through which an object is made or called."""
    items = vars(owner).items()
    return {name: value for name, value in items if not name.startswith("__") or isinstance(value, FunctionType)}


def _reset_attributes(owner: object, saved: dict[str, object]) -> None:
    now = _attributes(owner)
    for name in now.keys() - saved.keys():
        delattr(owner, name)
    for name, value in saved.items():
        if now.get(name, ABSENT) is not value:
            setattr(owner, name, value)

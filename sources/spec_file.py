"""Reading a user's YAML so that every mistake is reported with its line, and nothing is retyped on the way."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any, Self, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from periop.errors import PeriopError
from periop.nearest import did_you_mean

MAX_BYTES = 128 * 1024
MAX_DEPTH = 8
NAME = re.compile(r"[a-z][a-z0-9_]{0,47}")
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")

Place = tuple[str | int, ...]
ModelT = TypeVar("ModelT", bound=BaseModel)


class SpecError(ValueError):
    """A validator's complaint about a key below the one being validated."""

    def __init__(self, place: Place, reason: str) -> None:
        super().__init__(reason)
        self.place = place


def safe_name(name: str) -> str:
    if not NAME.fullmatch(name) or WINDOWS_DEVICES.fullmatch(name):
        raise ValueError(
            f"{name!r} cannot name a folder or column. "
            "Use up to 48 lower-case letters, digits and underscores, starting with a letter"
        )
    return name


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise PeriopError(f"{path} is over {MAX_BYTES // 1024} KiB, the limit for such a file. Shorten it.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise PeriopError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None
    except OSError as error:
        raise PeriopError(f"{path} cannot be read: {error.strerror}.") from None


class SpecFile:
    """A YAML file as nested text. The schema gives each value its type, so `no` and `010` stay as they were typed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: dict[Place, int] = {(): 1}
        self.content = self._parse(read_text(path))

    def error(self, place: Place, reason: str) -> PeriopError:
        key = ".".join(str(part) for part in place if part != "[key]")
        return self._error_at(self._line_of(place), f"{key}: {reason}" if key else reason)

    def where(self, place: Place) -> str:
        return f"{self.path}, line {self._line_of(place)}"

    def saying(self, content: dict[str, Any]) -> Self:
        """With other content, whose mistakes are still placed on this file's lines."""
        other = copy(self)
        other.content = content
        return other

    @contextmanager
    def placing_mistakes(self) -> Iterator[None]:
        try:
            yield
        except SpecError as mistake:
            raise self.error(mistake.place, str(mistake)) from None

    def validated(self, model: type[ModelT], **defaults: object) -> ModelT:
        try:
            return model.model_validate(defaults | self.content)
        except ValidationError as error:
            # A misspelt key is also a missing one, and the spelling is the news.
            first = min(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
            cause = first.get("ctx", {}).get("error")
            place = first["loc"] + (cause.place if isinstance(cause, SpecError) else ())
            raise self.error(place, str(cause) if cause else _reason(first, model)) from None

    def _line_of(self, place: Place) -> int:
        return next(self.lines[place[:end]] for end in range(len(place), -1, -1) if place[:end] in self.lines)

    def _error_at(self, line: int, reason: str) -> PeriopError:
        return PeriopError(f"{self.path}, line {line}: {reason}{'' if reason.endswith('?') else '.'}")

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            events = (event for event in yaml.parse(text, yaml.SafeLoader) if not isinstance(event, _FRAMING))
            first = next(events, None)
            if not isinstance(first, yaml.MappingStartEvent):
                raise self.error((), "expected `key: value` lines, and found none")
            content = self._mapping(events, ())
            if extra := next(events, None):
                raise self._error_at(_line(extra), "a second YAML document starts here. Give each its own file")
            return content
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise self._error_at(line, f"this is not valid YAML: {error.problem}") from None
        except yaml.reader.ReaderError as error:
            line = text[: error.position].count("\n") + 1
            raise self._error_at(line, "a control character is not allowed. Save the file as UTF-8 text") from None

    def _value(self, event: yaml.Event, events: Iterator[yaml.Event], place: Place) -> Any:
        if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
            raise self._error_at(_line(event), "YAML aliases and tags are not allowed. Write the value out")
        if len(place) > MAX_DEPTH:
            raise self._error_at(_line(event), f"this is nested over {MAX_DEPTH} levels deep, which no spec needs")
        if isinstance(event, yaml.ScalarEvent):
            if event.style is None and not event.value:
                raise self._error_at(_line(event), f"{place[-1]} has no value. Give it one, or remove it")
            return event.value
        return (self._mapping if isinstance(event, yaml.MappingStartEvent) else self._sequence)(events, place)

    def _mapping(self, events: Iterator[yaml.Event], place: Place) -> dict[str, Any]:
        content: dict[str, Any] = {}
        while not isinstance(event := next(events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._error_at(_line(event), "a key must be plain text")
            key = (*place, event.value)
            if key in self.lines:
                raise self._error_at(_line(event), f"{event.value} is already set on line {self.lines[key]}. Keep one")
            self.lines[key] = _line(event)
            content[event.value] = self._value(next(events), events, key)
        return content

    def _sequence(self, events: Iterator[yaml.Event], place: Place) -> list[Any]:
        content: list[Any] = []
        while not isinstance(event := next(events), yaml.SequenceEndEvent):
            self.lines[*place, len(content)] = _line(event)
            content.append(self._value(event, events, (*place, len(content))))
        return content


_FRAMING = (yaml.StreamStartEvent, yaml.StreamEndEvent, yaml.DocumentStartEvent, yaml.DocumentEndEvent)


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1


def _reason(details: ErrorDetails, model: type[BaseModel]) -> str:
    if details["type"] == "missing":
        return "this key is required. Add it"
    if details["type"] == "extra_forbidden":
        schema = model.model_json_schema()
        keys = {key for part in (schema, *schema.get("$defs", {}).values()) for key in part.get("properties", {})}
        key = details["loc"][-1]
        return "there is no such key here. " + (did_you_mean(key, keys - {key}).strip() or "Remove it")
    if details["type"] == "literal_error":
        expected = details["ctx"]["expected"]
        hint = did_you_mean(details["input"], re.findall(r"'(\w+)'", expected))
        return f"expected {expected}. {hint}".rstrip(". ")
    if details["type"] in ("model_type", "dict_type"):
        return "expected `key: value` lines here"
    if details["type"] == "tuple_type":
        return "expected a list here, such as [a, b]"
    return details["msg"].replace("Input should be", "expected")

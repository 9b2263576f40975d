"""A model's file: a zip of its card, its settings as JSON and its weights as safetensors. None of it is code."""

import json
import tempfile
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from periop.benchmarks.sharing.card import ModelCard
from periop.benchmarks.sharing.privacy import MaskedEncoder
from periop.benchmarks.training.fitted import Fitted, read_model
from periop.benchmarks.training.recipe import OwnModel
from periop.errors import PeriopError

FILE_FORMAT = 1
CONTENTS = "periop.json"


def write_model_file(file: Path, fitted: Fitted, card: ModelCard) -> None:
    contents = {"format_version": FILE_FORMAT, "card": card.model_dump(mode="json")}
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(file, "w") as archive:
        fitted.save(Path(folder))
        members = {"README.md": str(card).encode(), CONTENTS: json.dumps(contents, indent=1).encode()}
        for name, data in (members | {part.name: part.read_bytes() for part in sorted(Path(folder).iterdir())}).items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def read_card(file: Path) -> ModelCard:
    if not file.is_file():
        raise PeriopError(f"There is no file {file}. Name one that `periop export-model` wrote.")
    try:
        with zipfile.ZipFile(file) as archive:
            if member := archive.testzip():
                raise ValueError(f"its {member} does not match its checksum")
            contents = json.loads(archive.read(CONTENTS))
        if (found := contents["format_version"]) > FILE_FORMAT:
            raise PeriopError(f"{file} has format {found}, and this periop reads up to {FILE_FORMAT}. Upgrade periop.")
        return ModelCard.model_validate(contents["card"])
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, ('card', *first['loc'])))}: {first['msg']}"
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError, TypeError) as error:
        cause = str(error).strip('"')
    raise PeriopError(
        f"{file} is damaged, or `periop export-model` did not write it ({cause}). Copy or export it again."
    )


def read_model_file(file: Path, device: str = "cpu", own: OwnModel | None = None) -> tuple[Fitted, ModelCard]:
    card = read_card(file)
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(file) as archive:
        archive.extractall(folder)
        try:
            fitted = read_model(Path(folder), device, own)
        except (PeriopError, RuntimeError) as error:
            cause = str(error).replace(folder, "What it holds")
            remedy = f" Name your copy of {card.code} with --code, or in Python with code=." * bool(
                card.code and not own
            )
            raise PeriopError(f"{file} cannot be opened. {cause}{remedy}") from error
    return replace(fitted, encoder=MaskedEncoder(inner=fitted.encoder, salt=card.version)), card

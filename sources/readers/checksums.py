"""Comparing the files that were read with the SHA256SUMS.txt beside them."""

import re
from pathlib import Path

from periop.sources.descriptor import Recordings
from periop.sources.readers.archive import opened, reading
from periop.sources.readers.dump import Dump, parts, with_its_shards
from periop.sources.readers.receipts import Contents

CHECKSUM_LINE = re.compile(r"([0-9a-f]{64}) [ *]?(.+)")


def checksum_notes(dump: Dump, contents: dict[str, Contents], recorded: Recordings | None) -> list[str]:
    """The hashes were taken in staging, so no table is read for this."""
    if not dump.checksums:
        return []
    files = {name: parts(table) for name, table in dump.tables.items()}
    if recorded and recorded.table in contents:
        files[recorded.table] = [paths[0] for _, paths in sorted(dump.recordings.items())]
    read = {file: found for name in files for file, found in zip(files[name], contents[name].part_hashes, strict=False)}
    notes = []
    for listing in dump.checksums:
        listed, name = _listed(listing), listing.relative_to(dump.folder).as_posix()
        shards = (file for file in listed if "*" in with_its_shards(file).name and file not in read)
        found = {
            f"Not as {name} has it, so changed or damaged": [f for f in read if listed.get(f, read[f]) != read[f]],
            f"Listed in {name}, but missing": [f for f in shards if with_its_shards(f) in dump.tables.values()],
        }
        notes += [f"{what}: {', '.join(sorted(file.name for file in each))}." for what, each in found.items() if each]
        if unlisted := len(read.keys() - listed.keys()):
            notes.append(f"{name} has no checksum for {unlisted:,} of the {len(read):,} files that were read.")
    return notes


def _listed(listing: Path) -> dict[Path, str]:
    with reading(listing), opened(listing) as stream:
        lines = stream.read().decode("utf-8-sig", "replace").splitlines()
    return {listing.parent / match[2]: match[1] for line in lines if (match := CHECKSUM_LINE.fullmatch(line.strip()))}

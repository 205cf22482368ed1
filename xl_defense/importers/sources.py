"""Reads every source into one cast. A source that cannot be read does not stop the others."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from xl_defense.errors import FileError, InputError
from xl_defense.files import disk
from xl_defense.formulas.columns import NAME
from xl_defense.importers.cast import MAX_CHARACTERS, Cast, too_many
from xl_defense.importers.games import Game, describe
from xl_defense.importers.text import decode, read_text

_NO_NAME = "(no name)"


def read_sources(
    paths: Sequence[Path], game: Game, equipment: Path | None, encoding: str | None
) -> tuple[Cast, list[str]]:
    """The cast, and an error for each source or row that could not be read."""
    cast, errors = Cast(), []
    for path in paths:
        try:
            part = _read(path, game, encoding)
        except FileError as error:
            errors.append(str(error))
            continue
        if len(cast.characters) + len(part.characters) > MAX_CHARACTERS:
            raise too_many(path)
        cast.characters += part.characters
        cast.warnings += part.warnings
        errors += _check_rows(part, game, cast.warnings)
    return cast, errors


def _read(path: Path, game: Game, encoding: str | None) -> Cast:
    cast, place = Cast(), str(path)
    text = decode(disk.read_bytes(path, disk.MAX_TEXT_BYTES), place, cast, encoding)
    read_text(text, place, game, cast)
    if not cast.characters:
        raise FileError(place, "it holds no characters. Add a row under the header.")
    return cast


def _check_rows(cast: Cast, game: Game, warnings: list[str]) -> list[str]:
    errors = []
    for character in cast.characters:
        try:
            if character.fault:
                errors.append(f"{character.place}: {character.fault}")
            else:
                who = f"{character.place} ({character.name})"
                warnings += [f"{who}: {warning}" for warning in game.check(character, [])]
        except InputError as error:
            errors.append(describe(character, error))
        # A row with no name would count as unused, and show neither a result nor its reason.
        character.cells.setdefault(NAME.title, _NO_NAME)
    return errors

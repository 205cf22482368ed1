"""A file name for each character that is safe on every system and stays inside its folder."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*\ud800-\udfff\u202a-\u202e]+')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³])\s*(\.|$)", re.IGNORECASE)
_MAX_BYTES = 120


def file_names(names: Iterable[str]) -> Iterator[str]:
    taken: set[str] = set()
    counts: dict[str, int] = {}
    for name in names:
        stem = " ".join(_UNSAFE.sub(" ", unicodedata.normalize("NFC", name)).split())
        # A leading dot hides a file, ~$ marks a lock file and a dash reads as a flag.
        stem = stem.lstrip(". ~$-").encode()[:_MAX_BYTES].decode(errors="ignore").rstrip(". ")
        stem = f"_{stem}" if _DEVICE.match(stem) else stem or "Character"
        candidate = stem
        while candidate.casefold() in taken:  # Windows and macOS ignore letter case
            counts[stem] = counts.get(stem, 1) + 1
            candidate = f"{stem} ({counts[stem]})"
        taken.add(candidate.casefold())
        yield f"{candidate}.xlsx"

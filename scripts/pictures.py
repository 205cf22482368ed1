"""Makes the docs' pictures again, with LibreOffice and pdftoppm.

python -m scripts.pictures            those in docs/pictures
python -m scripts.pictures FOLDER     every sheet of every template, to look over
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageChops, ImageOps

from tests.support import libreoffice
from xl_defense import fill

PROJECT = Path(__file__).parent.parent
FIGHT = {
    "A7": [
        "Amber Kestrel",
        "Ledaal Mirren",
        "Old Thornback",
        "Sergeant Pell",
        "Toll Bridge Bandit",
        "Toll Bridge Bandit",
    ],
    "H7": [5, 3, 4, 2, 1, 1],
    "J7": ["2 attacks", "Attack", "Dash"],
    "L8": [2, 3, "", "", 4],
    "M8": [1],
    "N10": [1],
    "A4": ["Ledaal Mirren"],
    "B4": [12],
    "C4": [6],
}
HERO = {
    "D4": ["Buff jacket"],
    "A11": ["Daiklave", "Seven-Section Staff", "Punch"],
    "B12": ["Martial Arts"] * 2,
    "D12": [3, 2],
    "B18": [2],
    "B22": [1],
    "D21": [2, "", 1],
    "B33": [7, 3],
    "D33": [3, 2, 4],
}
# Each picture: its template, the character, the sheet, and what is typed down from which cell.
PICTURES = {
    "combat": ("exalted-roster", "", "Combat", FIGHT),
    "character": ("exalted-character", "Amber Kestrel", "Character", HERO),
    "odds": ("exalted-roster", "", "Odds", {}),
}
OTHERS = {
    **{
        sheet: ("exalted-roster", "", sheet, {})
        for sheet in ("Roster", "House rules", "Actions", "Help")
    },
    "More": ("exalted-character", "Amber Kestrel", "More", {}),
    **{f"sw-{sheet}": ("starwars-roster", "", sheet, {}) for sheet in ("Roster", "Details")},
    "sw-Character": ("starwars-character", "Dune Strider", "Character", {}),
}
# The README has no room for the whole width or the empty rows.
AREAS = {"combat": "A1:T14", "Roster": "A1:AE14", "sw-Roster": "A1:AY12"}


def workbook(folder, template, character):
    output = folder / (template if character else f"{template}.xlsx")
    if not output.exists():
        fill(template, PROJECT / "workbooks" / f"{template.split('-')[0]}-cast.csv", output)
    return output / f"{character}.xlsx" if character else output


def trimmed(path):
    image = Image.open(path).convert("RGB")
    content = ImageChops.difference(image, Image.new("RGB", image.size, "white")).getbbox()
    return ImageOps.expand(image.crop(content), 12, "white").quantize(128)


def main(target, pictures):
    target.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        libreoffice.new_profile(with_extension=True) as profile,
        libreoffice.running(profile) as calc,
    ):
        for name, (template, character, sheet, typed) in pictures.items():
            calc.open(workbook(Path(scratch), template, character))
            for start, values in typed.items():
                for row, value in enumerate(values, int(start[1:])):
                    calc.type(sheet, f"{start[0]}{row}", str(value))
            calc.print_only(sheet, AREAS.get(name))
            pdf = calc.save(Path(scratch, "page.pdf"))
            resolution = "200" if name in AREAS else "130"
            subprocess.run(
                ["pdftoppm", "-png", "-singlefile", "-r", resolution, pdf, pdf], check=True
            )
            trimmed(f"{pdf}.png").save(target / f"{name}.png", optimize=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        main(Path(sys.argv[1]), PICTURES | OTHERS)
    else:
        main(PROJECT / "docs" / "pictures", PICTURES)

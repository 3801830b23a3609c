"""Draws the home-screen icons from static/ui/logo.svg. Run it after changing the logo."""

from pathlib import Path
from xml.etree import ElementTree

from PIL import Image, ImageDraw

UI = Path(__file__).resolve().parent.parent / "static" / "ui"
SIDES_PIXELS = (192, 512)
BACKGROUND = "#0d1020"
LOGO_UNITS = 32
MARGIN_UNITS = 11  # A launcher may crop all but the middle circle, four fifths as wide as the icon.
PIXELS_PER_UNIT = 40


def main() -> None:
    side = (LOGO_UNITS + 2 * MARGIN_UNITS) * PIXELS_PER_UNIT
    picture = Image.new("RGB", (side, side), BACKGROUND)
    for block in ElementTree.parse(UI / "logo.svg").getroot():
        x, y, width, height, radius = (
            float(block.attrib[name]) * PIXELS_PER_UNIT for name in ("x", "y", "width", "height", "rx")
        )
        left, top = x + MARGIN_UNITS * PIXELS_PER_UNIT, y + MARGIN_UNITS * PIXELS_PER_UNIT
        box = (left, top, left + width, top + height)
        ImageDraw.Draw(picture).rounded_rectangle(box, radius, block.attrib["fill"])
    for pixels in SIDES_PIXELS:
        picture.resize((pixels, pixels), Image.Resampling.BOX).save(UI / f"icon-{pixels}.png", optimize=True)


if __name__ == "__main__":
    main()

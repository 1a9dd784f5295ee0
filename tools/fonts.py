"""Makes the stand-ins for Scratch's `Pixel` and `Scratch` fonts, in `fonts/`.

usage: fonts.py FOLDER

FOLDER is `src` of the npm package `scratch-render-fonts`. Only measurements are taken from it: each letter of Noto Sans
is fitted to the box and the advance that it has there, so that a text takes the same room. It needs `fonttools`.
"""

import sys
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.misc.transform import Transform
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

FONTS = Path(__file__).parent.parent / "fonts"
MODELS = {"StandInPixel": "Grand9K-Pixel.ttf", "StandInScratch": "Scratch.ttf"}
MOST_STRETCH = 1.2
# These are added where the real font lacks them, since one missing letter would put its whole line in another font.
LATIN = {*range(0x20, 0x180), *range(0x2010, 0x2027), ord("€")}

Box = tuple[float, float, float, float]


def box_of(font: TTFont, name: str) -> Box | None:
    """The left, bottom, right and top of a glyph's ink, if it has any."""
    glyphs = font.getGlyphSet()
    pen = BoundsPen(glyphs)
    glyphs[name].draw(pen)
    box: Box | None = pen.bounds
    return box


def fitting(own: Box, wanted: Box, scale: float) -> Transform:
    """Fills the box, but leaves a thin letter in its middle: there the real font's width is that of its serifs."""
    across = min((wanted[2] - wanted[0]) / (own[2] - own[0]), MOST_STRETCH * scale)
    up = (wanted[3] - wanted[1]) / (own[3] - own[1])
    placed = Transform().translate((wanted[0] + wanted[2]) / 2, wanted[1])
    return placed.scale(across, up).translate(-(own[0] + own[2]) / 2, -own[1])


def make(name: str, model: TTFont, noto: TTFont) -> None:
    model_letters = model.getBestCmap()
    scale = model["head"].unitsPerEm / noto["head"].unitsPerEm
    glyphs = {".notdef": TTGlyphPen(None).glyph()}
    metrics = {".notdef": (model["hmtx"][model.getGlyphOrder()[0]][0], 0)}
    letters = {}
    for code, noto_glyph in sorted(noto.getBestCmap().items()):
        if code in model_letters:
            advance = model["hmtx"][model_letters[code]][0]
            own = box_of(noto, noto_glyph)
            wanted = box_of(model, model_letters[code])
            transform = fitting(own, wanted, scale) if own and wanted else None
        elif code in LATIN:
            advance = round(noto["hmtx"][noto_glyph][0] * scale)
            transform = Transform().scale(scale)
        else:
            continue
        pen = TTGlyphPen(None)
        if transform is not None:
            outline = DecomposingRecordingPen(noto.getGlyphSet())
            noto.getGlyphSet()[noto_glyph].draw(outline)
            outline.replay(TransformPen(pen, transform))
        glyph_name = f"uni{code:04X}"
        letters[code] = glyph_name
        glyphs[glyph_name] = pen.glyph()
        metrics[glyph_name] = (advance, min((x for x, _ in glyphs[glyph_name].coordinates), default=0))

    ascent = model["hhea"].ascent
    descent = model["hhea"].descent
    builder = FontBuilder(model["head"].unitsPerEm)
    builder.updateHead(created=noto["head"].created, modified=noto["head"].modified)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(letters)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=ascent, descent=descent)
    builder.setupOS2(sTypoAscender=ascent, sTypoDescender=descent, usWinAscent=ascent, usWinDescent=-descent, fsType=0)
    builder.setupNameTable(
        {
            "copyright": noto["name"].getDebugName(0),
            "licenseDescription": noto["name"].getDebugName(13),
            "familyName": name,
            "styleName": "Regular",
            "psName": name,
        }
    )
    builder.setupPost(keepGlyphNames=False)
    builder.save(FONTS / f"{name}.ttf")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    noto = TTFont(FONTS / "NotoSans-Medium.ttf")
    for name, file in MODELS.items():
        make(name, TTFont(Path(sys.argv[1]) / file), noto)


if __name__ == "__main__":
    main()

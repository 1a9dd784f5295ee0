"""Makes the stand-ins for Scratch's `Pixel` and `Scratch` fonts, in `fonts/`.

usage: fonts.py FOLDER

FOLDER is `src` of the npm package `scratch-render-fonts`. Only measurements are taken from it: each letter of Noto Sans
is fitted to the box and the advance that it has there, so that a text takes the same room. It needs `fonttools`.
"""

import sys
from pathlib import Path

from fontTools.fontBuilder import FontBuilder  # type: ignore[import-untyped]
from fontTools.misc.transform import Transform  # type: ignore[import-untyped]
from fontTools.pens.boundsPen import BoundsPen  # type: ignore[import-untyped]
from fontTools.pens.recordingPen import DecomposingRecordingPen  # type: ignore[import-untyped]
from fontTools.pens.transformPen import TransformPen  # type: ignore[import-untyped]
from fontTools.pens.ttGlyphPen import TTGlyphPen  # type: ignore[import-untyped]
from fontTools.ttLib import TTFont  # type: ignore[import-untyped]

FONTS = Path(__file__).parent.parent / "fonts"
MODELS = {"StandInPixel": "Grand9K-Pixel.ttf", "StandInScratch": "Scratch.ttf"}

Box = tuple[float, float, float, float]


def box_of(font: TTFont, name: str) -> Box | None:
    """The left, bottom, right and top of a glyph's ink, if it has any."""
    glyphs = font.getGlyphSet()
    pen = BoundsPen(glyphs)
    glyphs[name].draw(pen)
    box: Box | None = pen.bounds
    return box


def fitting(own: Box, wanted: Box) -> Transform:
    across = (wanted[2] - wanted[0]) / (own[2] - own[0])
    up = (wanted[3] - wanted[1]) / (own[3] - own[1])
    return Transform().translate(wanted[0], wanted[1]).scale(across, up).translate(-own[0], -own[1])


def make(name: str, model: TTFont, noto: TTFont) -> None:
    noto_letters = noto.getBestCmap()
    glyphs = {".notdef": TTGlyphPen(None).glyph()}
    metrics = {".notdef": (model["hmtx"][model.getGlyphOrder()[0]][0], 0)}
    letters = {}
    for code, model_glyph in sorted(model.getBestCmap().items()):
        if code not in noto_letters:
            continue
        pen = TTGlyphPen(None)
        own = box_of(noto, noto_letters[code])
        wanted = box_of(model, model_glyph)
        if own and wanted:
            outline = DecomposingRecordingPen(noto.getGlyphSet())
            noto.getGlyphSet()[noto_letters[code]].draw(outline)
            outline.replay(TransformPen(pen, fitting(own, wanted)))
        glyph_name = f"uni{code:04X}"
        letters[code] = glyph_name
        glyphs[glyph_name] = pen.glyph()
        left = min((x for x, _ in glyphs[glyph_name].coordinates), default=0)
        metrics[glyph_name] = (model["hmtx"][model_glyph][0], left)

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

//! The elements and attributes that Scratch lets through and that bear on a picture.
//!
//! Names are asked for in lower case, and come back as SVG spells them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Costume,
    /// An SVG in another's `<image>`. Scratch does not look into it, so nothing is stripped.
    Embedded,
}

/// A `<filter>` is kept, but not what it holds. So whatever uses one is not drawn at all.
const ELEMENTS: &str = "svg g defs switch symbol style path rect circle ellipse line polygon polyline image \
    text tspan textPath tref linearGradient radialGradient stop pattern clipPath mask marker filter";

const STRIPPED_ELEMENTS: &str = "use feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix \
    feDiffuseLighting feDisplacementMap feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR \
    feGaussianBlur feImage feMerge feMergeNode feMorphology feOffset fePointLight feSpecularLighting feSpotLight \
    feTile feTurbulence";

const ATTRIBUTES: &str = "xmlns xmlns:xlink xlink:href href xml:space id class style type lang systemLanguage \
    viewBox preserveAspectRatio width height x y x1 y1 x2 y2 cx cy r rx ry d points pathLength \
    transform transform-origin display visibility overflow opacity color paint-order \
    fill fill-opacity fill-rule stroke stroke-width stroke-opacity stroke-linecap stroke-linejoin stroke-miterlimit \
    stroke-dasharray stroke-dashoffset shape-rendering image-rendering text-rendering color-interpolation \
    font-family font-size font-size-adjust font-stretch font-style font-variant font-weight kerning letter-spacing \
    word-spacing text-anchor text-decoration alignment-baseline baseline-shift direction writing-mode dx dy rotate \
    textLength lengthAdjust startOffset path gradientUnits gradientTransform spreadMethod fx fy offset stop-color \
    stop-opacity patternUnits patternContentUnits patternTransform clip clip-path clip-rule clipPathUnits \
    mask mask-type maskUnits maskContentUnits marker-start marker-mid marker-end markerUnits markerWidth markerHeight \
    refX refY orient filter filterUnits primitiveUnits";

const STRIPPED_ATTRIBUTES: &str = "dominant-baseline vector-effect fr in in2 result mode operator values k1 k2 k3 k4 \
    stdDeviation flood-color flood-opacity lighting-color color-interpolation-filters tableValues slope intercept \
    amplitude exponent order kernelMatrix divisor bias targetX targetY edgeMode preserveAlpha radius scale \
    xChannelSelector yChannelSelector baseFrequency numOctaves seed stitchTiles surfaceScale diffuseConstant \
    specularConstant specularExponent azimuth elevation z pointsAtX pointsAtY pointsAtZ limitingConeAngle";

struct Names(FxHashMap<String, (&'static str, Origin)>);

impl Names {
    fn new(kept: &'static str, stripped: &'static str) -> Names {
        let mut names = FxHashMap::default();
        for (list, origin) in [(kept, Origin::Costume), (stripped, Origin::Embedded)] {
            names.extend(
                list.split(' ')
                    .map(|name| (name.to_ascii_lowercase(), (name, origin))),
            );
        }
        Names(names)
    }

    fn get(&self, name: &str, origin: Origin) -> Option<&'static str> {
        let (spelling, allowed_in) = *self.0.get(name)?;
        (allowed_in == Origin::Costume || origin == Origin::Embedded).then_some(spelling)
    }
}

pub fn element(name: &str, origin: Origin) -> Option<&'static str> {
    static NAMES: LazyLock<Names> = LazyLock::new(|| Names::new(ELEMENTS, STRIPPED_ELEMENTS));
    NAMES.get(name, origin)
}

pub fn attribute(name: &str, origin: Origin) -> Option<&'static str> {
    static NAMES: LazyLock<Names> = LazyLock::new(|| Names::new(ATTRIBUTES, STRIPPED_ATTRIBUTES));
    NAMES.get(name, origin)
}

/// Whether nothing inside the element is drawn.
pub fn hides_its_content(name: &str) -> bool {
    matches!(
        name,
        "metadata" | "title" | "desc" | "foreignobject" | "script" | "font"
    )
}

/// Whether it is one of the tags of a web page at which a browser leaves the SVG.
pub fn ends_the_picture(name: &str) -> bool {
    const TAGS: &str = "b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img li \
        listing menu meta nobr ol p pre ruby s small span strong strike sub sup table tt u ul var";
    element(name, Origin::Costume).is_none() && TAGS.split(' ').any(|tag| tag == name)
}

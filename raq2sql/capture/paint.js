// The borders and the background that a box draws.

const SIDES = ["Top", "Right", "Bottom", "Left"], ALL_SIDES = 15;
const COLOR = /(?:rgba?|color|(?:ok)?l(?:ab|ch))\([^()]*\)/;
const TABLE_PART = /^table-(row|column|.*-group)$/;

// The items of a computed list, whose functions have commas of their own.
function splitList(css) {
  const items = [""];
  let depth = 0;
  for (const [piece] of css.matchAll(/"(?:[^"\\]|\\.)*"|[^"(),]+|./g)) {
    depth += (piece === "(") - (piece === ")");
    if (piece === "," && !depth) items.push("");
    else items[items.length - 1] += piece;
  }
  return items.map((item) => item.trim());
}

// A colour as it looks on its backdrop: 5% of black on white is a light grey.
function blend(color, backdrop) {
  if (color.alpha === 1) return color;
  const mixed = color.rgb.map((value, at) => Math.round(value * color.alpha + backdrop.rgb[at] * (1 - color.alpha)));
  return readColor(`rgb(${mixed})`);
}

// The sides that have a border, as {side, width, color}, where `side` indexes SIDES.
function bordersOf(style) {
  if (style.borderStyle === "none" || style.borderWidth === "0px") return [];
  return SIDES.flatMap((name, side) => {
    const width = parseFloat(style[`border${name}Width`]);
    if (!width || /none|hidden/.test(style[`border${name}Style`])) return [];
    const color = readColor(style[`border${name}Color`]);
    return color.clear ? [] : [{ side, width, color }];
  });
}

// The shadows that show. One that spreads inwards over the whole box is a way to colour it.
function shadowsOf(style, rect) {
  const css = style.boxShadow;
  if (css === "none") return [];
  return splitList(css).flatMap((shadow) => {
    const color = readColor(COLOR.exec(shadow)[0]), lengths = shadow.match(/\S+px/g).map(parseFloat);
    const fills = shadow.endsWith("inset") && 2 * lengths[3] >= Math.min(rect[2] - rect[0], rect[3] - rect[1]);
    return color.clear || !lengths.some(Boolean) ? [] : [{ color, fills }];
  });
}

// Sets the box's `border`, `background` and `lines`, and the `backdrop` of its content.
function readPaint(box) {
  box.border = 0;
  box.background = null;
  box.lines = [];
  box.backdrop = box.parent.backdrop;
  if (!box.visible || box.display === "contents") return;
  if (box.element instanceof SVGGeometryElement) return readShapePaint(box);
  const { style, whole } = box, behind = box.backdrop, shadows = shadowsOf(style, whole);
  const fills = [readColor(style.backgroundColor), ...shadows.filter(({ fills }) => fills).map(({ color }) => color)];
  const image = style.backgroundImage;
  if ((image !== "none" || fills.some((color) => !color.clear)) && !style.backgroundClip.includes("text")) {
    for (const color of fills.filter((color) => !color.clear)) {
      box.backdrop = blend(color, box.backdrop);
      box.background = box.backdrop.hex;
    }
    if (image !== "none") {
      box.lines = stripesOf(style, whole);
      if (!box.lines.length) box.background = "image";
    }
    if (box.backdrop.hex !== behind.hex && isThin(...sizeOf(box))) box.lines.push({ rect: whole, color: box.backdrop.hex });
  }
  for (const { side, color } of bordersOf(style)) {
    // A border in the colour of both its neighbours is only a margin.
    if (color.hex !== behind.hex || color.hex !== box.backdrop.hex) box.border |= 1 << side;
  }
  if (box.border && TABLE_PART.test(box.display) && style.borderCollapse !== "collapse") box.border = 0;
  const hasOutline = style.outlineStyle !== "none" && parseFloat(style.outlineWidth) && !readColor(style.outlineColor).clear;
  if (hasOutline || shadows.some(({ fills }) => !fills)) box.border = ALL_SIDES;
}

// The width and height of a box before it is turned.
function sizeOf({ element, whole }) {
  return element instanceof HTMLElement ? [offsetWidthOf(element), offsetHeightOf(element)]
    : [whole[2] - whole[0], whole[3] - whole[1]];
}

function readShapePaint(box) {
  const { element, style, tag, whole } = box;
  const colorOf = (paint, opacity) =>
    (COLOR.test(paint) && opacity > 0 && !readColor(paint).clear ? blend(readColor(paint), box.backdrop).hex : null);
  const stroke = parseFloat(style.strokeWidth) ? colorOf(style.stroke, style.strokeOpacity) : null;
  const fill = tag === "line" ? null : colorOf(style.fill, style.fillOpacity);
  const isSegment = tag === "line" || (tag === "polyline" && element.points.length === 2) ||
    (tag === "path" && /^path\("M [^A-Z]+[LHV] [^A-Z]+"\)$/.test(style.d));
  if (isSegment || isThin(...sizeOf(box))) {
    const color = stroke ?? (isSegment ? null : fill);
    if (color) box.lines.push({ rect: whole, color });
  } else if (tag === "rect") {
    box.border = stroke ? ALL_SIDES : 0;
    box.background = fill;
  }
}

// What a box paints: its borders and background, and whether it shows at all.

const SIDES = ["Top", "Right", "Bottom", "Left"], ALL_SIDES = 15;
const TABLE_PART = /^table-(row|column|.*-group)$/;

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
    if (box.backdrop.hex !== behind.hex && isThin(...sizeOf(box))) {
      box.lines.push({ rect: whole, color: box.backdrop.hex });
    }
  }
  for (const { side, color } of bordersOf(style)) {
    // A border in the colour of both its neighbours is only a margin.
    if (color.hex !== behind.hex || color.hex !== box.backdrop.hex) box.border |= 1 << side;
  }
  if (box.border && TABLE_PART.test(box.display) && style.borderCollapse !== "collapse") box.border = 0;
  const hasOutline = style.outlineStyle !== "none" && parseFloat(style.outlineWidth) &&
    !readColor(style.outlineColor).clear;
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

const FAINTEST = 0.01;

// How much of a box shows through its opacity, its filters and a mask that is clear all over.
function opacityOf(style) {
  const { filter, maskImage } = style;
  let opacity = Number(style.opacity);
  if (filter !== "none") for (const [, share] of filter.matchAll(/opacity\(([^)]*)\)/g)) opacity *= share;
  if (maskImage === "none") return opacity;
  const isClear = (image) => image.includes("gradient(") &&
    image.match(new RegExp(COLOR, "g")).every((css) => readColor(css).clear);
  const isEmpty = (size) => splitLengths(size).some((length) => parseFloat(length) === 0);
  return splitList(maskImage).every(isClear) || splitList(style.maskSize).every(isEmpty) ? 0 : opacity;
}

// Whether the letters of a box's text leave any mark.
function isInked(box, style) {
  const shows = (css, opacity = 1) => css !== "none" &&
    (COLOR.test(css) ? readColor(css).alpha : 1) * opacity * box.opacity >= 0.02;
  if (box.svg && box.tag !== "foreignObject") {
    return shows(style.fill, style.fillOpacity) ||
      (shows(style.stroke, style.strokeOpacity) && parseFloat(style.strokeWidth) > 0);
  }
  if (shows(style.webkitTextFillColor)) return true;
  if (parseFloat(style.webkitTextStrokeWidth) && shows(style.webkitTextStrokeColor)) return true;
  // A sharp shadow can be read.
  if (splitList(style.textShadow).some((shadow) => /px [01]px$/.test(shadow) && shows(COLOR.exec(shadow)[0]))) {
    return true;
  }
  for (let above = box; above.style; above = above.parent) {
    if (above.style.backgroundClip.includes("text")) return true;
  }
  return false;
}

// The far side of a card that turns over.
function facesAway(style, parent) {
  if (style.backfaceVisibility !== "hidden") return false;
  let turn = new DOMMatrix(style.transform);
  for (let box = parent; box.style?.transformStyle === "preserve-3d"; box = box.parent) {
    turn = new DOMMatrix(box.style.transform).multiply(turn);
  }
  return turn.m33 < -0.01;
}

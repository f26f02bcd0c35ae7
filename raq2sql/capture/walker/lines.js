// Lines that are drawn by other means than a border. Each is {rect, color}.

const THICKEST_LINE = 4;
const isThin = (width, height) => Math.min(width, height) <= THICKEST_LINE && Math.max(width, height) > THICKEST_LINE;

// The gradients of a background that are sized to a line, or are clear but for a narrow band.
function stripesOf(style, rect) {
  if (!style.backgroundImage.includes("linear-gradient(")) return [];
  const width = rect[2] - rect[0], height = rect[3] - rect[1];
  return splitList(style.backgroundImage).flatMap((image, layer) => {
    if (!image.startsWith("linear-gradient(")) return [];
    const ofLayer = (css) => splitList(css).at(layer % splitList(css).length);
    const [across, down = "auto"] = splitLengths(ofLayer(style.backgroundSize));
    let [w, h] = [pixels(across, width), pixels(down, height)];
    if (!w && across !== "auto" && across !== "cover" && across !== "contain") return [];
    const repeat = ofLayer(style.backgroundRepeat);
    if (Number.isNaN(w) || /^repeat(-x)?$/.test(repeat)) w = width;
    if (Number.isNaN(h) || /^repeat(-y)?$/.test(repeat)) h = height;
    const left = rect[0] + (pixels(ofLayer(style.backgroundPositionX), width - w) || 0);
    const top = rect[1] + (pixels(ofLayer(style.backgroundPositionY), height - h) || 0);
    return h ? stripeOf(splitList(image.slice(image.indexOf("(") + 1, -1)), [left, top, left + w, top + h]) : [];
  });
}

function stripeOf(parts, rect) {
  const direction = COLOR.test(parts[0]) ? "to bottom" : parts[0];
  const degrees = { "to top": 0, "to right": 90, "to bottom": 180, "to left": 270 }[direction] ??
    (parseFloat(direction) % 360 + 360) % 360;
  const axis = degrees % 180 === 0 ? 1 : degrees % 90 === 0 ? 0 : null; // null if it is slanted
  const width = rect[2] - rect[0], height = rect[3] - rect[1];
  const length = [width, height][axis] ?? Math.hypot(width, height);
  const stops = parts.filter((part) => COLOR.test(part)).flatMap((part) => {
    const color = readColor(COLOR.exec(part)[0]), places = splitLengths(part.replace(COLOR, ""));
    return (places.length ? places : [""]).map((place) => ({ color, at: pixels(place, length) }));
  });
  const first = stops.findIndex(({ color }) => !color.clear), last = stops.findLastIndex(({ color }) => !color.clear);
  if (first < 0) return [];
  const color = stops[first].color.hex;
  if (isThin(width, height)) return [{ rect, color }];
  // The band reaches from the clear stop before it to the one after it. No stop lies before an earlier one.
  const from = first ? stops[first - 1].at : 0;
  const to = last < stops.length - 1 ? Math.max(stops[last + 1].at, stops[last].at || 0) : length;
  if (!(to > from && to - from <= Math.max(THICKEST_LINE, Math.min(0.2 * length, 3 * THICKEST_LINE)))) return [];
  if (axis === null) return [{ rect, color }];
  const band = [...rect], isBackward = degrees === 0 || degrees === 270;
  band[axis] = isBackward ? rect[axis + 2] - to : rect[axis] + from;
  band[axis + 2] = band[axis] + to - from;
  return [{ rect: band, color }];
}

// The lines that a ::before or ::after draws: itself if it is thin, else a lone border or its stripes.
function generatedLines(box, side, style) {
  const fill = readColor(style.backgroundColor), borders = bordersOf(style);
  if (fill.clear && !borders.length && style.backgroundImage === "none") return [];
  if (style.visibility !== "visible" || opacityOf(style) <= FAINTEST) return [];
  const rect = generatedRect(box, side, style);
  if (!rect) return [];
  let lines = stripesOf(style, rect);
  if (isThin(rect[2] - rect[0], rect[3] - rect[1]) && (borders.length || !fill.clear)) {
    lines = [{ rect, color: blend(borders[0]?.color ?? fill, box.backdrop).hex }];
  } else if (borders.length === 1) {
    const [{ side, width, color }] = borders, edge = (side + 1) % 4, line = [...rect];
    line[(edge + 2) % 4] = rect[edge] + (edge < 2 ? width : -width);
    lines.push({ rect: line, color: blend(color, box.backdrop).hex });
  }
  // A bar that is scaled to nothing waits for the pointer.
  return lines.map((line) => ({ ...line, rect: transformed(line.rect, rect, style) }))
    .filter(({ rect }) => hasArea(rect));
}

// No script can measure a generated box. One that is placed has its offsets; any other is at its host's start or end.
function generatedRect(box, side, style) {
  const length = (name, of = style) => parseFloat(of[name]) || 0;
  const extra = (...sides) => (style.boxSizing === "border-box" ? 0
    : sides.reduce((sum, name) => sum + length(`padding${name}`) + length(`border${name}Width`), 0));
  const width = parseFloat(style.width) + extra("Left", "Right");
  const height = parseFloat(style.height) + extra("Top", "Bottom");
  if (!(width > 0 && height > 0) || style.position === "fixed") return null;
  let left, top;
  if (style.position === "absolute") {
    const holder = containingBlock(box, "absolute");
    left = (holder ? holder.whole[0] + length("borderLeftWidth", holder.style) : 0) + length("left") +
      length("marginLeft");
    top = (holder ? holder.whole[1] + length("borderTopWidth", holder.style) : 0) + length("top") + length("marginTop");
  } else {
    const host = contentBox(box.element, box.style, box.whole), isLast = side === "after";
    const inRow = style.display.startsWith("inline") ||
      (box.display.endsWith("flex") && box.style.flexDirection === "row");
    left = inRow && isLast ? host[2] - length("marginRight") - width : host[0] + length("marginLeft");
    top = inRow ? (host[1] + host[3] - height) / 2 : isLast ? host[3] - height : host[1];
    left += length("left");
    top += length("top");
  }
  return [left, top, left + width, top + height];
}

// The bounds of a part of a box, once the box is moved, turned and scaled.
function transformed(part, rect, style) {
  const [originX, originY] = style.transformOrigin.split(" ").map((value, axis) => rect[axis] + parseFloat(value));
  const [moveX, moveY] = splitLengths(style.translate).map((value, axis) => pixels(value, rect[axis + 2] - rect[axis]));
  const [scaleX, scaleY = scaleX] = style.scale === "none" ? [1] : style.scale.split(" ").map(Number);
  const matrix = new DOMMatrix().translate(originX + (moveX || 0), originY + (moveY || 0))
    .rotate(parseFloat(style.rotate) || 0).scale(scaleX, scaleY).multiply(new DOMMatrix(style.transform))
    .translate(-originX, -originY);
  return [[0, 1], [2, 1], [0, 3], [2, 3]].map(([x, y]) => matrix.transformPoint({ x: part[x], y: part[y] }))
    .map(({ x, y }) => [x, y, x, y]).reduce(unite);
}

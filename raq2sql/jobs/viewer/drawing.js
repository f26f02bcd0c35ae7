// Draws a page in SVG from the data of drawing.py, wherever its screenshot does not show it.

const [WHOLE, SCROLLED_OUT] = [0, 2]; // values of Sight
const [PAGE_MARGIN, NARROWEST, WIDEST] = [24, 560, 4000];
const GENERIC_FONT = /^(serif|sans-serif|monospace|system-ui|cursive)$/;

function readPage({ paper, width, shapes, lines, styles, screenshot }) {
  styles = styles.map(readStyle);
  shapes = shapes.map(([x1, y1, x2, y2, layer, colour, border, isPicture]) => ({
    x1,
    y1,
    x2,
    y2,
    layer,
    colour,
    border,
    isPicture,
  }));
  lines = lines.map(([x1, y1, x2, y2, layer, surface, sight, ascent, style, text]) => ({
    x1,
    y1,
    x2,
    y2,
    layer,
    surface,
    sight,
    ascent,
    text,
    ...styles[style],
  }));
  // The empty sides of a page are cut off, and text that is parked far aside would shrink the rest to nothing.
  const isContent = ({ x1, x2, isPicture }) => x2 - x1 > PAGE_MARGIN && (isPicture || (x1 > 0 && x2 < width));
  const shown = [...lines.filter((line) => line.sight !== SCROLLED_OUT), ...shapes.filter(isContent)];
  const inked = shown.filter((each) => each.x2 > 0 && each.x2 <= WIDEST);
  const ink = grown(unionOf(inked.length ? inked : [{ x1: 0, y1: 0, x2: 0, y2: 0 }]), PAGE_MARGIN);
  const x1 = Math.max(0, Math.min(ink.x1, ink.x2 - NARROWEST));
  const fitted = { x1, y1: 0, x2: Math.max(ink.x2, x1 + NARROWEST), y2: Math.max(ink.y2, 120) };
  const aside = lines.filter((line) => !overlap(line, fitted)).map((line) => grown(line, 8));
  const hiddenLines = lines.filter((line) => line.sight !== WHOLE);
  return { paper, shapes, lines, hiddenLines, screenshot, fitted, extent: unionOf([fitted, ...aside]) };
}

function readStyle([size, family, colour, backdrop, hasHalo, bold, italic, underlined, struck, rtl]) {
  const fallback = /times|georgia|garamond|(?<!sans.)serif/i.test(family)
    ? "serif"
    : /mono|courier/i.test(family)
      ? "monospace"
      : "sans-serif";
  const lettering = {
    "font-size": size,
    "font-family": GENERIC_FONT.test(family) ? family : `"${CSS.escape(family || "Arial")}", ${fallback}`,
    "font-weight": bold && "bold",
    "font-style": italic && "italic",
    "text-decoration": struck ? "line-through" : underlined && "underline",
    direction: rtl && "rtl",
    fill: colour,
    stroke: hasHalo && backdrop,
  };
  return { size, backdrop, rtl, lettering };
}

// The font may be missing here, so each line is fitted to the width that it had.
function drawLine(line) {
  const width = line.x2 - line.x1,
    isSparse = width > 1.2 * line.size * line.text.length;
  const fitting = isSparse ? {} : { textLength: width, lengthAdjust: "spacingAndGlyphs" };
  return svg(
    "text",
    { x: line.rtl ? line.x2 : line.x1, y: line.y1 + line.ascent, ...line.lettering, ...fitting },
    line.text,
  );
}

const drawBacked = (line) => [rectShape(grown(line, 3, 1), { fill: line.backdrop }), drawLine(line)];

function drawShape(shape) {
  const { x1, y1, x2, y2, colour, border } = shape;
  const sides = [`M${x1} ${y1}H${x2}`, `M${x2} ${y1}V${y2}`, `M${x1} ${y2}H${x2}`, `M${x1} ${y1}V${y2}`];
  return [
    colour && rectShape(shape, { fill: colour }),
    border ? svg("path", { class: "border", d: sides.filter((_, side) => border & (1 << side)).join("") }) : null,
  ];
}

// Gives what lies under the screenshot, and what lies over it. Overlays come after the page.
function drawBand(page, band, uncovers) {
  const { width = 0, height = 0 } = page.screenshot ?? {};
  const isMissing = (each) => overlap(each, band) && (each.x2 > width || each.y2 > height);
  const shapes = page.shapes.filter(isMissing);
  const lines = page.lines.filter((line) => line.sight !== SCROLLED_OUT && isMissing(line));
  const layers = [...new Set([...shapes, ...lines].map((each) => each.layer))].sort((a, b) => a - b);
  const under = layers.map((layer) => [
    shapes.filter((shape) => shape.layer === layer).map(drawShape),
    lines.filter((line) => line.layer === layer).map(drawLine),
  ]);
  // Scrolled-out text has room of its own where the page has ended.
  const isAdded = (line) =>
    uncovers ? line.sight !== WHOLE : line.sight === SCROLLED_OUT && !overlap(line, page.fitted);
  return [under, page.lines.filter((line) => overlap(line, band) && isAdded(line)).map(drawBacked)];
}

// A box holds the lines in its rectangle that are on its own surface: its panel, its overlay or the page.
function linesIn(lines, box) {
  const within = lines.filter((line) => holds(box, centreOf(line)) || holds(line, centreOf(box)));
  const surface =
    box.surface ?? least(within, (line) => Math.hypot(line.x1 - box.x1, line.y1 - box.y1, line.x2 - box.x2))?.surface;
  return within.filter((line) => line.surface === surface);
}

// Draws what a box holds, if the page shows something else there.
function drawPatch(page, box) {
  if (!linesIn(page.hiddenLines, box).length) return null;
  const held = linesIn(page.lines, box),
    hidden = held.filter((line) => line.sight !== WHOLE);
  if (!hidden.length) return null;
  const patch = grown(unionOf(hidden.length === held.length ? [box, ...held] : hidden), 3, 2);
  return svg(
    "g",
    { class: "patch" },
    rectShape(patch, { fill: hidden[0].backdrop }),
    held.filter((line) => overlap(line, patch)).map(drawBacked),
  );
}

// Where a box can be seen. Rectangles are [left, top, right, bottom] in the frame's viewport.
//
// A space is what a box hands to its content: `reach` is what a reader can see or scroll to, `view` is what
// its panes show now, and `pane` is the id of the nearest box that scrolls.

const EVERYWHERE = [-1e9, -1e9, 1e9, 1e9];
const NOWHERE = [0, 0, 0, 0];
const edgesOf = (rect) => [rect.left, rect.top, rect.right, rect.bottom];
const intersect = (a, b) =>
  [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
const unite = (a, b) =>
  a ? [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])] : b;
const hasArea = (rect, least = 0) => rect[2] - rect[0] > least && rect[3] - rect[1] > least;
const areaOf = (rect) => (hasArea(rect) ? (rect[2] - rect[0]) * (rect[3] - rect[1]) : 0);

function scrollRange(metrics, port, style, scale) {
  const flow = style.display.endsWith("flex") ? style.flexDirection : "";
  const backward = (style.direction === "rtl" || style.writingMode.endsWith("-rl")) !== (flow === "row-reverse");
  const width = metrics.scrollWidth * scale, height = metrics.scrollHeight * scale;
  const left = (backward ? port[2] - width : port[0]) - metrics.scrollLeft * scale;
  const top = (flow === "column-reverse" ? port[3] - height : port[1]) - metrics.scrollTop * scale;
  return [left, top, left + width, top + height];
}

// `overflow` has the computed value for each axis; `port` is the padding box.
function spaceWithin(outer, port, range, overflow, id) {
  const space = { reach: [...outer.reach], view: [...outer.view], pane: outer.pane };
  const shown = [...outer.reach];
  for (const axis of [0, 1]) {
    if (overflow[axis] === "visible") continue;
    const end = axis + 2;
    shown[axis] = space.reach[axis] = Math.max(outer.reach[axis], port[axis]);
    shown[end] = space.reach[end] = Math.min(outer.reach[end], port[end]);
    const scrolls = overflow[axis] === "auto" || overflow[axis] === "scroll";
    if (scrolls && range[end] - range[axis] > port[end] - port[axis] + 1.5) {
      space.reach[axis] = range[axis];
      space.reach[end] = range[end];
      space.view[axis] = Math.max(outer.view[axis], port[axis]);
      space.view[end] = Math.min(outer.view[end], port[end]);
      space.pane = id;
    }
  }
  if (!hasArea(shown, 1)) space.reach = NOWHERE;
  return space;
}

const scaleOf = (element, rect) => {
  const width = element instanceof HTMLElement ? offsetWidthOf(element) : 0;
  return width && Math.abs(rect[2] - rect[0] - width) > 1 ? (rect[2] - rect[0]) / width : 1;
};

function contentBox(element, style, rect) {
  const scale = scaleOf(element, rect);
  const inset = (side) =>
    (parseFloat(style[`border${side}Width`]) + (parseFloat(style[`padding${side}`]) || 0)) * scale;
  return [rect[0] + inset("Left"), rect[1] + inset("Top"), rect[2] - inset("Right"), rect[3] - inset("Bottom")];
}

// The space of a box that holds the page still: a body that a dialog has locked, or a fixed box whose content
// a script moves as the page scrolls. Null for any other.
function spaceOfHeldPage({ element, style, tag, whole }, isFixed, page) {
  if (/auto|scroll/.test(style.overflowY) || whole[2] - whole[0] < innerWidth / 2) return null;
  const { scrollHeight } = metricsOf(element), [left, top, right, bottom] = page.reach;
  const holds = tag === "body"
    ? isFixed || (style.overflowY !== "visible" && Math.abs(whole[3] - whole[1] - innerHeight) < 2)
    : bottom - top > 1.2 * innerHeight && Math.abs(scrollHeight / (bottom - top) - 1) < 0.05;
  if (!holds) return null;
  return { ...page, reach: [left, Math.min(top, whole[1]), right, Math.max(bottom, whole[1] + scrollHeight)] };
}

// `scripted` says for each axis whether a script scrolls the box.
function overflowSpace({ element, style, whole: rect, outer, id }, scripted) {
  const overflow = [style.overflowX, style.overflowY].map((value, axis) => (scripted?.[axis] ? "auto" : value));
  if (element instanceof SVGElement) return spaceWithin(outer, rect, rect, overflow, id);
  const metrics = metricsOf(element), scale = scaleOf(element, rect);
  const border = (side) => parseFloat(style[`border${side}Width`]) * scale;
  const port = [rect[0] + border("Left"), rect[1] + border("Top"), rect[2] - border("Right"),
    rect[3] - border("Bottom")];
  return spaceWithin(outer, port, scrollRange(metrics, port, style, scale), overflow, id);
}

// What `clip` and `clip-path` leave of a box and of all that is in it, or null.
function maskOf(style, rect, positioned) {
  let mask = null;
  const width = rect[2] - rect[0], height = rect[3] - rect[1];
  if (positioned && style.clip !== "auto") {
    const [top, right, bottom, left] = style.clip.slice(5, -1).split(/,? /).map(parseFloat);
    const or = (value, auto) => (Number.isNaN(value) ? auto : value);
    mask = [rect[0] + or(left, 0), rect[1] + or(top, 0), rect[0] + or(right, width), rect[1] + or(bottom, height)];
  }
  const path = style.clipPath;
  if (path === "none") return mask;
  const [, shape, values] =
    /^(inset|circle|ellipse|polygon|path)\((.*?)(?: ?\b(?:round|at) .*)?\)[^)]*$/.exec(path) ?? [];
  let kept = EVERYWHERE;
  if (shape === "inset") {
    const [top, right = top, bottom = top, left = right] = splitLengths(values);
    kept = [rect[0] + pixels(left, width), rect[1] + pixels(top, height),
      rect[2] - pixels(right, width), rect[3] - pixels(bottom, height)];
  } else if (shape === "polygon") {
    kept = splitList(values).map(splitLengths).filter((point) => point.length === 2)
      .map(([x, y]) => [rect[0] + pixels(x, width), rect[1] + pixels(y, height)])
      .reduce((all, [x, y]) => unite(all, [x, y, x, y]), null) ?? kept;
  } else if (shape === "path") {
    if (!/[1-9]/.test(values)) kept = NOWHERE;
  } else if (shape && splitLengths(values).some((radius) => parseFloat(radius) === 0)) {
    kept = NOWHERE;
  }
  if (kept.some(Number.isNaN) || /\b(min|max|clamp)\(/.test(path)) kept = EVERYWHERE;
  return mask ? intersect(mask, kept) : kept;
}

function holdsFixed(style) {
  return ["transform", "translate", "scale", "rotate", "perspective", "filter", "backdropFilter"]
    .some((name) => style[name] !== "none") ||
    /paint|layout|strict|content/.test(style.contain) || /transform|perspective|filter/.test(style.willChange);
}

// A positioned box escapes the overflow of ancestors up to its containing block. Null stands for the root.
function containingBlock(parent, position) {
  for (let box = parent; box?.style; box = box.parent) {
    if (box.display === "contents") continue;
    if (position === "absolute" && box.position !== "static") return box;
    if (box.parent.style && (box.holdsFixed ??= box.display !== "inline" && holdsFixed(box.style))) return box;
  }
  return null;
}

// The spaces of the document and of boxes fixed in its viewport, and the element whose overflow is the viewport's.
function rootSpaces(frame) {
  const root = rootElement(), body = getter(Document, "body")(document);
  const source = body && getComputedStyle(root).overflow === "visible" ? body : root;
  const style = getComputedStyle(source);
  const port = [0, 0, innerWidth, innerHeight];
  const metrics = metricsOf(getter(Document, "scrollingElement")(document) ?? root);
  const { direction, writingMode } = getComputedStyle(body ?? root);
  const range = unite(port, scrollRange(metrics, port, { display: "block", direction, writingMode }, 1));
  const locked = [style.overflowX, style.overflowY].map((value) => value === "hidden" || value === "clip");
  if (!frame) {
    // A dialog locks both axes for as long as it is open; the page behind it is still the page.
    const reach = locked[0] && !locked[1] ? [port[0], range[1], port[2], range[3]] : range;
    const page = { reach, view: EVERYWHERE, pane: 0 };
    return { source, page, fixed: { ...page, reach: port }, scrolls: false };
  }
  const outer = { reach: frame.reach, view: frame.view, pane: 0 };
  const overflow = locked.map((hidden) => (hidden || !frame.scrolling ? "hidden" : "auto"));
  const page = spaceWithin(outer, port, range, overflow, -1);
  const fixed = spaceWithin(outer, port, port, overflow, 0);
  return { source, page: { ...page, pane: 0 }, fixed, scrolls: page.pane === -1 };
}

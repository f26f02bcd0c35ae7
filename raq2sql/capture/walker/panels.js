// Boxes that hide their overflow, but that a reader can scroll because a script moves them.

const SCROLL_BAR = 24; // the most that one takes, in pixels
const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";

// A box's overflow on each axis. Containment, a clip path or a mask hides it too.
function overflowOf(style) {
  if (style.overflow !== "visible") return [style.overflowX, style.overflowY];
  const isClipped = style.clipPath !== "none" || style.maskImage !== "none";
  return isClipped || /paint|strict|content/.test(style.contain) ? ["clip", "clip"] : null;
}

// The boxes that have more content than they show. `hidden` has the length of the rest, for each axis.
function findOverflowing(boxes) {
  return boxes.flatMap((box) => {
    const metrics = metricsOf(box.element), rect = edgesOf(boundsOf(box.element));
    const hidden = [metrics.scrollWidth - metrics.clientWidth, metrics.scrollHeight - metrics.clientHeight];
    // A box that scrolls may be nothing but the scroll bar of others.
    const isLarge = hasArea(rect, box.overflow.some(scrolls) ? 0 : 4);
    return isLarge && Math.max(...hidden) > 1 ? [{ ...box, rect, hidden }] : [];
  });
}

// Maps each element that a script scrolls to whether it does so, for each axis.
function findScriptedPanels(overflowing) {
  const scripted = new Map();
  for (const axis of [0, 1]) {
    const boxes = overflowing.filter(({ hidden }) => hidden[axis] > 1);
    const others = boxes.filter((box) => !scrolls(box.overflow[axis]));
    const panels = new Set(boxes.filter((box) => scrolls(box.overflow[axis]) || hasDrawnScrollBar(box, axis)));
    // The set grows as it is read, since a strip may follow another.
    for (const panel of panels) for (const box of others) if (follows(box, panel, axis)) panels.add(box);
    for (const { element } of others.filter((box) => panels.has(box))) {
      scripted.set(element, { ...scripted.get(element), [axis]: true });
    }
  }
  return scripted;
}

// A thumb is a thin, empty box along the far edge, whose share of that edge is the share of the content that shows.
function hasDrawnScrollBar({ element, rect, hidden }, axis) {
  const across = 1 - axis, side = rect[axis + 2] - rect[axis], share = side / (side + hidden[axis]);
  const isThumb = (part) => {
    const thumb = edgesOf(boundsOf(part)), length = thumb[axis + 2] - thumb[axis];
    const width = thumb[across + 2] - thumb[across];
    const fits = Math.abs(length / side / share - 1) < 0.2 ||
      (length / side > share && length <= 50 && length < side / 2);
    return fits && width > 0 && width <= Math.min(SCROLL_BAR, length) && length < side - 1 &&
      Math.abs(thumb[across + 2] - rect[across + 2]) <= SCROLL_BAR && thumb[axis] >= rect[axis] - 1 &&
      thumb[axis + 2] <= rect[axis + 2] + 1;
  };
  // The bar is added after the content, in the panel or beside it.
  const lastOf = (parent) => [1, 2, 3].flatMap((back) => childrenOf(parent)[childrenOf(parent).length - back] ?? []);
  const [parent] = ancestorsOf(element);
  return [...lastOf(element), ...lastOf(parent)]
    .filter((bar) => getComputedStyle(bar).position === "absolute" && !hasText(bar))
    .some((bar) => isThumb(bar) || [...bar.querySelectorAll("*")].some(isThumb));
}

// A strip of headings, totals or pinned cells lies along a panel that scrolls, and hides as much as the panel does.
function follows(strip, panel, axis) {
  const across = 1 - axis, [a, b] = [strip.rect, panel.rect];
  const shared = Math.min(a[axis + 2], b[axis + 2]) - Math.max(a[axis], b[axis]);
  const gap = Math.max(a[across] - b[across + 2], b[across] - a[across + 2]);
  if (shared < 0.5 * Math.max(a[axis + 2] - a[axis], b[axis + 2] - b[axis]) || gap > 3 * SCROLL_BAR) return false;
  if (panel.element.contains(strip.element) || strip.element.contains(panel.element)) return false;
  // A row of headings that touches its panel may have spare room to scroll into, or end with its last word.
  const isRow = axis === 0 && Math.abs(gap) <= 2 && a[3] - a[1] <= 3 * SCROLL_BAR && scrolls(panel.overflow[axis]);
  return isRow || Math.abs(strip.hidden[axis] - panel.hidden[axis]) <= SCROLL_BAR;
}

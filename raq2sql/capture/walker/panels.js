// Boxes that hide their overflow, but that a reader can scroll because a script moves them.

const SCROLL_BAR = 24; // the most that one takes, in pixels
const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";

// The boxes that have more content than they show. `hidden` and `overflow` have a value for each axis.
function findOverflowing(elements) {
  return elements.flatMap((element) => {
    const style = getComputedStyle(element), metrics = metricsOf(element);
    const hidden = [metrics.scrollWidth - metrics.clientWidth, metrics.scrollHeight - metrics.clientHeight];
    const rect = edgesOf(boundsOf(element));
    return Math.max(...hidden) > 1 && hasArea(rect, 4) ? [{ element, style, rect, hidden, overflow: [style.overflowX, style.overflowY] }] : [];
  });
}

// Maps each such element to whether a script scrolls it, for each axis.
function findScriptedPanels(overflowing) {
  const scripted = new Map();
  for (const axis of [0, 1]) {
    const boxes = overflowing.filter(({ hidden }) => hidden[axis] > 1);
    const panels = new Set(boxes.filter((box) => scrolls(box.overflow[axis]) || hasDrawnScrollBar(box, axis))), leaders = [...panels];
    for (const box of boxes) {
      if (scrolls(box.overflow[axis]) || !(panels.has(box) || leaders.some((panel) => follows(box, panel, axis)))) continue;
      scripted.set(box.element, { ...scripted.get(box.element), [axis]: true });
    }
  }
  return scripted;
}

// A thumb is a thin, empty box along the far edge, whose share of that edge is the share of the content that shows.
function hasDrawnScrollBar({ element, rect, hidden }, axis) {
  const across = 1 - axis, side = rect[axis + 2] - rect[axis], share = side / (side + hidden[axis]);
  const isThumb = (part) => {
    const thumb = edgesOf(boundsOf(part)), length = thumb[axis + 2] - thumb[axis], width = thumb[across + 2] - thumb[across];
    const fits = Math.abs(length / side / share - 1) < 0.2 || (length / side > share && length <= 50 && length < side / 2);
    return fits && width > 0 && width <= Math.min(SCROLL_BAR, length) && length < side - 1 &&
      Math.abs(thumb[across + 2] - rect[across + 2]) <= SCROLL_BAR && thumb[axis] >= rect[axis] - 1 && thumb[axis + 2] <= rect[axis + 2] + 1;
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
  // Some grids give their headings spare room to scroll into.
  const spare = strip.hidden[axis] - panel.hidden[axis], isLow = a[across + 2] - a[across] <= 3 * SCROLL_BAR;
  return Math.abs(spare) <= SCROLL_BAR || (spare > 0 && Math.abs(gap) <= 2 && isLow && axis === 0);
}

// Rectangles, as {x1, y1, x2, y2} in pixels of the page.

const readPlace = ([x1, y1, x2, y2, surface]) => ({ x1, y1, x2, y2, surface });
const areaOf = (rect) => (rect.x2 - rect.x1) * (rect.y2 - rect.y1);
const centreOf = (rect) => ({ x: (rect.x1 + rect.x2) / 2, y: (rect.y1 + rect.y2) / 2 });
const holds = (rect, { x, y }) => rect.x1 <= x && x < rect.x2 && rect.y1 <= y && y < rect.y2;
const overlap = (a, b) => a.x1 < b.x2 && b.x1 < a.x2 && a.y1 < b.y2 && b.y1 < a.y2;
const grown = (rect, x, y = x) => ({ x1: rect.x1 - x, y1: rect.y1 - y, x2: rect.x2 + x, y2: rect.y2 + y });

const unionOf = (rects) =>
  rects.reduce((a, b) => ({
    x1: Math.min(a.x1, b.x1),
    y1: Math.min(a.y1, b.y1),
    x2: Math.max(a.x2, b.x2),
    y2: Math.max(a.y2, b.y2),
  }));

const rectShape = ({ x1, y1, x2, y2 }, attributes) =>
  svg("rect", { x: x1, y: y1, width: Math.max(0, x2 - x1), height: Math.max(0, y2 - y1), ...attributes });

function least(items, measure) {
  let [best, lowest] = [undefined, Infinity];
  for (const item of items) {
    const value = measure(item);
    if (value < lowest) [best, lowest] = [item, value];
  }
  return best;
}

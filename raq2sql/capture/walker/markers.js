// The bullet or number of a list item.

const BULLETS = { disc: "•", circle: "◦", square: "▪", "disclosure-open": "▾", "disclosure-closed": "▸" };

// Bullets and plain numbers are worked out here, since asking the browser for the rest costs a second walk.
function markerOf(box, walk) {
  const { element, style, parent } = box, type = style.listStyleType;
  const content = box.generates ? getComputedStyle(element, "::marker").content : "normal";
  if (content === "none") return null;
  if (content === "normal") {
    if (style.listStyleImage !== "none") return BULLETS.disc;
    if (type === "none") return null;
    if (Object.hasOwn(BULLETS, type)) return BULLETS[type];
    const number = type === "decimal" && parent.tag === "ol" && (parent.numbers ??= numbersOf(parent)).get(element);
    if (number) return number;
  }
  return cleanText(takeGenerated(box, "marker", walk).map(([text]) => text).join("")) || null;
}

// The markers of a list's items, or none if it does anything but count up from its start.
function numbersOf({ element: list, style }) {
  const items = [...list.children].filter((item) => getComputedStyle(item).display !== "none");
  const setsCounter = (of) => `${of.counterReset} ${of.counterSet} ${of.counterIncrement}`.includes("list-item");
  const isPlain = (item) => matches(item, "li:not([value])") && getComputedStyle(item).display === "list-item" &&
    !setsCounter(getComputedStyle(item));
  if (list.reversed || setsCounter(style) || !items.every(isPlain)) return new Map();
  return new Map(items.map((item, at) => [item, `${list.start + at}.`]));
}

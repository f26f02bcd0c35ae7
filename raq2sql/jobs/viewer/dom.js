// Building elements. A string among the children is always text.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

// Replaces the children. Lists are flattened, and null and false are left out.
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child != null && child !== false) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const button = (label, onclick, attributes = {}) => html("button", { type: "button", onclick, ...attributes }, label);

// Each block of data is parsed when first needed, so that a file of many pages opens quickly.
const readBlock = (name) => JSON.parse(document.getElementById(name).textContent);

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function remembered(make) {
  const made = new Map();
  return (key) => (made.has(key) ? made : made.set(key, make(key))).get(key);
}

// Scrolling moves things under a resting pointer, which must not count as pointing at them.
function onPointerMoved(node, listener) {
  let last = "";
  node.addEventListener("pointermove", (event) => {
    if (last !== (last = `${event.clientX} ${event.clientY}`)) listener(event);
  });
}

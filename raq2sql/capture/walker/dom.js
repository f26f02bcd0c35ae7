// Reading the DOM. The files of the walker are joined into one scope, in an isolated world.

const setOf = (text) => new Set(text.split(" "));

// A form's fields shadow its own properties by name, even here, so these come from the prototypes.
const getter = (type, name) =>
  Function.prototype.call.bind(Object.getOwnPropertyDescriptor(type.prototype, name).get);
const method = (type, name) => Function.prototype.call.bind(type.prototype[name]);
const typeOf = getter(Node, "nodeType");
const firstChildOf = getter(Node, "firstChild");
const nextSiblingOf = getter(Node, "nextSibling");
const childrenOf = getter(Element, "children");
const textOf = getter(Node, "textContent");
const nextElementOf = getter(Element, "nextElementSibling");
const parentOf = getter(Node, "parentNode");
const tagOf = getter(Element, "localName");
const openRootOf = getter(Element, "shadowRoot");
const rootElement = () => getter(Document, "documentElement")(document);
const attributeNames = method(Element, "getAttributeNames");
const attributeOf = method(Element, "getAttribute");
const boundsOf = method(Element, "getBoundingClientRect");
const matches = method(Element, "matches");
const selectAll = method(Document, "querySelectorAll");
const offsetWidthOf = getter(HTMLElement, "offsetWidth"), offsetHeightOf = getter(HTMLElement, "offsetHeight");
const METRICS = ["clientLeft", "clientTop", "clientWidth", "clientHeight", "scrollLeft", "scrollTop",
  "scrollWidth", "scrollHeight"].map((name) => [name, getter(Element, name)]);
const metricsOf = (element) => Object.fromEntries(METRICS.map(([name, read]) => [name, read(element)]));

const closedRoots = new Map();
const shadowRootOf = (element) => openRootOf(element) ?? closedRoots.get(element);

function* everyElement(root = document) {
  for (const element of root === document ? selectAll(root, "*") : root.querySelectorAll("*")) {
    yield element;
    const shadow = shadowRootOf(element);
    if (shadow) yield* everyElement(shadow);
  }
}

// The nodes that are laid out in an element: those of its shadow root, or of the slot that it is.
function childNodesOf(element) {
  const nodes = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (nodes.length) return nodes;
  for (let node = firstChildOf(shadowRootOf(element) ?? element); node; node = nextSiblingOf(node)) nodes.push(node);
  return nodes;
}

const assignedSlotOf = getter(Element, "assignedSlot");
function* ancestorsOf(element) {
  for (;;) {
    const parent = assignedSlotOf(element) ?? parentOf(element);
    element = parent instanceof ShadowRoot ? parent.host : parent;
    if (!(element instanceof Element)) return;
    yield element;
  }
}

const isText = (node) => node instanceof Text;
const hasText = (node) => /\S/.test(textOf(node));

// How to take back each change made for the walk, in a page that its user goes on with.
const undo = [];
function undoDownTo(count) {
  while (undo.length > count) undo.pop()();
}

// Overrides CSS properties, given as {name: value}.
function force(element, properties) {
  const written = attributeOf(element, "style");
  const style = element instanceof HTMLElement ? getter(HTMLElement, "style")(element) : element.style;
  if (!style) return;
  undo.push(() => {
    style.cssText = written ?? "";
    if (written === null && attributeOf(element, "style") === "") method(Element, "removeAttribute")(element, "style");
  });
  for (const name in properties) style.setProperty(name, properties[name], "important");
}

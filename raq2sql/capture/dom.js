// Reading the DOM. The files of the walker are joined into one scope, in an isolated world.

const words = (text) => new Set(text.split(" "));

// A form's fields shadow its own properties by name, even here, so these come from the prototypes.
const getter = (type, name) =>
  Function.prototype.call.bind(Object.getOwnPropertyDescriptor(type.prototype, name).get);
const method = (type, name) => Function.prototype.call.bind(type.prototype[name]);
const typeOf = getter(Node, "nodeType");
const firstChildOf = getter(Node, "firstChild");
const nextSiblingOf = getter(Node, "nextSibling");
const childrenOf = getter(Element, "children");
const textOf = getter(Node, "textContent");
const tagOf = getter(Element, "localName");
const openRootOf = getter(Element, "shadowRoot");
const rootElement = () => getter(Document, "documentElement")(document);
const attributeNames = method(Element, "getAttributeNames");
const attributeOf = method(Element, "getAttribute");
const boundsOf = method(Element, "getBoundingClientRect");
const matches = method(Element, "matches");
const selectAll = method(Document, "querySelectorAll");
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

let canvas;
const pen = () => (canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }));

const colors = new Map();
function readColor(css) {
  let color = colors.get(css);
  if (!color) {
    let channels = /^rgba?\(/.test(css) && css.match(/[\d.]+/g).map(Number);
    if (!channels) {
      pen().clearRect(0, 0, 1, 1);
      pen().fillStyle = css;
      pen().fillRect(0, 0, 1, 1);
      channels = [...pen().getImageData(0, 0, 1, 1).data];
      channels[3] /= 255;
    }
    const [red, green, blue, alpha = 1] = channels, rgb = [red, green, blue];
    const hex = rgb.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("");
    colors.set(css, (color = { rgb, alpha, hex: `#${hex}`, clear: alpha < 0.02, opaque: alpha > 0.9 }));
  }
  return color;
}

const CREDENTIALS = /((?:^|[\s"'=(,:])\/\/)[^\s/?#"'<>]*@/g;
const DATA_URL = /(?:^|[\s,("'])data:(?:[\w.+-]+\/[\w.+-]+)?[;,]/i;
const storable = (text) =>
  (text.includes("@") ? text.replace(CREDENTIALS, "$1") : text).toWellFormed().replaceAll("\0", "");

function absoluteUrl(written) {
  const url = written === undefined ? null : URL.parse(written, getBaseUrl());
  return url && url.protocol !== "data:" && url.protocol !== "javascript:" ? storable(url.href) : null;
}
const getBaseUrl = getter(Node, "baseURI").bind(null, document);

function isSecret(element, style) {
  return element.type === "password" || /password/i.test(element.autocomplete) ||
    style.webkitTextSecurity !== "none";
}

function readAttributes(element, tag, style) {
  const attributes = { __proto__: null };
  for (const name of attributeNames(element)) {
    if (name === "style" || name === "nonce" || name === "srcdoc") continue;
    if (name.startsWith("on") && (name in HTMLElement.prototype || name in window ||
      /^on(before|after|focus|touch|mouse|key)/.test(name))) continue;
    const value = attributeOf(element, name) ?? "";
    if (!DATA_URL.test(value)) attributes[name.toWellFormed()] = storable(value);
  }
  if (tag === "input" && isSecret(element, style)) {
    const secrets = [element.value, attributes.value];
    for (const name in attributes) {
      if (name === "value" || (name.includes("value") && secrets.includes(attributes[name]))) delete attributes[name];
    }
  }
  return attributes;
}

const STATES = ["checked", "indeterminate", "open", "disabled"];
const STATEFUL = words("input option select textarea button fieldset details dialog");

// The states that a script or a user changes without changing an attribute.
function statesOf(element, tag) {
  if (!STATEFUL.has(tag) && !tag.includes("-")) return "";
  const states = STATES.filter((state) => matches(element, `:is(:${state})`));
  // A radio button is indeterminate whenever none of its group is checked, which nobody sees.
  if (tag === "input" && element.type === "radio") return states.filter((state) => state !== "indeterminate").join(" ");
  return states.join(" ").replace("checked", tag === "option" ? "selected" : "checked");
}

// Asking every element for its ::before and ::after is slow, so first see whether any rule names them.
function mayGenerateContent(root, failedSheets) {
  const names = (sheet) => {
    if (!sheet || failedSheets.includes(sheet.href)) return false;
    try {
      return [...sheet.cssRules].some((rule) =>
        rule instanceof CSSImportRule ? names(rule.styleSheet) : /:(before|after|marker)/.test(rule.cssText));
    } catch {
      return true; // a sheet from another origin can't be read
    }
  };
  const type = root === document ? Document : ShadowRoot;
  return [...getter(type, "styleSheets")(root), ...getter(type, "adoptedStyleSheets")(root)].some(names);
}

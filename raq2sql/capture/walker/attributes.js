// An element's attributes, addresses and states.

function absoluteUrl(written) {
  const url = written === undefined ? null : URL.parse(written, getBaseUrl());
  return url && url.protocol !== "data:" && url.protocol !== "javascript:" ? storable(url.href) : null;
}
const getBaseUrl = getter(Node, "baseURI").bind(null, document);

const isEventHandler = (name) => name.startsWith("on") &&
  (name in HTMLElement.prototype || name in window || /^on(before|after|focus|touch|mouse|key)/.test(name));

function readAttributes(element) {
  const attributes = { __proto__: null };
  for (const name of attributeNames(element)) {
    if (name === "style" || name === "srcdoc" || isEventHandler(name)) continue;
    const value = attributeOf(element, name) ?? "";
    if (!DATA_URL.test(value) && !isSecret(name, value)) attributes[name.toWellFormed()] = storable(value);
  }
  return attributes;
}

const STATES = ["checked", "indeterminate", "open", "disabled"];
const STATEFUL = setOf("input option select textarea button fieldset details dialog");

// The states that a script or a user changes without changing an attribute.
function statesOf(element, tag) {
  if (!STATEFUL.has(tag) && !tag.includes("-")) return "";
  const states = STATES.filter((state) => matches(element, `:is(:${state})`));
  // A radio button is indeterminate whenever none of its group is checked, which nobody sees.
  if (tag === "input" && element.type === "radio") return states.filter((state) => state !== "indeterminate").join(" ");
  return states.join(" ").replace("checked", tag === "option" ? "selected" : "checked");
}

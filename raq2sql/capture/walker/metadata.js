// What a document says of itself to programs: <meta> elements, JSON-LD and microdata.

// Nobody reads these, and they may change with every visit.
const SECRET_META = /verif|validat|token|\b(key|baggage|trace(parent|state)?)\b/;
// A long string of letters and digits is taken for a token whatever its name, as is data encoded for a script.
function isSecretMeta(name, content) {
  if (isSecret(name, content) || SECRET_META.test(wordsOfName(name)) || /^(%7B|eyJ)/.test(content)) return true;
  const isTextOrAddress = /[^\w+/=.:|-]|^(\w+:)?\//.test(content);
  return !isTextOrAddress &&
    content.split(/[\W_]/).some((part) => part.length >= 20 && /\d/.test(part) && /\D/.test(part));
}

const URL_PROPERTY = { a: "href", area: "href", link: "href", object: "data", audio: "src", embed: "src", iframe: "src",
  img: "src", source: "src", track: "src", video: "src" };
const VALUE_PROPERTY = { data: "value", meter: "value", time: "datetime" };
const DEEPEST_ITEM = 20;
const tokensOf = (element, name) => attributeOf(element, name)?.match(/\S+/g) ?? [];

function readMetadata() {
  const meta = { __proto__: null };
  for (const element of selectAll(document, "meta[content]:not([itemscope] [itemprop]:not(head *))")) {
    const names = ["name", "property", "itemprop"].flatMap((name) => attributeOf(element, name)?.trim() || []);
    const content = attributeOf(element, "content").trim();
    if (names.some((name) => isSecretMeta(name, content)) || DATA_URL.test(content)) continue;
    for (const name of new Set(names.map((name) => storable(name).toLowerCase()))) {
      (meta[name] ??= []).push(storable(content));
    }
  }
  const blocks = [...selectAll(document, "script[type^='application/ld+json' i]")];
  const items = [...selectAll(document, "[itemscope]:not([itemscope] [itemprop])")];
  return {
    meta,
    json_ld: blocks.map((script) => storable(textOf(script))).filter((text) => text.trim()),
    microdata: items.map((item) => readItem(item, [])),
  };
}

// `holders` are the items that this one is a property of. An itemref may lead back to one of them.
function readItem(scope, holders) {
  const item = { __proto__: null };
  const add = (name, value) => {
    if (Array.isArray(item[name])) item[name].push(value);
    else item[name] = name in item ? [item[name], value] : value;
  };
  for (const type of tokensOf(scope, "itemtype")) {
    add("@type", storable(type.replace(/^https?:\/\/(www\.)?schema\.org\//i, "")));
  }
  for (const id of tokensOf(scope, "itemid")) add("@id", storable(id));
  const referred = tokensOf(scope, "itemref").flatMap((id) => method(Document, "getElementById")(document, id) ?? []);
  const waiting = [...childrenOf(scope), ...referred].reverse(), visited = new Set([scope, ...holders]);
  while (waiting.length) {
    const element = waiting.pop();
    if (visited.has(element)) continue;
    visited.add(element);
    const isItem = attributeOf(element, "itemscope") !== null;
    if (!isItem) for (const child of [...childrenOf(element)].reverse()) waiting.push(child);
    const names = tokensOf(element, "itemprop");
    if (!names.length || (isItem && holders.length >= DEEPEST_ITEM)) continue;
    const value = isItem ? readItem(element, [scope, ...holders]) : propertyValue(element);
    for (const name of names) if (value !== null && (isItem || !isSecret(name, value))) add(storable(name), value);
  }
  return item;
}

// Search engines take `content` from any element, so pages write it on any.
function propertyValue(element) {
  const tag = tagOf(element), content = attributeOf(element, "content");
  if (tag === "input" || tag === "textarea") return null; // it may be hidden or secret
  if (content !== null) return storable(content.trim());
  if (Object.hasOwn(URL_PROPERTY, tag)) return absoluteUrl(attributeOf(element, URL_PROPERTY[tag]) ?? undefined);
  const value = Object.hasOwn(VALUE_PROPERTY, tag) ? attributeOf(element, VALUE_PROPERTY[tag]) : null;
  return storable(value ?? textOf(element)).replace(/\s+/g, " ").trim();
}

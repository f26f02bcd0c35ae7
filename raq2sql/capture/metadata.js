// What a document says of itself to programs: <meta> elements, JSON-LD and microdata.

const SECRET_NAME = new RegExp("csrf|xsrf|token|nonce|secret|passw|credential|session|signature|verif|validat|hmac|jwt|" +
  "bearer|baggage|trace|(api|access|site|client|private|public|license)key|(^|[^a-z])(key|auth|sid|sig|otp|dsn)([^a-z]|$)");
const isSecretName = (name) => SECRET_NAME.test(name.replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase());
// A long string of letters and digits with no word in it, whatever its name.
const looksLikeToken = (value) => /^[\w+/=.:|-]+$/.test(value) &&
  (value.match(/[A-Za-z\d]{20,}/g) ?? []).some((part) => /\d/.test(part) && /[a-z]/i.test(part));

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
    if (names.some(isSecretName) || looksLikeToken(content) || DATA_URL.test(content)) continue;
    for (const name of new Set(names.map((name) => storable(name).toLowerCase()))) (meta[name] ??= []).push(storable(content));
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
  const add = (name, value) => (item[name] = name in item ? [item[name], value].flat() : value);
  for (const type of tokensOf(scope, "itemtype")) add("@type", storable(type.replace(/^https?:\/\/(www\.)?schema\.org\//i, "")));
  for (const id of tokensOf(scope, "itemid")) add("@id", storable(id));
  const referred = tokensOf(scope, "itemref").flatMap((id) => method(Document, "getElementById")(document, id) ?? []);
  const waiting = [...childrenOf(scope), ...referred].reverse(), visited = new Set([scope, ...holders]);
  while (waiting.length) {
    const element = waiting.pop();
    if (visited.has(element)) continue;
    visited.add(element);
    const isItem = attributeOf(element, "itemscope") !== null;
    if (!isItem) for (const child of [...childrenOf(element)].reverse()) waiting.push(child);
    const names = tokensOf(element, "itemprop").filter((name) => !isSecretName(name));
    if (!names.length || (isItem && holders.length >= DEEPEST_ITEM)) continue;
    const value = isItem ? readItem(element, [scope, ...holders]) : propertyValue(element);
    if (value !== null) for (const name of names) add(storable(name), value);
  }
  return item;
}

// Search engines take `content` from any element, so pages write it on any.
function propertyValue(element) {
  const tag = tagOf(element), content = attributeOf(element, "content");
  if (content !== null) return storable(content.trim());
  if (Object.hasOwn(URL_PROPERTY, tag)) return absoluteUrl(attributeOf(element, URL_PROPERTY[tag]) ?? undefined);
  const value = Object.hasOwn(VALUE_PROPERTY, tag) ? attributeOf(element, VALUE_PROPERTY[tag]) : null;
  return storable(value ?? textOf(element)).replace(/\s+/g, " ").trim();
}

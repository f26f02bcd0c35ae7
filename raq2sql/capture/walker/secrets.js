// Keeping passwords, card numbers and tokens out of what is recorded.

const anyOf = (...patterns) => new RegExp(patterns.map(({ source }) => source).join("|"));

// Names are matched as their words, so that "X-CSRFToken", "csrf_token" and "csrfToken" are alike.
const wordsOfName = (name) => name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().replace(/[^\p{L}\d]+/gu, " ");
const FORGERY_TOKEN = /[cx]srf|\b(wp)?nonce\b|(authenticity|verification) ?token/;
const SECRET_NAME = anyOf(
  FORGERY_TOKEN,
  /passw(or)?d|\b(secret|jwt|bearer|hmac)\b|sess(ion)? ?id\b/,
  /(api|access|auth|client|private|refresh|security|session) ?(key|token|secret)/,
);
// "ETH" is a token and "morning" a session, so under these names only a value that looks random is a secret.
const DOUBTFUL_NAME =
  /token|session|signature|credential|\b(auth|authorization|sid|sig|dsn)\b|(app|site|publi\w+|licen[cs]e) ?key/;
const looksRandom = (value) => /[\w+/-]{16}/.test(value) &&
  /\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]{2}|[A-Za-z\d]{24}/.test(value);
const JSON_WEB_TOKEN = /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g;

const secrecies = new Map(); // by name, since a page repeats a few names many times
function isSecret(name, value) {
  if (!secrecies.has(name)) {
    secrecies.set(name, [SECRET_NAME, DOUBTFUL_NAME].map((names) => names.test(wordsOfName(name))));
  }
  const [isCertain, isDoubtful] = secrecies.get(name);
  return isCertain || (isDoubtful && looksRandom(value));
}

const USER_INFO = /((?:^|[\s"'=(,:])\/\/)[^\s/?#"'<>]*@/g;
const JSON_PAIR = /(["']([\w.-]{1,60})\\?["']\s*:\s*\\?(["']))((?:(?!\3)[^\\]|\\(?!\3))+)/g;
const PARAMETER = /([?&;]([\w.-]{1,60})=)[^&#\s"']+/g;
const DATA_URL = /(?:^|[\s,("'])data:(?:[\w.+-]+\/[\w.+-]+)?[;,]/i;

// An attribute's value, an address or a block of JSON, with the secrets inside it emptied.
function storable(text) {
  if (text.includes("@")) text = text.replace(USER_INFO, "$1");
  // A link needs its other parameters to work, so only those that guard the visitor's session go.
  if (text.includes("=")) {
    text = text.replace(PARAMETER, (whole, start, name) => (FORGERY_TOKEN.test(wordsOfName(name)) ? start : whole));
  }
  if (text.includes("{")) {
    text = text.replace(JSON_PAIR,
      (pair, start, name, _, value) => (isSecret(name, value) ? start : pair.replace(JSON_WEB_TOKEN, "")));
  }
  return text.toWellFormed().replaceAll("\0", "");
}

const SECRET_FIELD = anyOf(
  /passw(or)?[dt]|pass ?(code|phrase)|\bpwd\b/,
  /\b(cc|(credit|debit)? ?card) ?(num|number|no)\b|\bcredit ?card$|\b(cvv2?|cvc2?|csc)\b/,
  /one ?time ?(code|pin)|(security|verification|authentication|sms) ?code|\b(t?otp|2fa|mfa)\b/,
);
const CARD_NUMBER = /^(4\d{15}(\d{3})?|(5[1-5]|2[2-7]|35|6\d)\d{14}|3[47]\d{13}|3[068]\d{12})$/;
const passesLuhnCheck = (digits) => [...digits].reverse()
  .reduce((sum, digit, at) => sum + (at % 2 ? (2 * digit) % 10 + (digit > 4) : +digit), 0) % 10 === 0;

// Whether what is typed into a field is a password, a card's number or code, or a one-time code.
function isSecretField(element, style) {
  const isTypedIn = element instanceof HTMLInputElement && !UNTYPED_INPUTS.has(element.type);
  if (!isTypedIn && !(element instanceof HTMLTextAreaElement)) return false;
  if (element.type === "password" || style.webkitTextSecurity !== "none") return true;
  const names = ["autocomplete", "name", "id", "aria-label", "placeholder"]
    .map((name) => attributeOf(element, name) ?? "");
  if (element.value) names.push(...Array.from(element.labels ?? [], textOf));
  const digits = element.value.replace(/[\s-]/g, "");
  return names.some((name) => SECRET_FIELD.test(wordsOfName(name).trim())) || isSecret(element.name, element.value) ||
    (CARD_NUMBER.test(digits) && passesLuhnCheck(digits));
}
const UNTYPED_INPUTS = setOf("checkbox radio range color file image submit reset button");

// A script may copy a field's value into any attribute, in any form, so a secret field keeps only these.
const FIELD_DESCRIPTION =
  setOf("type name id class autocomplete placeholder aria-label role required disabled readonly");

// Takes a secret field's value out of its own attributes, and those of the boxes around it.
function forgetValue(field) {
  const values = [field.element.value, field.attrs.value].filter(Boolean);
  const repeats = (text) => values.some((value) => (value.length < 4 ? text === value : text.includes(value)));
  for (const name in field.attrs) if (!FIELD_DESCRIPTION.has(name)) delete field.attrs[name];
  for (let box = field; box.attrs; box = box.parent) {
    for (const name in box.attrs) if (name !== "type" && repeats(box.attrs[name])) delete box.attrs[name];
  }
}

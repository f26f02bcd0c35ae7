// Cutting text into runs, and finding the ink of each.

const NONE = 0, SPACE = 1, LINE = 2, BLANK_LINE = 3, BLOCK = 4;

// Joiners stay where they shape a script or an emoji. Private-use characters are the glyphs of icon fonts.
const UNSEEN = /[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\p{Co}]|(?<![^\0-\u02ff])[\u200c\u200d]+|[\u200c\u200d]+$/gu;
const BLANK = /[\s\0-\x1f\x7f-\x9f\xad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069]/;
const PLAIN = /^[!-~]+(?: [!-~]+)*$/;
const ICON_FONT = /^"?((material|google)[ -]symbols|icomoon|[\w -]*(icons|(?<![a-z])icon)\b)/i;
const ICON_NAME = /^(?:\S|\d*[a-z][a-z\d_-]*)$/; // what an icon font draws as one picture
const COLON = /(?<!\p{Nd})[:：](?!\/\/)|[:：](?!\p{Nd}|\/\/)/gu;
const SEPARATOR = /(?<=^|\s)[|•·｜](?=\s|$)/g;
const LIST_MARK = /[;；，、،؛]|(?<!\d),|,(?!\d)|[.!?](?=\s)/g;
const LEADER = /(?:\. ?){3,}\.|…{2,}|_{4,}/g;
const MAY_BE_CUT = /[:：|•·｜】…\xa0\u2000-\u200a\u3000]|\. ?\. ?\.|____/;
const LONGEST_LINE_OF_PAIRS = 300;

function textStyleOf(style, font, lang, svg) {
  const collapse = style.whiteSpaceCollapse;
  return {
    font,
    keepsLines: collapse !== "collapse" && !svg,
    keepsSpaces: collapse === "preserve" || collapse === "break-spaces",
    transform: style.textTransform,
    lang,
    icons: font.icons,
    backward: style.direction === "rtl" && style.unicodeBidi.endsWith("override"),
    unseen: style.webkitTextSecurity !== "none",
  };
}

const fonts = new Map();
function fontOf(style) {
  const { fontStyle, fontWeight, fontSize, fontFamily } = style;
  const css = `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`;
  if (!fonts.has(css)) {
    pen().font = css;
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = pen().measureText("");
    const [, quoted, bare] = /^"((?:[^"\\]|\\.)*)"|^([^,]*)/.exec(fontFamily);
    fonts.set(css, {
      css, ascent, descent,
      family: storable(quoted ?? bare),
      size: Math.round(parseFloat(fontSize) * 100) / 100 || 0,
      bold: fontWeight >= 600,
      italic: fontStyle !== "normal",
      icons: ICON_FONT.test(fontFamily),
    });
  }
  return fonts.get(css);
}

function widthInSpaces(spaces, keepsSpaces) {
  let width = 0;
  for (const space of keepsSpaces ? spaces : spaces.replace(/[ \t\r\n\f]+/g, " ")) {
    width += "\t\u2001\u2003\u3000".includes(space) ? 3 : "\u2000\u2002".includes(space) ? 2 : 1;
  }
  return width;
}

// The offsets at which a text is cut, ending with its length.
function cutsOf(data, { keepsLines, keepsSpaces }) {
  const cuts = [];
  if (keepsLines || MAY_BE_CUT.test(data)) {
    for (const { index } of data.matchAll(COLON)) cuts.push(index + 1);
    const [first, last] = [cuts[0], cuts.at(-1)];
    if (cuts.length) for (const { index } of data.slice(0, last).matchAll(LIST_MARK)) cuts.push(index + 1);
    // Between two colons, any word may start a label.
    if (last - first < LONGEST_LINE_OF_PAIRS) {
      for (const { index } of data.slice(first, last).matchAll(/\s+/g)) cuts.push(first + index);
    }
    for (const { index } of data.matchAll(/】/g)) cuts.push(index + 1);
    for (const marks of [SEPARATOR, LEADER]) {
      for (const { index, 0: mark } of data.matchAll(marks)) cuts.push(index, index + mark.length);
    }
    for (const { index, 0: spaces } of data.matchAll(/\s{2,}|[^\S ]/g)) {
      if ((keepsLines && spaces.includes("\n")) || widthInSpaces(spaces, keepsSpaces) > (keepsSpaces ? 1 : 2)) {
        cuts.push(index);
      }
    }
    cuts.sort((a, b) => a - b);
  }
  cuts.push(data.length);
  return cuts;
}

function changeCase(text, { transform, lang }, startsWord) {
  if (transform === "capitalize") {
    return text.replace(/(?<![\p{L}\p{N}\p{M}_]['’.]?)\p{Ll}/gu,
      (letter, at) => (at || startsWord ? letter.toUpperCase() : letter));
  }
  const locale = /^(tr|az|lt|el)\b/.exec(lang)?.[0] ?? "en";
  if (transform === "uppercase") return text.toLocaleUpperCase(locale);
  return transform === "lowercase" ? text.toLocaleLowerCase(locale) : text;
}

// Some pages write an address or a price backwards, and have the browser turn it round.
const asDrawnBackward = (text) => (/[\u0590-\u08ff\ufb1d-\ufefc]/.test(text) ? text
  : Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment).reverse().join(""));

const cleanText = (raw) =>
  PLAIN.test(raw) ? raw : raw.replace(UNSEEN, "").replace(/\s+/g, " ").trim().toWellFormed();

// Joins the fragments of a text into its lines, and leaves out those that are clipped away.
function visibleLines(fragments, reach) {
  const lines = [];
  let clipped = false;
  for (const fragment of fragments) {
    if (!hasArea(fragment)) continue;
    const shown = intersect(fragment, reach), height = fragment[3] - fragment[1];
    if (height < 2.5 || shown[3] - shown[1] < Math.min(height / 3, 8) ||
      shown[2] - shown[0] < Math.min(fragment[2] - fragment[0], 2) - 0.01) {
      clipped = true;
      continue;
    }
    const last = lines.at(-1);
    if (last && Math.abs(last[1] - shown[1]) < height / 3) lines[lines.length - 1] = unite(last, shown);
    else lines.push(shown);
  }
  return { lines, clipped };
}

const range = new Range();
function fragmentsOf(node, start, end) {
  range.selectNodeContents(node); // setting one end in another node would compare their places
  if (start) range.setStart(node, start);
  range.setEnd(node, end);
  const rects = range.getClientRects(), fragments = [];
  for (let index = 0; index < rects.length; index++) fragments.push(edgesOf(rects[index]));
  return fragments;
}

// Measuring a piece of a node takes time for all its lines, so a long listing is made several nodes.
const LONG_TEXT = 10000;
function divide(node) {
  const whole = node.data, [first, ...rest] = whole.match(/[^]{1,2000}[^\n]*\n*/g);
  if (!rest.length) return whole;
  const added = rest.map((part) => new Text(part));
  node.data = first;
  node.after(...added);
  undo.push(() => {
    for (const part of added) part.remove();
    node.data = whole;
  });
  return first;
}

// Narrows a stretch of text to the lines that show. A line cut at its side stays whole: half a figure is a wrong one.
function visibleStretch(measure, start, end, reach) {
  const shows = (from, to) => visibleLines(measure(from, to), reach).lines.length > 0;
  const firstWhere = (low, high, holds) => {
    while (low < high) {
      const middle = (low + high) >> 1;
      if (holds(middle)) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  reach = [EVERYWHERE[0], reach[1], EVERYWHERE[2], reach[3]];
  const from = firstWhere(start, end, (at) => shows(start, at + 1));
  return [from, firstWhere(from + 1, end, (at) => !shows(at, end))];
}

// The rectangles of the words of data[start:end], packed as Runs.word_lines. `ink` is the run's own.
function wordLines(data, start, end, count, measure, ink) {
  const lines = [], stretch = data.slice(start, end);
  const within = (edge, axis) => Math.min(Math.max(edge, ink[axis]), ink[axis + 2]) - ink[axis];
  let line, x;
  for (const { index, 0: word } of stretch.matchAll(/\S+/g)) {
    if (!cleanText(word)) continue;
    const rect = measure(start + index, start + index + word.length);
    if (!rect) return [];
    const left = within(rect[0], 0), top = within(rect[1], 1);
    const right = Math.max(within(rect[2], 0), left + 1), bottom = Math.max(within(rect[3], 1), top + 1);
    if (line?.[0] !== top || line[1] !== bottom) {
      lines.push((line = [top, bottom]));
      x = 0;
    }
    line.push(left - x, right - left);
    x = right;
    count--;
  }
  return count ? [] : lines;
}

// Measures text that has no node, such as a field's value, as if it were set in `box`.
function measureIn(box, data, style, multiline) {
  const { css, ascent, descent } = fontOf(style);
  pen().font = css;
  const height = ascent + descent, room = Math.max(box[2] - box[0], 1);
  const widthOf = (from, to) => pen().measureText(data.slice(from, to)).width;
  const backward = style.direction === "rtl";
  const align = { center: 0.5, right: 1, left: 0, end: +!backward }[style.textAlign] ?? +backward;
  let lineStart = 0, row = 0;
  return (start, end) => {
    let lineEnd;
    while ((lineEnd = data.indexOf("\n", lineStart)) >= 0 && lineEnd < start) {
      row += Math.max(1, Math.ceil(widthOf(lineStart, lineEnd) / room));
      lineStart = lineEnd + 1;
    }
    const whole = widthOf(lineStart, lineEnd < 0 ? data.length : lineEnd);
    const squeeze = Math.min(1, room / whole), width = widthOf(start, end) * squeeze;
    const before = widthOf(lineStart, start) * squeeze;
    const left = box[0] + (room - whole * squeeze) * align + (backward ? whole * squeeze - before - width : before);
    const top = multiline ? box[1] + row * (parseFloat(style.lineHeight) || height) : (box[1] + box[3] - height) / 2;
    return [[left, top, left + width, top + height]];
  };
}

const WORDLESS_INPUTS = new Set(["checkbox", "radio", "range", "color", "file", "image", "hidden"]);

function valueShownBy(element, tag, style) {
  if (tag === "select") return element.selectedOptions[0]?.label ?? "";
  if (tag === "option") return element.label;
  if (WORDLESS_INPUTS.has(element.type) || isSecret(element, style)) return "";
  if (element.hasAttribute("value")) return element.value;
  return { submit: "Submit", reset: "Reset" }[element.type] ?? element.value;
}

function generatesText(style) {
  if (style.content === "none" || style.content === "normal" || style.display === "none") return false;
  const shown = style.content.replace(/url\("(?:[^"\\]|\\.)*"\)/g, "").match(/^(?:"(?:[^"\\]|\\.)*"|[^/"])*/)[0];
  const strings = shown.match(/"(?:[^"\\]|\\.)*"/g) ?? [];
  return /counters?\(|attr\(|(?<!no-)(open|close)-quote/.test(shown) ||
    strings.some((string) => cleanText(string.slice(1, -1).replace(/\\[0-9a-f]{1,2} ?/g, "")));
}

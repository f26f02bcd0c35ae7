// Cutting text into runs, and spelling each as it is drawn.

// Joiners stay where they shape a script or an emoji. Private-use characters are the glyphs of icon fonts.
const UNSEEN = /[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\p{Co}]|(?<![^\0-\u02ff])[\u200c\u200d]+|[\u200c\u200d]+$/gu;
const BLANK = /[\s\0-\x1f\x7f-\x9f\xad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069]/;
const PLAIN = /^[!-~]+(?: [!-~]+)*$/;
const ICON_NAME = /^(?:\S|\d*[a-z][a-z\d_-]*)$/; // what an icon font draws as one picture
const COLON = /(?<!\p{Nd})[:：](?!\/\/)|[:：](?!\p{Nd}|\/\/)/gu;
const SEPARATOR = /(?<=^|\s)[|•·｜](?=\s|$)/g;
const LIST_MARK = /[;；，、،؛]|(?<!\d),|,(?!\d)|[.!?](?=\s)/g;
const LEADER = /(?:\. ?){3,}\.|…{2,}|_{4,}/g;
const MAY_BE_CUT = /[:：|•·｜】…\xa0\u2000-\u200a\u3000]|\. ?\. ?\.|____/;
const LONGEST_LINE_OF_PAIRS = 300;

// How a box, or its ::before or ::after, sets its text.
function textStyleOf(box, style) {
  const collapse = style.whiteSpaceCollapse;
  return {
    font: style === box.style ? box.font : fontOf(style),
    keepsLines: collapse !== "collapse" && !box.svg,
    keepsSpaces: collapse === "preserve" || collapse === "break-spaces",
    transform: style.textTransform,
    lang: box.lang,
    backward: style.direction === "rtl" && style.unicodeBidi.endsWith("override"),
    unseen: style.webkitTextSecurity !== "none" || style.visibility !== "visible" || !isInked(box, style),
  };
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

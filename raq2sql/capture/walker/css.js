// Parsing computed CSS values.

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

const COLOR = /(?:rgba?|color|(?:ok)?l(?:ab|ch))\([^()]*\)/;

// The items of a computed list, whose functions have commas of their own.
function splitList(css) {
  const items = [""];
  let depth = 0;
  for (const [piece] of css.matchAll(/"(?:[^"\\]|\\.)*"|[^"(),]+|./g)) {
    depth += (piece === "(") - (piece === ")");
    if (piece === "," && !depth) items.push("");
    else items[items.length - 1] += piece;
  }
  return items.map((item) => item.trim());
}

// A computed length, such as "2px" or "calc(50% - 1px)", in pixels.
function pixels(css, whole) {
  const terms = css.replace(/([+-]) /g, "$1").match(/[+-]?[\d.]+(?:e[+-]?\d+)?(?:px|%)/g);
  return terms ? terms.reduce((sum, term) => sum + parseFloat(term) * (term.endsWith("%") ? whole / 100 : 1), 0) : NaN;
}
const splitLengths = (css) => css.match(/calc\([^()]*\)|\S+/g) ?? [];

const ICON_FONT = /^"?((material|google)[ -]symbols|icomoon|[\w -]*(icons|(?<![a-z])icon)\b)/i;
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

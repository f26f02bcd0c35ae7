// The text that a form control shows. It has no node to measure.

const WORDLESS_INPUTS = setOf("checkbox radio range color file image");

function valueShownBy({ element, tag, isSecret }) {
  if (tag === "select") return element.selectedOptions[0]?.label ?? "";
  if (tag === "option") return element.label;
  if (WORDLESS_INPUTS.has(element.type) || isSecret) return "";
  if (element.hasAttribute("value")) return element.value;
  return { submit: "Submit", reset: "Reset" }[element.type] ?? element.value;
}

function addValue(box, runs) {
  const { element, tag, style } = box;
  if (!hasArea(intersect(box.whole, box.reach), 2)) return;
  const value = valueShownBy(box), multiline = tag === "textarea";
  const text = { ...textStyleOf(box, style), keepsLines: multiline };
  const measure = measureIn(contentBox(element, style, box.whole), value, style, multiline);
  // Lines that the field scrolls to stay in its box, so that they don't run into what follows.
  const held = (start, end) => measure(start, end).map(([left, top, right, bottom]) => {
    const over = Math.max(0, bottom - box.whole[3]);
    return [left, top - over, right, bottom - over];
  });
  runs.addText(box, value, text, multiline ? held : measure);
}

// Measures a text as if it were set in `box`.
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

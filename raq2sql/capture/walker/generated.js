// The text of ::before and ::after. It has no node to measure, so it comes from the browser's own layout tree.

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

function generatesText(style) {
  if (style.content === "none" || style.content === "normal" || style.display === "none") return false;
  const shown = style.content.replace(/url\("(?:[^"\\]|\\.)*"\)/g, "").match(/^(?:"(?:[^"\\]|\\.)*"|[^/"])*/)[0];
  const strings = shown.match(/"(?:[^"\\]|\\.)*"/g) ?? [];
  return /counters?\(|attr\(|(?<!no-)(open|close)-quote/.test(shown) ||
    strings.some((string) => cleanText(string.slice(1, -1).replace(/\\[0-9a-f]{1,2} ?/g, "")));
}

function addGenerated(box, side, walk) {
  const style = getComputedStyle(box.element, `::${side}`), content = style.content, { runs } = walk;
  if (content === "none" || content === "normal" || style.display === "none") return;
  box.lines.push(...generatedLines(box, side, style));
  const inFlow = style.position !== "absolute" && style.position !== "fixed" && style.float === "none";
  const isBlock = !style.display.startsWith("inline") && style.display !== "contents";
  const text = textStyleOf(box, style), { gap, count } = runs;
  if (isBlock) runs.gap = BLOCK;
  if (!generatesText(style) || text.unseen || opacityOf(style) * box.opacity <= FAINTEST) {
    if (inFlow && text.keepsLines && content.includes("\\a ")) runs.breakLine();
    else if (inFlow && /^"\s+"$/.test(content)) runs.hasSpace = true;
  } else if (hasArea(box.reach)) {
    const mask = style.clip !== "auto" || style.clipPath !== "none" || style.overflow !== "visible";
    const tiny = mask && isBlock && (parseFloat(style.width) <= 1 || parseFloat(style.height) <= 1);
    for (const [data, fragments] of takeGenerated(box, side, walk)) {
      const rects = fragments.map(([x, y, width, height]) =>
        [x - scrollX, y - scrollY, x - scrollX + width, y - scrollY + height]);
      const share = (start, end) => rects.length !== 1 || style.direction === "rtl" ? rects : rects.map(
        ([x1, y1, x2, y2]) => [x1 + (x2 - x1) * start / data.length, y1, x1 + (x2 - x1) * end / data.length, y2]);
      if (!tiny) runs.addText(box, data, text, share);
    }
  }
  if (isBlock) runs.gap = inFlow || runs.count > count ? BLOCK : gap;
}

// The pieces of a box's generated text, each as [text, rectangles]. Their host is known by its tag and rectangle.
function takeGenerated(box, side, { generated }) {
  if (!generated) throw new Interruption("generated");
  const hosts = generated[`${box.tag.toLowerCase()} ${side}`] ?? [];
  const [left, top, right, bottom] = box.whole, own = [left + scrollX, top + scrollY, right - left, bottom - top];
  const index = hosts.findIndex(({ bounds }) =>
    bounds ? bounds.every((value, at) => Math.abs(value - own[at]) <= 1) : box.display === "contents");
  return index < 0 ? [] : hosts.splice(index, 1)[0].pieces;
}

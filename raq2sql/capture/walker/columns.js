// Turns the boxes of a finished Walk into the columns of Elements and Lines in model/seen.py.

function pushRect(columns, [x1, y1, x2, y2]) {
  columns.x1.push(x1);
  columns.y1.push(y1);
  columns.x2.push(x2);
  columns.y2.push(y2);
}

function elementColumns(walk) {
  const { boxes } = walk, shells = findShells(walk), rects = emptyColumns("x1 y1 x2 y2");
  for (const box of boxes) pushRect(rects, walk.onPage(box.rect));
  const isScrolledOut = ({ rect, outer: { view } }) => {
    const x = (rect[0] + rect[2]) / 2, y = (rect[1] + rect[3]) / 2;
    return x < view[0] || y < view[1] || x > view[2] || y > view[3];
  };
  return {
    ...rects,
    parent: boxes.map((box) => box.parent.id),
    tag: boxes.map((box) => box.tag.toLowerCase().toWellFormed()),
    display: boxes.map((box) => box.display),
    bold: boxes.map((box) => box.font.bold),
    italic: boxes.map((box) => box.font.italic),
    font_size: boxes.map((box) => box.font.size),
    font_family: boxes.map((box) => box.font.family),
    struck: boxes.map((box) => box.struck),
    underlined: boxes.map((box) => box.underlined),
    color: boxes.map(({ svg, style }) => readColor(svg && style.fill.startsWith("rgb") ? style.fill : style.color).hex),
    border: boxes.map((box) => box.border),
    background: boxes.map((box) => box.background),
    marker: boxes.map((box) => box.marker),
    rtl: boxes.map((box) => box.style.direction === "rtl"),
    lang: boxes.map((box) => box.lang),
    layer: boxes.map((box) => (shells.has(box.layer) ? 0 : box.layer)),
    pane: boxes.map((box) => box.outer.pane),
    scrolled_out: boxes.map(isScrolledOut),
    href: boxes.map(({ attrs }) => absoluteUrl(attrs.href ?? attrs["xlink:href"])),
    src: boxes.map(({ attrs }) => absoluteUrl(attrs.src || undefined)),
    attrs: boxes.map((box) => box.attrs),
    states: boxes.map((box) => statesOf(box.element, box.tag)),
  };
}

function lineColumns(walk) {
  const columns = emptyColumns("box_id x1 y1 x2 y2 color");
  for (const box of walk.boxes) {
    for (const { rect, color } of box.lines) {
      const shown = intersect(rect, box.reach);
      if (!hasArea(shown, -0.01)) continue;
      columns.box_id.push(box.id);
      pushRect(columns, walk.onPage(shown));
      columns.color.push(color);
    }
  }
  return columns;
}

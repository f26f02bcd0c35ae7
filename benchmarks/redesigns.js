// Alters the page that it runs in. Each change gives back how many things it altered.

const LOOK = ("display float visibility color background-color font-family font-size font-weight font-style " +
  "white-space text-align text-transform text-decoration-line vertical-align list-style-type " +
  "padding-top padding-right padding-bottom padding-left border-top border-right border-bottom border-left").split(" ");

let random;
const pick = (list) => list[Math.floor(random() * list.length)];
const all = (selector) => [...document.body.querySelectorAll(selector)];
const shown = (selector) => all(selector).filter((element) => element instanceof HTMLElement && element.checkVisibility());
const make = (tag, css = "", text = "") => Object.assign(document.createElement(tag), { style: css, textContent: text });
const addStyle = (css) => document.head.appendChild(make("style", "", css)) && 1;
const ownText = (element) => [...element.childNodes].filter((node) => node instanceof Text && node.data.trim());
const texts = () => shown(":not(option, textarea, select)").flatMap(ownText);
const lookOf = (element) => {
  const style = getComputedStyle(element);
  return LOOK.map((name) => style.getPropertyValue(name).replace("-webkit-", ""));
};

function restoreLook(element, look) {
  const now = lookOf(element);
  LOOK.forEach((name, at) => now[at] === look[at] || element.style.setProperty(name, look[at], "important"));
}

// New markup breaks the page's selectors, so whatever lost its style gets it back inline.
function keepingLook(change) {
  const looks = new Map(all("*").map((element) => [element, lookOf(element)]));
  const count = change(looks);
  for (const element of all("*")) if (looks.has(element)) restoreLook(element, looks.get(element));
  return count;
}

function rename() {
  const names = new Map();
  const renamed = (name) => names.get(name) ?? names.set(name, `c${random().toString(36).slice(2, 8)}`).get(name);
  for (const element of document.querySelectorAll("[id], [class]")) {
    if (element.getAttribute("id")) element.setAttribute("id", renamed(element.getAttribute("id")));
    if (element.classList.length) element.setAttribute("class", [...element.classList].map(renamed).join(" "));
  }
  const inSelector = (selector) => selector.replace(/([.#])([\w-]+)/g, (_, mark, name) => mark + renamed(name));
  for (const style of document.querySelectorAll("style")) style.textContent = style.textContent.replace(/[^{};]+(?=\{)/g,
    (selector) => (selector.trim().startsWith("@") ? selector : inSelector(selector)));
  return names.size;
}

function wrap() {
  const blocks = shown("td, th, li, dd, dt, div").filter((element) =>
    /^(block|table-cell|list-item)$/.test(getComputedStyle(element).display) && !element.closest("p") && random() < 0.5);
  const words = texts().filter(() => random() < 0.3);
  for (const node of words) node.parentNode.insertBefore(make("span", "all:unset"), node).append(node);
  for (const block of blocks) {
    const wrapper = make("div", "all:unset;display:block");
    wrapper.append(...block.childNodes);
    block.append(wrapper);
  }
  return blocks.length + words.length;
}

const rowsOf = (table) => [...table.rows].filter((row) => row.checkVisibility() && row.cells.length);
const cellsOf = (row) => [...row.cells].filter((cell) => cell.checkVisibility());
const spansRows = (table) => rowsOf(table).some((row) => cellsOf(row).some((cell) => cell.rowSpan > 1));

// Tables become divs with the same columns. The browser works out the heights again.
function rebuild(looks, layout, backwards = false) {
  const tables = shown("table").filter((table) => rowsOf(table).length && !table.closest("p") &&
    (layout === "grid" || !spansRows(table)));
  const rects = new Map(all("table, td, th").map((element) => [element, element.getBoundingClientRect()]));
  const asDiv = (element, display, css) => {
    const div = make("div", `box-sizing:border-box;${css}`);
    for (const name of ["id", "class"]) if (element.hasAttribute(name)) div.setAttribute(name, element.getAttribute(name));
    looks.set(div, [display, ...looks.get(element).slice(1)]);
    return div;
  };
  const asCell = (cell, css) => {
    const align = { middle: "center", bottom: "end" }[looks.get(cell)[LOOK.indexOf("vertical-align")]] ?? "start";
    const div = asDiv(cell, "block", `align-content:${align};margin:0;${css}`);
    div.append(...cell.childNodes);
    return div;
  };
  const plans = tables.map((table) => [table, rowsOf(table).map(cellsOf)]);
  for (const [table, rows] of plans) {
    const { left, width } = rects.get(table), start = (cell) => Math.round(rects.get(cell).left - left);
    const whole = asDiv(table, layout === "grid" ? "grid" : "block", `width:${width}px`);
    const edges = [...new Set([...rows.flat().map(start), Math.ceil(width)])].sort((a, b) => a - b);
    const end = (cell) => edges.find((edge) => edge > start(cell) && edge >= rects.get(cell).right - left - 1) ?? edges.at(-1);
    if (table.caption) whole.append(asCell(table.caption, "grid-area:1/1/2/-1"));
    whole.style.gridTemplateColumns = edges.slice(1).map((edge, at) => `${edge - edges[at]}px`).join(" ");
    rows.forEach((cells, row) => {
      const ordered = backwards ? cells.toReversed() : cells;
      if (layout === "grid") {
        whole.append(...ordered.map((cell) => asCell(cell, `grid-row:${row + 2}/span ${cell.rowSpan || 1};` +
          `grid-column:${edges.indexOf(start(cell)) + 1}/${edges.indexOf(end(cell)) + 1}`)));
      } else {
        whole.appendChild(make("div", "all:unset;display:flex"))
          .append(...ordered.map((cell) => asCell(cell, `flex:none;width:${end(cell) - start(cell)}px`)));
      }
    });
    table.replaceWith(whole);
  }
  return tables.length;
}

// The rows of each table that has a heading over every column.
function headedTables() {
  return shown("table").map((table) => rowsOf(table).map(cellsOf)).filter((rows) => rows.length > 1 &&
    rows[0].length > 2 && rows[0].every((cell) => cell.localName === "th") &&
    rows.every((cells) => cells.length === rows[0].length));
}

// Anywhere after the first column of a table with headings. Elsewhere at the start, so that pairs stay pairs.
function addColumn() {
  const headed = headedTables(), taken = new Set(headed.map((rows) => rows[0][0].closest("table")));
  const like = (cell, text) => Object.assign(make(cell.localName, "", text), { className: cell.className });
  for (const rows of headed) {
    const at = 1 + Math.floor(random() * (rows[0].length - 1));
    rows.forEach((cells, row) => cells[at].before(like(cells[at], row ? 900 + Math.floor(random() * 99) : "Rank")));
  }
  const others = shown("table").filter((table) => !taken.has(table) && rowsOf(table).length > 1 && !table.querySelector("table"));
  for (const table of others) rowsOf(table).forEach((row, at) => row.prepend(make("td", "width:24px", at + 1)));
  return headed.length + others.length;
}

function moveColumn() {
  const tables = headedTables();
  for (const rows of tables) for (const cells of rows) cells[1].before(cells.at(-1));
  return tables.length;
}

function addBanners() {
  const notice = (css, text) => make("div", `all:initial;display:block;padding:12px;background:#fe9;${css}`, text);
  document.body.prepend(notice("", "Spring sale: 20% off orders over $50"));
  document.body.append(notice(`position:fixed;z-index:9999;left:${100 + random() * 400}px;top:${40 + random() * 400}px`,
    "We use 12 cookies to improve this site"));
  return 2;
}

function changeFont() {
  const family = pick(["DejaVu Sans, Verdana, sans-serif", "DejaVu Serif, Georgia, serif", "monospace, monospace"]);
  return addStyle(`body, body * { font-family: ${family} !important }`);
}

// Each ends up within a pixel of where it was, however far its parent went.
function jitter() {
  const moved = new Map(), isStatic = (element) => getComputedStyle(element).position === "static";
  const movable = shown("*").filter((element) => (ownText(element).length || element.matches("td, th")) &&
    [element, ...element.querySelectorAll("*")].every(isStatic));
  for (const element of movable) {
    let above = element.parentElement;
    while (above && !moved.has(above)) above = above.parentElement;
    const [x, y] = moved.set(element, [pick([-1, 0, 1]), pick([-1, 0, 1])]).get(element), [dx, dy] = moved.get(above) ?? [0, 0];
    element.style.cssText += `;position:relative;left:${x - dx}px;top:${y - dy}px`;
  }
  return moved.size;
}

// As a search's highlighting or a price widget does.
function split() {
  const nodes = texts().filter((node) => node.data.trim().length > 3 && random() < 0.3 &&
    !/flex|grid/.test(getComputedStyle(node.parentElement).display));
  for (const node of nodes) {
    const rest = node.splitText(node.data.search(/\S/) + 1 + Math.floor(random() * (node.data.trim().length - 1)));
    rest.parentNode.insertBefore(make("span", "all:unset"), rest).append(rest);
  }
  return nodes.length;
}

function addHiddenCopy() {
  const copy = make("div", "display:none");
  copy.append(...document.body.cloneNode(true).childNodes);
  for (const element of copy.querySelectorAll("*")) {
    element.removeAttribute("id");
    if (element.matches("style")) element.remove();
    for (const node of ownText(element)) node.data = node.data.replace(/(?<![\p{L}\d-])\d/gu, (digit) => (digit % 9) + 1);
  }
  document.body.prepend(copy);
  return 1;
}

const labelOf = (node) => node.data.split(":")[0].trim();

function reword(wordings) {
  const nodes = texts().filter((node) => Object.hasOwn(wordings, labelOf(node)));
  for (const node of nodes) node.data = node.data.replace(labelOf(node), wordings[labelOf(node)]);
  return nodes.length;
}

// A label goes with the column that it heads, or else with the rest of its line or the value that follows it.
function removeField({ label, values }) {
  const nodes = texts().sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
  const found = nodes.filter((node) => labelOf(node) === label);
  const isValue = (text) => !/\w/.test(text) || values.some((value) => value.includes(text) || text.includes(value));
  for (const node of found) {
    const heading = node.parentElement.closest("thead th");
    if (heading) {
      const at = heading.cellIndex;
      for (const row of heading.closest("table").rows) row.cells[at]?.remove();
      continue;
    }
    for (const next of nodes.slice(nodes.indexOf(node) + 1)) {
      if (!isValue(next.data.replace(/\s+/g, " ").trim())) break;
      next.remove();
    }
    node.remove();
  }
  return found.length;
}

function freeze(sheets) {
  for (const link of document.querySelectorAll("link[rel~=stylesheet i]")) {
    if (link.href in sheets) link.replaceWith(Object.assign(make("style", "", sheets[link.href]), { media: link.media }));
  }
  for (const element of document.querySelectorAll("script, noscript, link, meta[http-equiv]")) element.remove();
  for (const element of document.querySelectorAll("*")) {
    for (const name of element.getAttributeNames()) if (name.startsWith("on")) element.removeAttribute(name);
  }
  return 1;
}

function redesign({ change, seed = 0, wordings, removed, sheets }) {
  let state = [...change].reduce((sum, letter) => (sum * 31 + letter.charCodeAt()) % 2147483646, seed) + 1;
  random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const changes = {
    original: () => freeze(sheets),
    renamed: () => keepingLook(rename),
    wrappers: () => keepingLook(wrap),
    grid: () => keepingLook((looks) => rebuild(looks, "grid")),
    flex: () => keepingLook((looks) => rebuild(looks, "flex")),
    column_added: addColumn,
    column_moved: moveColumn,
    banner: addBanners,
    overhaul: () => ["font", "column_added", "banner", "grid", "wrappers", "renamed"].map((name) => changes[name]()).length,
    font: changeFont,
    narrow: () => addStyle("html { width: 900px }"),
    wide: () => addStyle("html { width: 1800px }"),
    zoom: () => addStyle(`html { zoom: ${pick([0.8, 1.25])} }`),
    jitter,
    split: () => keepingLook(split),
    reordered: () => keepingLook((looks) => rebuild(looks, "grid", true)),
    hidden_copy: addHiddenCopy,
    reworded: () => reword(wordings),
    removed: () => removeField(removed),
    stacked: () => all("td, dd").length && addStyle("td, th, dt, dd { display: block !important; float: none !important }"),
    mirrored: () => addStyle("html { direction: rtl }"),
  };
  if (!changes[change]()) return null;
  const doctype = document.compatMode === "CSS1Compat" ? "<!doctype html>" : "";
  return doctype + document.documentElement.outerHTML;
}

// A virtual list holds only the rows near its view. It is scrolled through, each row is copied, and the copies
// stand in for its rows while the page is walked.

const MOST_SCREENS = 1000;
const MOST_GROWTH = 4; // its height may be a guess, but one that grows more than this is a feed
const virtualLists = []; // each is {scroller, holder, depth, rows}; the rows lie `depth` levels under the holder

const shownChildren = (element) => childNodesOf(element).filter((child) => child instanceof Element &&
  !/sticky|fixed/.test(getComputedStyle(child).position) && deepText(child).trim() && boundsOf(child).height > 0);
const deepText = (node) => isText(node) ? textOf(node)
  : node instanceof Element && !matches(node, "style, script") ? childNodesOf(node).map(deepText).join("") : "";

function heightOf(elements) {
  const bounds = elements.map(boundsOf);
  return Math.max(...bounds.map(({ bottom }) => bottom)) - Math.min(...bounds.map(({ top }) => top));
}

const tallestChild = (element) => shownChildren(element).map((child) => [heightOf([child, ...shownChildren(child)]), child])
  .sort((one, other) => other[0] - one[0])[0]?.[1];

function parentOfRows({ holder, depth }) {
  for (; depth && holder; depth--) holder = tallestChild(holder);
  return holder;
}

// The rows that it holds now, from the top, with their places in the scroller's content.
function rowsOf(list) {
  const parent = parentOfRows(list), origin = originOf(list.scroller);
  return (parent ? shownChildren(parent) : []).map((element) => {
    const { left, top, bottom } = boundsOf(element);
    return { element, left, top: top - origin, bottom: bottom - origin, text: deepText(element) };
  }).sort((one, other) => Math.round(one.top - other.top) || one.left - other.left);
}

// The boxes that lost text in a move, and that hold other rows once the move is taken back.
function* findVirtualLists(scroller, changes) {
  const view = viewHeightOf(scroller), holders = new Set();
  const losers = changes.filter(({ type, removedNodes }) => type === "characterData" || [...removedNodes].some((node) => deepText(node).trim()));
  for (const target of new Set(losers.map((change) => change.target.host ?? change.target))) {
    const chain = target instanceof Element ? [target] : [parentOf(target)?.host ?? parentOf(target)].filter(Boolean);
    if (!chain[0]?.isConnected) continue;
    chain.push(...ancestorsOf(chain[0]));
    holders.add(chain.find((each) => each === scroller || heightOf([each, ...childrenOf(each)]) > view / 2));
  }
  const lists = [...holders].filter(Boolean).map((holder) => listAround(scroller, holder, holders))
    .filter((list, at, all) => list && !all.some((other, place) =>
      other && (other.holder === list.holder ? place < at : other.holder.contains(list.holder))));
  if (!lists.length) return [];
  const there = lists.map(rowsOf), top = scrollTopOf(scroller);
  scrollerTo(scroller, 0);
  yield true;
  const middle = (rows) => rows.reduce((sum, row) => sum + row.top, 0) / rows.length;
  const found = lists.filter((list, at) => {
    const here = rowsOf(list), texts = new Set(here.map(({ text }) => text));
    const isChanged = there[at].filter(({ text }) => !texts.has(text)).length > 1 || here.length !== there[at].length;
    return !(Math.abs(middle(here) - middle(there[at])) < (isChanged ? 4 : view / 2));
  });
  if (!found.length) scrollerTo(scroller, top);
  return found;
}

function listAround(scroller, holder, holders) {
  // Tall rows that change in place are holders themselves, one under another.
  const isRow = holder !== scroller && [...holders].some((other) => other && other !== holder &&
    parentOf(other) === parentOf(holder) && boundsOf(other).left === boundsOf(holder).left);
  const list = { scroller, holder: isRow ? parentOf(holder) : holder, depth: 0, rows: [] };
  for (let parent = list.holder; ; list.depth++) {
    const children = shownChildren(parent), tallest = tallestChild(parent);
    if (!tallest) return null;
    const isWrapper = children.length <= 3 && heightOf([tallest, ...shownChildren(tallest)]) > 0.7 * heightOf(children);
    if (!isWrapper || !shownChildren(tallest).length) return children.length > 1 ? list : null;
    parent = tallest;
  }
}

// Scrolls from the top until the lists end. Gives the place that it reached.
function* collectRows(scroller, lists) {
  virtualLists.push(...lists);
  const view = viewHeightOf(scroller), extent = scrollHeightOf(scroller);
  for (let screens = 0; ; screens++) {
    const top = scrollTopOf(scroller), falls = (list) => !(rowsOf(list).at(-1)?.bottom >= top + view - 40);
    if (lists.some(falls)) yield true; // its rows may be on their way
    const ends = lists.map((list) => keepRows(list, top, view));
    if (ends.every((end) => end < top)) break;
    // Rows beyond the view need not be scrolled to, unless some have turned out to change there.
    const mayLeap = screens > 2 && !lists.some((list) => list.fillsLate);
    scrollerTo(scroller, Math.max(top + 0.8 * view, mayLeap ? Math.min(...ends, top + 5 * view) - 0.2 * view : 0));
    if (scrollTopOf(scroller) <= top) break;
    if (screens >= MOST_SCREENS || top > MOST_GROWTH * extent) {
      scrolling.isUnread = true;
      return Infinity;
    }
    yield;
  }
  scrolling.isUnread ||= lists.some(hasGaps);
  return scrollTopOf(scroller);
}

// Copies the rows that are new, and gives the place down to which all are surely loaded.
// A row is known by its place, so equal rows stay two.
function keepRows(list, top, view) {
  const rows = rowsOf(list), recent = list.rows.slice(-2 * rows.length - 50);
  const at = (row, drift) => recent.find((known) => Math.abs(known.left - row.left) < 4 &&
    Math.abs(known.top - row.top - drift) < Math.min(row.bottom - row.top, known.bottom - known.top) / 2);
  // A list that measures its rows as they come moves them all, which a row with a text of its own shows.
  const only = (among, text) => among.filter((each) => each.text === text).length === 1;
  const anchor = rows.find((row) => only(rows, row.text) && only(recent, row.text));
  if (anchor && !rows.some((row) => at(row, list.drift ?? 0)?.text === row.text)) {
    const drift = recent.find(({ text }) => text === anchor.text).top - anchor.top;
    if (Math.abs(drift - (list.drift ?? 0)) < view / 2) list.drift = drift;
  }
  const drift = list.drift ?? 0;
  for (const row of rows) {
    const known = at(row, drift), wasInView = row.bottom > top && row.top < top + view;
    if (known && (known.text === row.text || (known.wasInView && !wasInView))) {
      known.wasInView ||= wasInView;
      continue;
    }
    const kept = { ...row, top: row.top + drift, bottom: row.bottom + drift, wasInView, element: copyOf(row.element) };
    if (known) Object.assign(known, kept);
    else list.rows.push(kept);
    list.fillsLate ||= Boolean(known);
  }
  const waiting = rows.find((row, place) => row.top > top + view && (PLACEHOLDER.test(row.text.trim()) || row.text === rows[place + 1]?.text));
  return waiting?.top ?? rows.at(-1)?.bottom ?? (list.rows.at(-1)?.bottom ?? top + view);
}

// Whether rows are missing between those that were copied or after them, or were still loading.
function hasGaps({ rows, scroller, holder }) {
  const sorted = rows.toSorted((one, other) => one.top - other.top), view = viewHeightOf(scroller);
  const tallest = rows.reduce((most, row) => Math.max(most, row.bottom - row.top), 0);
  const end = holder === scroller ? scrollHeightOf(scroller) : boundsOf(holder).bottom - originOf(scroller);
  const last = sorted.at(-1)?.bottom ?? 0, blank = emptyStretches(scroller).at(-1);
  return sorted.some((row, at) => at && row.top - sorted[at - 1].bottom > 2 * tallest) ||
    rows.filter(({ text }) => PLACEHOLDER.test(text.trim())).length > 1 ||
    Math.max(end, blank?.[0] <= last + 1 ? blank[1] : 0) - last > Math.max(view, 2 * tallest);
}

// A copy of a custom element would draw itself anew, so a plain element takes its place.
function copyOf(node) {
  if (!(node instanceof Element)) return node.cloneNode();
  const isCustom = tagOf(node).includes("-") && matches(node, ":defined") && node instanceof HTMLElement;
  const copy = isCustom ? document.createElement(`${tagOf(node)}-copy`) : Node.prototype.cloneNode.call(node);
  if (isCustom) {
    for (const name of attributeNames(node)) copy.setAttributeNode(node.getAttributeNode(name).cloneNode());
    const style = getComputedStyle(node);
    for (const name of ["display", "position", "width", "height", "font", "color"]) copy.style[name] = style[name];
  }
  const shadow = shadowRootOf(node);
  if (shadow && !copy.shadowRoot) {
    copy.attachShadow({ mode: "open" }).adoptedStyleSheets = shadow.adoptedStyleSheets;
    copy.shadowRoot.append(...[...shadow.childNodes].map(copyOf));
  }
  for (let child = firstChildOf(node); child; child = nextSiblingOf(child)) copy.append(copyOf(child));
  if (node instanceof HTMLSelectElement) copy.selectedIndex = node.selectedIndex;
  return copy;
}

// Puts the copies where their rows were seen. Gives a function that takes them out again.
function showAllRows() {
  const before = undo.length;
  for (const list of virtualLists) {
    const parent = parentOfRows(list) ?? list.holder, origin = originOf(list.scroller);
    const rows = list.rows.toSorted((one, other) => Math.round(one.top - other.top) || one.left - other.left);
    const originals = childNodesOf(parent).filter((child) => child instanceof Element &&
      !/sticky|fixed/.test(getComputedStyle(child).position));
    // An empty box may be what gives the list its height.
    const isPlaced = shownChildren(parent).some((child) => getComputedStyle(child).position === "absolute");
    for (const child of originals) if (!isPlaced || deepText(child).trim()) force(child, { display: "none" });
    for (const box of [parent, ...ancestorsOf(parent)]) {
      if (box === list.scroller || matches(box, "body")) break;
      force(box, { overflow: "visible", contain: "none" });
    }
    for (const { element } of rows) (shadowRootOf(parent) ?? parent).appendChild(element);
    const shifts = rows.map(({ element, top }) => top + origin - boundsOf(element).top);
    rows.forEach(({ element }, at) => Math.abs(shifts[at]) > 2 && force(element, { translate: `0 ${shifts[at]}px` }));
    undo.push(() => rows.forEach(({ element }) => element.remove()));
  }
  const mine = undo.splice(before);
  return () => mine.reverse().forEach((takeBack) => takeBack());
}

// A list or grid that claims through ARIA to have more rows than it holds, as [held, claimed].
function findShortList() {
  const items = [...selectAll(document, "[aria-setsize]")].map(parentOf);
  for (const element of new Set([...selectAll(document, "[aria-rowcount]"), ...items])) {
    const rows = within(element, "tr, [role=row], :scope > [aria-setsize]");
    const claimed = Number(attributeOf(element, "aria-rowcount") ?? attributeOf(rows[0], "aria-setsize"));
    if (rows.length > 2 && claimed > rows.length + 1 && isDrawn(element)) return [rows.length, claimed];
  }
  return null;
}

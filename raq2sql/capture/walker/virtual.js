// A virtual list holds only the rows near its view. It is scrolled through, each row is copied, and the copies
// stand in for its rows while the page is walked.

const MOST_SCREENS = 1000;
const TRIAL_SCREENS = 3;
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

const tallestChild = (element) => shownChildren(element)
  .map((child) => [heightOf([child, ...shownChildren(child)]), child]).sort((one, other) => other[0] - one[0])[0]?.[1];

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
  const losses = changes.filter(({ type, removedNodes }) => type === "characterData" || removedNodes.length);
  for (const target of new Set(losses.map((change) => change.target.host ?? change.target))) {
    if (!target.isConnected) continue;
    const element = target instanceof Element ? target : parentOf(target).host ?? parentOf(target);
    holders.add([element, ...ancestorsOf(element)].find((each) =>
      each === scroller || heightOf([each, ...childrenOf(each)]) > view / 2));
  }
  const lists = [...holders].filter(Boolean).map((holder) => listAround(scroller, holder, holders))
    .filter((list, at, all) => list && !all.some((other, place) =>
      other && (other.holder === list.holder ? place < at : other.holder.contains(list.holder))));
  if (!lists.length) return [];
  const there = lists.map(rowsOf), top = scrollTopOf(scroller);
  scrollerTo(scroller, 0);
  yield SETTLE;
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
  const list = { scroller, holder: isRow ? parentOf(holder) : holder, depth: 0, rows: [], drift: 0 };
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
  const texts = () => lists.flatMap(rowsOf).map(({ text }) => text).join();
  for (let screens = 0, isPrompt = true, drawsInSteps = false; ; screens++) {
    // Many lists set a timer at each move. One that has drawn its first screens without it is not waited for.
    const isTrial = screens <= TRIAL_SCREENS;
    let early = texts();
    for (let before, frames = 0; (isTrial || drawsInSteps) && early !== before && frames < 10; frames++) {
      yield DRAW;
      [before, early] = [early, texts()];
      drawsInSteps ||= early !== before;
    }
    if (isTrial || !isPrompt || lists.some(awaitsRows)) yield SETTLE;
    isPrompt &&= !isTrial || early === texts();
    const top = scrollTopOf(scroller), ends = lists.map((list) => keepRows(list, top, view));
    if (ends.every((end) => end < top)) break;
    // Rows beyond the view need not be scrolled to, unless some have turned out to change there.
    const mayLeap = !isTrial && !lists.some((list) => list.fillsLate);
    scrollerTo(scroller, Math.max(top + view, mayLeap ? Math.min(...ends) : 0) - 0.15 * view);
    if (scrollTopOf(scroller) <= top) break;
    if (screens >= MOST_SCREENS || top > MOST_GROWTH * extent) {
      scrolling.unread = "rows";
      return Infinity;
    }
    yield DRAW;
  }
  if (lists.some(hasGaps)) scrolling.unread = "rows";
  else if (lists.some(dropsColumns)) scrolling.unread = "columns";
  return scrollTopOf(scroller);
}

const looksEmpty = (row, at, rows) => PLACEHOLDER.test(row.text.trim()) || row.text === rows[at + 1]?.text;

// Whether its rows fall short of the view, or some that it has not shown before look like stand-ins.
function awaitsRows(list) {
  const rows = rowsOf(list), top = scrollTopOf(list.scroller);
  return !(rows.at(-1)?.bottom >= top + 0.9 * viewHeightOf(list.scroller)) || rows[0].top > top + 40 ||
    rows.some((row, at) => row.bottom > top && looksEmpty(row, at, rows));
}

// Copies the rows that are new, and gives the place down to which all are surely loaded.
// A row is known by its place, so equal rows stay two.
function keepRows(list, top, view) {
  const rows = rowsOf(list), recent = list.rows.slice(-2 * rows.length - 50);
  const offBy = (known, row) => Math.abs(known.top - row.top - list.drift);
  const withText = (among, row) => among.filter((each) => each.text === row.text && Math.abs(each.left - row.left) < 4);
  for (const row of rows) {
    // A list that measures its rows as they come moves them, which a row with a text of its own shows.
    const [twin, other] = withText(recent, row);
    const isMoved = twin && !other && withText(rows, row).length === 1 && offBy(twin, row) < view / 2;
    if (isMoved) list.drift = twin.top - row.top;
    const known = recent.find((each) => Math.abs(each.left - row.left) < 4 &&
      offBy(each, row) < Math.min(row.bottom - row.top, each.bottom - each.top) / 2);
    const wasInView = row.bottom > top && row.top < top + view;
    if (known && (known.text === row.text || (known.wasInView && !wasInView))) {
      known.wasInView ||= wasInView;
      continue;
    }
    const place = { top: row.top + list.drift, bottom: row.bottom + list.drift };
    const kept = { ...row, ...place, wasInView, element: copyOf(row.element) };
    if (known) Object.assign(known, kept);
    else list.rows.push(kept);
    list.fillsLate ||= Boolean(known);
  }
  const waiting = rows.find((row, at) => row.top > top + view && looksEmpty(row, at, rows));
  return waiting?.top ?? rows.at(-1)?.bottom ?? list.rows.at(-1)?.bottom ?? top + view;
}

// Whether it can be scrolled far to the side, where it has drawn nothing.
function dropsColumns(list) {
  const parent = parentOfRows(list) ?? list.holder;
  const wide = [parent, ...ancestorsOf(parent)].find((each) => scrolls(getComputedStyle(each).overflowX));
  const cells = rowsOf(list).slice(0, 40).flatMap(({ element }) => [element, ...deepElements(element)])
    .filter((each) => !childrenOf(each).length);
  if (!wide || !cells.length) return false;
  const { scrollWidth, clientWidth } = metricsOf(wide);
  const drawn = Math.max(...cells.map((each) => boundsOf(each).right)) - boundsOf(wide).left;
  return scrollWidth - Math.max(drawn, clientWidth) > 300;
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
    let shift = shifts[0];
    rows.forEach(({ element, top, bottom }, at) => {
      // Rows that flow stay together, though the list had guessed their places.
      if (isPlaced || Math.abs(shifts[at] - shift) > 4 * (bottom - top)) shift = shifts[at];
      if (Math.abs(shift) > 2) force(element, { translate: `0 ${shift}px` });
    });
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

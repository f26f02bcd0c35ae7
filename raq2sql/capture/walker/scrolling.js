// Scrolls to what a page loads only when it is scrolled to. Most pages have no such place, and are not scrolled.

const pageScroller = () => getter(Document, "scrollingElement")(document) ?? rootElement();
const scrollTopOf = (scroller) => metricsOf(scroller).scrollTop;
const scrollerTo = (scroller, top) => Element.prototype.scrollTo.call(scroller, { top, behavior: "instant" });
const viewHeightOf = (scroller) => scroller === pageScroller() ? innerHeight : clientHeightOf(scroller);
// Where the scroller's content starts, in the window.
const originOf = (scroller) => (scroller === pageScroller() ? 0 : boundsOf(scroller).top) - scrollTopOf(scroller);
const PICTURES = "img, picture, video, canvas, svg";
const PLACEHOLDER = /^\W*(loading|please wait|wird geladen|lädt|chargement|cargando|carregando|caricamento|загрузка)|^(…|\.\.\.)$/i;

const scrollHeightOf = getter(Element, "scrollHeight"), clientHeightOf = getter(Element, "clientHeight");
const findPanels = () => [...everyElement()].filter((element) =>
  clientHeightOf(element) > 40 && scrollHeightOf(element) > clientHeightOf(element) + 8 && element !== pageScroller() &&
  scrolls(getComputedStyle(element).overflowY) && !matches(element, "select, textarea"));

// Asks pending.js whether any script listens to scrolling, and which elements it watches for coming into view.
function findWatchers() {
  const watched = [], note = (event) => watched.push(event.composedPath()[0]);
  addEventListener("raq2sql-watched", note, true);
  const listens = !dispatchEvent(new Event("raq2sql-who-watches", { cancelable: true }));
  removeEventListener("raq2sql-watched", note, true);
  return { listens, watched };
}

// The stretches of a scroller's content in which something may yet appear: those that are blank or say "Loading".
function emptyStretches(scroller) {
  const origin = originOf(scroller), filled = [], found = [];
  for (const element of scroller === pageScroller() ? everyElement() : deepElements(scroller)) {
    const own = childNodesOf(element).find((node) => isText(node) && hasText(node));
    if (!own && !matches(element, PICTURES)) continue;
    const { top, bottom, height } = boundsOf(element), isWaiting = own && PLACEHOLDER.test(textOf(own).trim());
    if (height) (isWaiting ? found : filled).push([top - origin, (isWaiting ? top + 1 : bottom) - origin]);
  }
  let reached = 0;
  for (const [top, bottom] of [...filled.sort((one, other) => one[0] - other[0]), [scrollHeightOf(scroller)]]) {
    if (top - reached > viewHeightOf(scroller) / 4) found.push([reached, top]);
    reached = Math.max(reached, bottom);
  }
  return found;
}

function* deepElements(root) {
  for (const node of childNodesOf(root)) if (node instanceof Element) yield node, yield* deepElements(node);
}

// The places to scroll to, from the top down. A picture that loads late is no reason to stop.
function stopsIn(scroller, { listens, watched }) {
  const view = viewHeightOf(scroller), origin = originOf(scroller), end = scrollHeightOf(scroller);
  if (end <= view + 8) return [];
  const places = watched.filter((element) => scroller === pageScroller() || [...ancestorsOf(element)].includes(scroller))
    .filter((element) => textOf(element).trim().length < 80 && !matches(element, `${PICTURES}, a, :has(img)`))
    .map(boundsOf).filter(({ width, height }) => width || height).map(({ top }) => top - origin);
  for (const [top, bottom] of listens ? emptyStretches(scroller) : []) {
    for (let place = top; place < Math.min(bottom, top + 1000 * view); place += 0.8 * view) places.push(place);
  }
  const stops = [];
  for (const place of places.sort((one, other) => one - other)) {
    if (place >= (stops.at(-1) ?? 0) + view - 1) stops.push(Math.min(place - 0.2 * view, end - view));
  }
  return [...new Set(listens ? [...stops, end - view] : stops)];
}

let sweep = null, scrolling = { grew: false, unread: null };

// The next part of a list starts afresh.
function forgetScrolling() {
  sweep = null;
  virtualLists.length = 0;
  scrolling = { grew: false, unread: null };
}

// Makes the first move, if there is anywhere to scroll to.
function startScrolling() {
  if (sweep) return false;
  sweep = visitScrollers();
  return !sweep.next().done;
}

// Each `yield` lets the page answer a move: draw its next frames, also finish what work that has started, or settle.
const [DRAW, FINISH, SETTLE] = ["draw", "finish", "settle"];

function* visitScrollers() {
  const page = pageScroller(), watchers = findWatchers();
  if (!watchers.listens && !watchers.watched.length) return;
  let hasMoved = yield* visitStops(page, stopsIn(page, watchers));
  for (const panel of findPanels()) {
    const stops = stopsIn(panel, hasMoved ? findWatchers() : watchers);
    if (stops.length) Element.prototype.scrollIntoView.call(panel, { block: "nearest", behavior: "instant" });
    hasMoved = (yield* visitStops(panel, stops)) || hasMoved;
  }
  if (!hasMoved || !scrollTopOf(page)) return;
  scrollerTo(page, 0);
  yield FINISH;
}

function* visitStops(scroller, stops) {
  if (!stops.length) return false;
  let changes = [], reached = -1, missed = 0;
  const observer = new MutationObserver((records) => (changes = changes.concat(records)));
  for (const root of [scroller, ...[...deepElements(scroller)].map(shadowRootOf), shadowRootOf(scroller)]) {
    if (root) observer.observe(root, { subtree: true, childList: true, characterData: true });
  }
  const extent = scrollHeightOf(scroller);
  const blank = emptyStretches(scroller).find(([top, bottom]) => bottom - top > viewHeightOf(scroller))?.[0] ?? 0;
  // What was drawn at the start has gone, though no rows can be told apart.
  const isPassed = ([top, bottom]) => bottom - top > viewHeightOf(scroller) && top < blank - viewHeightOf(scroller) / 2;
  for (const stop of stops) {
    // What has loaded so far has pushed the rest down.
    const top = stop + scrollHeightOf(scroller) - extent;
    if (top <= reached) continue;
    scrollerTo(scroller, top);
    yield FINISH;
    const lists = yield* findVirtualLists(scroller, changes);
    if (lists.length) reached = yield* collectRows(scroller, lists);
    else scrolling.grew ||= scrollHeightOf(scroller) > extent && changes.some(lengthensList);
    const hasLost = changes.some(({ removedNodes }) => removedNodes.length);
    missed = lists.length ? 0 : missed + (hasLost && emptyStretches(scroller).some(isPassed));
    changes = [];
  }
  if (missed > 1) scrolling.unread = "rows";
  observer.disconnect();
  scrollerTo(scroller, 0);
  yield FINISH;
  return true;
}

function lengthensList({ target, addedNodes }) {
  const added = [...addedNodes].filter((node) => node instanceof Element && hasText(node));
  return added.length > 0 && target instanceof Element &&
    [...childrenOf(target)].filter((child) => tagOf(child) === tagOf(added[0])).length >= added.length + 3;
}

// Waits for the frames in which scroll handlers and observers run. Says whether they left the page work to do.
async function answersLater() {
  await new Promise((done) => {
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done)));
    setTimeout(done, 500); // a frame that is out of sight is not drawn
  });
  return !dispatchEvent(new Event("raq2sql-has-tasks", { cancelable: true }));
}

// Makes the next move. Gives null after the last, and else whether the page is to settle.
async function scrollFurther() {
  const { done, value } = sweep.next();
  return done ? null : value === SETTLE || ((await answersLater()) && value === FINISH);
}

// What Python calls in a frame's isolated world.

const laidOut = new Set();
let frameElements = [];
// How to take back each change made for the walk, in a page that its user goes on with.
const undo = [];

function force(element, property, value) {
  const written = attributeOf(element, "style");
  const style = element instanceof HTMLElement ? getter(HTMLElement, "style")(element) : element.style;
  if (!style) return;
  undo.push(() => {
    style.cssText = written ?? "";
    if (written === null && attributeOf(element, "style") === "") method(Element, "removeAttribute")(element, "style");
  });
  style.setProperty(property, value, "important");
}

// The browser skips the layout of such boxes while they are off screen, and guesses their size.
function layOutEverything() {
  const skipped = [...everyElement()].map((element) => [element, getComputedStyle(element)])
    .filter(([, style]) => style.contentVisibility === "auto").map(([element, style]) => [element, style.contain]);
  for (const [element, contain] of skipped) {
    laidOut.add(element);
    force(element, "content-visibility", "visible");
    if (contain === "none") force(element, "contain", "content");
  }
  return skipped.length > 0;
}

// Takes animations to their end. Those without one are lifted.
function finishAnimations(roots) {
  const endless = [];
  for (const animation of roots.flatMap((root) => Object.getPrototypeOf(root).getAnimations.call(root))) {
    if (animation.playState !== "running") continue;
    try {
      animation.finish();
    } catch {
      endless.push(animation);
    }
  }
  for (const animation of endless) {
    animation.cancel();
    undo.push(() => animation.play());
  }
}

function walk(request) {
  if (!rootElement()) return JSON.stringify({ need: "document" });
  const type = getter(Document, "contentType")(document);
  if (type.endsWith("xml") && selectAll(document, "parsererror").length) return JSON.stringify({ need: "xml" });
  // Fixed and sticky boxes stand where they belong only at the top of the page.
  const [left, top] = [scrollX, scrollY];
  if (left || top) {
    scrollTo({ left: 0, top: 0, behavior: "instant" });
    undo.push(() => scrollTo({ left, top, behavior: "instant" }));
  }
  finishAnimations([document, ...(request.shadows ? [...everyElement()].map(shadowRootOf).filter(Boolean) : [])]);
  for (;;) {
    try {
      const walker = new Walk(request), seen = walker.run();
      frameElements = walker.frames.map(({ element }) => element);
      const title = cleanText(getter(Document, "title")(document));
      return JSON.stringify({ ...seen, title, type, viewport: [innerWidth, innerHeight] });
    } catch (stop) {
      if (!(stop instanceof Interruption)) throw stop;
      if (stop.need !== "layout" || !layOutEverything()) return JSON.stringify({ need: stop.need });
    }
  }
}

// Returns a selector that is not valid, if there is one.
function hide(selectors) {
  const invalid = selectors.find((selector) => !CSS.supports(`selector(:is(${selector}))`));
  if (invalid) return invalid;
  for (const element of everyElement()) {
    if (selectors.some((selector) => matches(element, selector))) force(element, "display", "none");
  }
  return null;
}

function restore() {
  laidOut.clear();
  while (undo.length) undo.pop()();
}

function isAboutToRefresh() {
  const content = selectAll(document, "meta[http-equiv=refresh i]:not(noscript *)")[0]?.content ?? "";
  return /^\s*[0-3](\.\d*)?\s*[;,]\s*\S/.test(content) && location.protocol !== "file:";
}

// Tells timers.js that the page has something to react to.
const stir = () => void dispatchEvent(new Event("raq2sql-stir"));

// Moves the page and each of its panels on by most of a screen. Says whether anything moved.
let scrolled = new Set();
function scrollOn() {
  const page = getter(Document, "scrollingElement")(document) ?? rootElement();
  const panels = [...everyElement()].filter((element) => element !== page &&
    /auto|scroll/.test(getComputedStyle(element).overflowY) && !matches(element, "select, textarea"));
  let moved = false;
  for (const element of [page, ...panels]) {
    const { scrollTop, clientHeight } = metricsOf(element);
    const top = 0.9 * (element === page ? innerHeight : clientHeight);
    Element.prototype.scrollBy.call(element, { top, behavior: "instant" });
    if (metricsOf(element).scrollTop > scrollTop) {
      moved = true;
      scrolled.add(element);
    }
  }
  stir();
  return moved;
}

function scrollBack() {
  for (const element of scrolled) Element.prototype.scrollTo.call(element, { top: 0, behavior: "instant" });
  scrolled = new Set();
  stir();
}

globalThis.raq2sql = {
  walk,
  hide,
  restore,
  scrollOn,
  scrollBack,
  stir,
  frameElement: (index) => frameElements[index],
  addClosedRoot: (root) => void closedRoots.set(root.host, root),
  // The page's side, in timers.js, cancels the event while it has work to come.
  state(hurry) {
    const readyState = getter(Document, "readyState")(document);
    if (hurry ? readyState !== "complete" : readyState === "loading") return "loading";
    for (const frame of selectAll(document, "iframe[loading=lazy]")) frame.loading = "eager";
    const working = !dispatchEvent(new CustomEvent("raq2sql-poll", { cancelable: true, detail: hurry }));
    if (rootElement()) boundsOf(rootElement()); // fonts load only once layout asks for them
    return working || isAboutToRefresh() || getter(Document, "fonts")(document).status === "loading" ? "busy" : "idle";
  },
};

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
  for (const [element, style] of unveiled) {
    for (const property in style) force(element, property, style[property]);
  }
  finishAnimations([document, ...(request.shadows ? [...everyElement()].map(shadowRootOf).filter(Boolean) : [])]);
  fonts.clear(); // one may have loaded since the last walk
  for (;;) {
    try {
      const walker = new Walk(request), seen = walker.run();
      frameElements = walker.frames.map(({ element }) => element);
      const isVeiled = noteVeiled(walker.veiled);
      const title = cleanText(getter(Document, "title")(document));
      const metadata = request.frame ? null : readMetadata();
      return JSON.stringify({ ...seen, metadata, title, type, isVeiled, viewport: [innerWidth, innerHeight] });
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

globalThis.raq2sql = {
  walk,
  hide,
  restore,
  scrollOn,
  scrollBack,
  stir,
  frameElement: (index) => frameElements[index],
  addClosedRoot: (root) => void closedRoots.set(root.host, root),
  state,
  unveilNext,
};

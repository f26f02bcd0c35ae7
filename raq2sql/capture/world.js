// What Python calls in a frame's isolated world.

let frameElements = [];

// Brings out what the page holds back from its first layout. Returns the panels that a script scrolls.
function layOutEverything() {
  const clipping = [], skipped = [];
  for (const waiting = [rootElement()]; waiting.length;) {
    const element = waiting.pop(), style = getComputedStyle(element);
    if (style.display === "none" || element instanceof SVGElement) continue;
    if (style.contentVisibility === "auto") skipped.push([element, style.contain]);
    if (style.overflowY !== "visible" && !CHILDLESS.has(tagOf(element)) && !matches(element, "html, body, select")) clipping.push(element);
    for (const node of childNodesOf(element)) if (node instanceof Element) waiting.push(node);
  }
  // The browser skips the layout of such boxes while they are off screen, and guesses their size.
  for (const [element, contain] of skipped) {
    force(element, { "content-visibility": "visible", contain: contain === "none" ? "content" : contain });
  }
  const overflowing = findOverflowing(clipping), scripted = findScriptedPanels(overflowing);
  for (const element of showWholeTexts(overflowing.filter(({ element }) => !scripted.get(element)?.[1]))) {
    scripted.set(element, { ...scripted.get(element), 1: true });
  }
  return scripted;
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
  for (const [element, style] of unveiled) force(element, style);
  finishAnimations([document, ...(request.shadows ? [...everyElement()].map(shadowRootOf).filter(Boolean) : [])]);
  fonts.clear(); // one may have loaded since the last walk
  try {
    const walker = new Walk(request, layOutEverything()), seen = walker.run();
    frameElements = walker.frames.map(({ element }) => element);
    const isVeiled = noteVeiled(walker.veiled);
    const title = cleanText(getter(Document, "title")(document));
    const metadata = request.frame ? null : readMetadata();
    return JSON.stringify({ ...seen, metadata, title, type, isVeiled, viewport: [innerWidth, innerHeight] });
  } catch (stop) {
    if (!(stop instanceof Interruption)) throw stop;
    return JSON.stringify({ need: stop.need });
  }
}

// Returns a selector that is not valid, if there is one.
function hide(selectors) {
  const invalid = selectors.find((selector) => !CSS.supports(`selector(:is(${selector}))`));
  if (invalid) return invalid;
  for (const element of everyElement()) {
    if (selectors.some((selector) => matches(element, selector))) force(element, { display: "none" });
  }
  return null;
}

globalThis.raq2sql = {
  walk,
  hide,
  restore: () => undoDownTo(0),
  expandNext,
  showPanels,
  scrollOn,
  scrollBack,
  awaitFrames,
  frameElement: (index) => frameElements[index],
  addClosedRoot: (root) => void closedRoots.set(root.host, root),
  state,
  unveilNext,
};

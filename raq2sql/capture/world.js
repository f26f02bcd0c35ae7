// What Python calls in a frame's isolated world.

let frameElements = [];

function walk(request) {
  if (!rootElement()) return JSON.stringify({ need: "document" });
  const type = getter(Document, "contentType")(document);
  if (type.endsWith("xml") && selectAll(document, "parsererror").length) return JSON.stringify({ need: "xml" });
  if (request.mayScroll && startScrolling()) return JSON.stringify({ need: "scrolling" });
  // Fixed and sticky boxes stand where they belong only at the top of the page.
  const [left, top] = [scrollX, scrollY];
  if (left || top) {
    scrollTo({ left: 0, top: 0, behavior: "instant" });
    undo.push(() => scrollTo({ left, top, behavior: "instant" }));
  }
  for (const [element, style] of revealed) force(element, style);
  finishAnimations([document, ...(request.shadows ? [...everyElement()].map(shadowRootOf).filter(Boolean) : [])]);
  fonts.clear(); // one may have loaded since the last walk
  const hideCopies = showAllRows();
  try {
    const walker = new Walk(request, layOutEverything()), seen = walker.run();
    frameElements = walker.frames.map(({ element }) => element);
    const mayRevealText = noteUnrevealed(walker.unrevealed);
    const title = cleanText(getter(Document, "title")(document));
    const metadata = request.frame ? null : readMetadata();
    return JSON.stringify({ ...seen, metadata, title, type, mayRevealText, viewport: [innerWidth, innerHeight],
      ...scrolling, shortList: findShortList() });
  } catch (stop) {
    if (!(stop instanceof Interruption)) throw stop;
    return JSON.stringify({ need: stop.need });
  } finally {
    hideCopies();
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
  answersLater,
  scrollFurther,
  hasVirtualList: () => virtualLists.length > 0,
  forgetScrolling,
  awaitChoice,
  findWayOn,
  takeWayOn,
  awaitFrames,
  frameElement: (index) => frameElements[index],
  addClosedRoot: (root) => void closedRoots.set(root.host, root),
  state,
  revealNext,
};

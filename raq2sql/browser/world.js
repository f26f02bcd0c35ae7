// What Python calls in a frame's isolated world.

const laidOut = new WeakSet();
let frameElements = [];

// The browser skips the layout of such boxes while they are off screen, and guesses their size.
function layOutEverything() {
  const skipped = [...everyElement()].filter((element) => getComputedStyle(element).contentVisibility === "auto");
  for (const element of skipped) {
    laidOut.add(element);
    inlineStyleOf(element)?.setProperty("content-visibility", "visible", "important");
  }
  return skipped.length > 0;
}

const inlineStyleOf = (element) => (element instanceof HTMLElement ? getter(HTMLElement, "style")(element) : element.style);

// Takes animations to their end. Those without one are lifted, and returned.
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
  for (const animation of endless) animation.cancel();
  return endless;
}

function walk(request) {
  if (!rootElement()) return JSON.stringify({ need: "document" });
  if (request.rewind) scrollTo({ left: 0, top: 0, behavior: "instant" });
  const shadows = request.shadows ? [...everyElement()].map(shadowRootOf).filter(Boolean) : [];
  const endless = finishAnimations([document, ...shadows]);
  try {
    for (;;) {
      try {
        const walker = new Walk(request), seen = walker.run();
        frameElements = walker.frames.map(({ element }) => element);
        const title = cleanText(getter(Document, "title")(document));
        const type = getter(Document, "contentType")(document);
        return JSON.stringify({ ...seen, title, type, viewport: [innerWidth, innerHeight] });
      } catch (stop) {
        if (!(stop instanceof Interruption)) throw stop;
        if (stop.need !== "layout" || !layOutEverything()) return JSON.stringify({ need: stop.need });
      }
    }
  } finally {
    if (!request.rewind) for (const animation of endless) animation.play();
  }
}

function hide(selectors) {
  for (const selector of selectors) {
    for (const element of everyElement()) {
      if (matches(element, selector)) inlineStyleOf(element)?.setProperty("display", "none", "important");
    }
  }
}

// Moves the page and each of its panels on by most of a screen. Says how much there is, and whether anything moved.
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
  return moved;
}

function scrollBack() {
  for (const element of scrolled) Element.prototype.scrollTo.call(element, { top: 0, behavior: "instant" });
  scrolled = new Set();
}

globalThis.raq2sql = {
  walk,
  hide,
  scrollOn,
  scrollBack,
  frameElement: (index) => frameElements[index],
  addClosedRoot: (root) => void closedRoots.set(root.host, root),
  // The page's side, in timers.js, cancels the event while it has work to come.
  isBusy(hurry) {
    for (const frame of selectAll(document, "iframe[loading=lazy]")) frame.loading = "eager";
    const working = !dispatchEvent(new CustomEvent("raq2sql-poll", { cancelable: true, detail: hurry }));
    if (rootElement()) boundsOf(rootElement()); // fonts load only once layout asks for them
    return working || getter(Document, "fonts")(document).status === "loading";
  },
};

// Bringing a page to the state in which a reader finds it.

// Tells pending.js that the page has something to react to.
const awaitFrames = () => void dispatchEvent(new Event("raq2sql-await-frames"));

const woken = new WeakSet();
// What loads only near the window has no size until then.
function wakeLazy() {
  for (const element of selectAll(document, "iframe[loading=lazy i], img[loading=lazy i], [autofocus]")) {
    if (woken.has(element) || matches(element, "img[width][height]")) continue;
    woken.add(element);
    const written = attributeOf(element, "loading");
    if (written) {
      element.loading = "eager";
      element.loading = written;
    }
    if (tagOf(element) !== "img") awaitFrames();
  }
}

// A page may wait for an animation to end, as for a spinner to fade. A slide show starts the next for ever.
let animationRounds = 3;
function endShortAnimations() {
  const short = method(Document, "getAnimations")(document).filter(({ playState, playbackRate, effect }) =>
    playState === "running" && playbackRate && effect.getComputedTiming().endTime <= 3000);
  if (!short.length || animationRounds-- <= 0) return;
  for (const animation of short) animation.finish();
  awaitFrames();
}

function isAboutToRefresh() {
  const content = selectAll(document, "meta[http-equiv=refresh i]:not(noscript *)")[0]?.content ?? "";
  return /^\s*[0-3](\.\d*)?\s*[;,]\s*\S/.test(content) && location.protocol !== "file:";
}

// A page whose traffic has stalled is not held up by its load event, which may never come.
function state(isStalled, withPolls) {
  const readyState = getter(Document, "readyState")(document);
  // A page that writes itself anew is "loading" until it calls document.close(), which it need not do.
  if (readyState === "loading" && !performance.getEntriesByType("navigation")[0]?.loadEventStart) return "loading";
  wakeLazy();
  endShortAnimations();
  // pending.js cancels the event while the page has work to come.
  const isWorking = !dispatchEvent(new CustomEvent("raq2sql-is-busy", { cancelable: true, detail: withPolls }));
  if (rootElement()) boundsOf(rootElement()); // fonts load only once layout asks for them
  const isLoading = (readyState === "interactive" && !isStalled) || getter(Document, "fonts")(document).status === "loading" ||
    (!isStalled && [...getter(Document, "images")(document)].some((image) => woken.has(image) && !image.complete));
  return isWorking || isLoading || isAboutToRefresh() ? "busy" : "idle";
}

// Moves the page and each of its panels on by most of a screen. Says whether anything moved.
let scrolled = new Set();
function scrollOn() {
  const page = pageScroller();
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
  awaitFrames();
  return moved;
}

function scrollBack() {
  for (const element of scrolled) Element.prototype.scrollTo.call(element, { top: 0, behavior: "instant" });
  scrolled = new Set();
  awaitFrames();
}

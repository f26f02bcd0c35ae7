// Many pages fade text in as it is scrolled to, and some fade it out again. It is scrolled to once, and kept.

let unrevealed = [], inView = [];
const revealed = new Map(); // the styles that the walk is to put back

// Takes the boxes that a walk found unseen. Says whether scrolling may bring any out.
function noteUnrevealed(elements) {
  const isScripted = selectAll(document, "script").length > 0;
  unrevealed = elements.filter((element) => isScripted && boundsOf(element).bottom > 0.8 * innerHeight &&
    hasText(element));
  return unrevealed.length > 0;
}

// Notes what the last step brought out, and scrolls to the next such boxes. Says whether there were any.
function revealNext() {
  finishAnimations([document]);
  for (const element of inView) {
    const { opacity, visibility, transform } = getComputedStyle(element);
    if (opacity > 0.01 && visibility === "visible") revealed.set(element, { opacity: "1", visibility, transform });
  }
  if (!unrevealed.length) return false;
  scrolled.add(pageScroller());
  scrollBy({ top: boundsOf(unrevealed[0]).top - 0.1 * innerHeight, behavior: "instant" });
  const next = unrevealed.findIndex((element, at) => at && Math.abs(boundsOf(element).top / innerHeight - 0.3) > 0.3);
  inView = unrevealed.splice(0, next < 0 ? unrevealed.length : next);
  awaitFrames();
  return true;
}

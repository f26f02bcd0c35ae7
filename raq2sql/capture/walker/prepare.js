// The changes that are made to a page just before it is walked. Each can be undone.

// Brings out what the page holds back from its first layout. Returns the panels that a script scrolls.
function layOutEverything() {
  const clipping = [], skipped = [];
  for (const waiting = [rootElement()]; waiting.length;) {
    const element = waiting.pop(), style = getComputedStyle(element), { display } = style;
    if (display === "none" || element instanceof SVGElement) continue;
    if (style.contentVisibility === "auto") skipped.push([element, style.contain]);
    const overflow = FLOWING.has(display) ? null : overflowOf(style);
    if (overflow && !CHILDLESS.has(tagOf(element)) && !matches(element, "html, body, select")) {
      clipping.push({ element, style, overflow });
    }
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

// Runs first in the page's own world, in a tab that draws nothing, and tells when the page waits for a drawing.
// timers.js asks for one on behalf of all else that needs it. Unlike an event, a dialog outlives document.open().
try {
  let tell = top.prompt.bind(top, "raq2sql-draw");
  requestAnimationFrame = new Proxy(requestAnimationFrame, {
    __proto__: null,
    apply() {
      tell?.();
      tell = null;
      return 0;
    },
  });
} catch {
  // A frame of another origin has the page read in another tab anyway.
}

// Runs in the page's own world before its scripts, and knows whether they have work to come.
(() => {
  const HORIZON = 3000; // a timer that ends later than this is a slide show or a refresh, not loading
  const LONGEST_CHAIN = 12; // a timer that keeps setting another, and changes nothing, is a poll
  const QUIET = 60;
  const { apply } = Reflect, now = performance.now.bind(performance), run = eval, report = reportError;
  const { clearTimeout: clear, requestAnimationFrame: setFrame } = window;
  const { preventDefault } = Event.prototype;
  const timers = { __proto__: null }, frames = { __proto__: null };
  let current = { due: 0, depth: 0 }, changed = -Infinity, touched = -Infinity, skipped = 0;

  function within(task, callback, values) {
    const outer = current;
    current = task;
    try {
      if (typeof callback === "function") apply(callback, window, values);
      else run(`${callback}`);
    } finally {
      current = outer;
    }
  }

  const wrap = (name, trap, owner = window) => (owner[name] &&= new Proxy(owner[name], { __proto__: null, apply: trap }));
  const schedule = (repeats) => (native, _, [callback, wait, ...values]) => {
    const delay = +wait > 0 ? +wait : 0, step = delay + 1;
    const timer = { due: current.due + (current.depth ? step : delay), depth: current.depth + 1, at: now() + skipped + delay, delay };
    timer.fire = () => {
      const { due, depth } = timer;
      if (repeats) {
        timer.due += step;
        timer.depth++;
        timer.at += delay;
      } else {
        apply(clear, window, [id]);
        delete timers[id];
      }
      within({ due, depth }, callback, values);
    };
    const id = apply(native, window, [timer.fire, delay]);
    timers[id] = timer;
    return id;
  };
  const forget = (pending) => (native, _, values) => {
    delete pending[values[0]];
    return apply(native, window, values);
  };
  wrap("setTimeout", schedule(false));
  wrap("setInterval", schedule(true));
  wrap("clearTimeout", forget(timers));
  wrap("clearInterval", forget(timers));
  wrap("cancelAnimationFrame", forget(frames));
  wrap("requestAnimationFrame", (native, _, [callback]) => {
    const task = { due: current.due + 16, depth: current.depth + 3, delay: 0 };
    const id = apply(setFrame, window, [(time) => {
      delete frames[id];
      within(task, callback, [time]);
    }]);
    frames[id] = task;
    return id;
  });

  // Observers and scroll handlers run with the next frames.
  const requestFrame = requestAnimationFrame;
  let stirred = false;
  function stir() {
    if (stirred) return;
    stirred = true;
    within({ due: 0, depth: 0 }, requestFrame, [() => requestFrame(() => {
      stirred = false;
      changed = now() + skipped;
    })]);
  }
  // These wait for a frame too.
  for (const [owner, name] of [[IntersectionObserver.prototype, "observe"], [ResizeObserver.prototype, "observe"],
    [window, "requestIdleCallback"], [HTMLImageElement.prototype, "decode"], [Document.prototype, "startViewTransition"]]) {
    wrap(name, (native, self, values) => (stir(), apply(native, self, values)), owner);
  }

  const awaited = (task) =>
    task.due <= HORIZON && (task.depth <= LONGEST_CHAIN || now() + skipped - Math.max(changed, touched) < QUIET + task.delay);
  function nextTimer() {
    let next = null;
    for (const id in timers) if (awaited(timers[id]) && (!next || timers[id].at < next.at)) next = timers[id];
    return next;
  }

  // Scripts that are added later hold back no load event.
  let loading = 0, polled = false;
  const observer = new MutationObserver((records) => {
    listen(); // document.open() drops all listeners
    for (const { type, addedNodes } of records) {
      // Moving pictures change attributes for ever, so that only keeps the timers within the horizon awaited.
      if (type === "attributes") touched = now() + skipped;
      else changed = now() + skipped;
      for (const node of addedNodes) {
        if (node.localName !== "script" || node.noModule || !/^file:/.test(node.src)) continue;
        if (!/^(|module|.*script)$/.test(node.type)) continue;
        loading++;
        node.addEventListener("load", () => loading--);
        node.addEventListener("error", () => loading--);
      }
    }
  });
  const observe = observer.observe.bind(observer), on = addEventListener.bind(window);
  const watch = (root = document) =>
    (observe(root, { subtree: true, childList: true, characterData: true, attributes: true }), root);
  on("load", () => watch());
  wrap("attachShadow", (native, self, values) => watch(apply(native, self, values)), Element.prototype);

  function listen() {
    on("raq2sql-stir", stir);
    on("raq2sql-poll", poll);
  }
  listen();

  function poll(event) {
    const isOffline = event.detail, next = nextTimer();
    let busy = loading > 0 || (posted && now() - (firstPosted ||= now()) < HORIZON), ticking = !isOffline;
    posted = false;
    for (const id in frames) {
      ticking = true;
      busy ||= awaited(frames[id]);
    }
    for (const id in timers) ticking ||= timers[id].delay < QUIET;
    if (!polled) {
      polled = true;
      watch();
      if (ticking) changed = now() + skipped;
    }
    // With no network to wait for, the wait for a timer is idle: run it now.
    if (next && isOffline && !busy) again();
    if (busy || next || (ticking && now() + skipped - changed < QUIET)) apply(preventDefault, event, []);
  }

  const channel = new MessageChannel(), again = channel.port2.postMessage.bind(channel.port2, 0);
  channel.port1.onmessage = hurry;
  // Frameworks render in slices, each of which posts a message to start the next.
  let posted = false, firstPosted = 0;
  wrap("postMessage", (native, self, values) => ((posted = true), apply(native, self, values)), MessagePort.prototype);

  function hurry() {
    const next = nextTimer();
    if (!next || loading) return;
    if (next.at > now() + skipped) skipped = next.at - now();
    try {
      next.fire();
    } catch (error) {
      apply(report, window, [error]);
    }
    again();
  }
})();

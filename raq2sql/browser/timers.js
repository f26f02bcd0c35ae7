// Runs in the page's own world before its scripts, and knows whether they have work to come.
(() => {
  const HORIZON = 3000; // a timer that ends later than this is a slide show or a refresh, not loading
  const LONGEST_CHAIN = 12; // a timer that keeps setting another is a poll
  const QUIET = 60;
  const { apply } = Reflect, now = performance.now.bind(performance), run = eval, report = reportError;
  const { setTimeout: setOnce, clearTimeout: clear, requestAnimationFrame: setFrame } = window;
  const { preventDefault } = Event.prototype;
  const timers = { __proto__: null }, frames = { __proto__: null };
  let current = { due: 0, depth: 0 }, changed = -Infinity, skipped = 0;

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

  const wrap = (name, trap) => (window[name] = new Proxy(window[name], { __proto__: null, apply: trap }));
  const schedule = (repeats) => (native, _, [callback, wait, ...values]) => {
    const delay = +wait > 0 ? +wait : 0;
    const timer = { due: current.due + delay, depth: current.depth + 1, at: now() + skipped + delay, delay };
    timer.fire = () => {
      const { due, depth } = timer;
      if (repeats) {
        timer.due += delay;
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
    const task = { due: current.due, depth: current.depth + 3 };
    const id = apply(setFrame, window, [(time) => {
      delete frames[id];
      within(task, callback, [time]);
    }]);
    frames[id] = task;
    return id;
  });

  const awaited = (task) => task.due <= HORIZON && task.depth <= LONGEST_CHAIN;
  function nextTimer() {
    let next = null;
    for (const id in timers) if (awaited(timers[id]) && (!next || timers[id].at < next.at)) next = timers[id];
    return next;
  }

  let watching = false;
  const observer = new MutationObserver(() => (changed = now()));
  const watch = observer.observe.bind(observer, document, { subtree: true, childList: true, characterData: true });

  addEventListener("raq2sql-poll", (event) => {
    let busy = false, ticking = false;
    const next = nextTimer();
    for (const id in frames) {
      ticking = true;
      busy ||= awaited(frames[id]);
    }
    for (const id in timers) ticking ||= timers[id].delay < QUIET;
    if (!watching) {
      watching = true;
      watch();
      if (ticking || !event.detail) changed = now();
    }
    // With no network to wait for, the wait for a timer is idle: run it now.
    if (next && event.detail && !busy) {
      if (next.at > now() + skipped) skipped = next.at - now();
      apply(setOnce, window, [hurry, 0]);
    }
    if (busy || next || ((ticking || !event.detail) && now() - changed < QUIET)) apply(preventDefault, event, []);
  });

  const channel = new MessageChannel(), again = channel.port2.postMessage.bind(channel.port2, 0);
  channel.port1.onmessage = hurry;
  function hurry() {
    const next = nextTimer();
    if (!next) return;
    if (next.at > now() + skipped) skipped = next.at - now();
    try {
      next.fire();
    } catch (error) {
      apply(report, window, [error]);
    }
    again();
  }
})();

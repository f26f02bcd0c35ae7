// Runs in the page's own world before its scripts, and knows whether they have work to come.
// It only watches: every timer runs when the browser runs it.
(() => {
  const HORIZON = 3000; // work that ends later than this is a slide show or a refresh, not loading
  const QUIET = 60; // time for what can't be watched, such as the parsing of a response
  const POLL_STEPS = 12; // a longer chain of tasks is a poll, and so is an interval that repeats
  const { apply, construct } = Reflect, now = performance.now.bind(performance), run = eval;
  const { queueMicrotask: soon, dispatchEvent: dispatch, CustomEvent, URL } = window;
  const { preventDefault } = Event.prototype, { addEventListener: on } = EventTarget.prototype, { then } = Promise.prototype;
  const wrap = (owner, name, traps) => owner?.[name] && (owner[name] = new Proxy(owner[name], { __proto__: null, ...traps }));

  // A task that another one starts continues its chain, so an endless poll is awaited only up to the horizon.
  const tasks = { __proto__: null };
  let running = null, lastActivity = -Infinity, lastId = 0;
  const follow = (parent, delay, steps = 1) => ({
    start: parent?.start ?? now(),
    due: (parent?.due ?? 0) + (delay > 4 ? delay : 4),
    steps: (parent?.steps ?? 0) + steps,
  });
  const isPoll = ({ steps }) => steps > POLL_STEPS;
  // On a busy machine a chain of short timers takes longer than their sum.
  const isAwaited = ({ start, due }) => due <= HORIZON && now() - start < HORIZON + 1000;
  const noteActivity = () => void (lastActivity = now());

  function enter(task) {
    running = task;
    if (isAwaited(task) && !isPoll(task)) noteActivity();
    // In `for (;;) await sleep(50)` the next timer is set a few microtasks after this one's callback.
    let microtasks = 12;
    soon(function leave() {
      if (microtasks--) soon(leave);
      else if (running === task) running = null;
    });
  }

  function watchCallbacks(name, kind, delayOf, repeats = false) {
    wrap(window, name, {
      apply(native, _, values) {
        const callback = values[0], delay = delayOf(values[1]);
        let task = follow(running, delay);
        values[0] = (...given) => {
          enter(task);
          if (repeats) tasks[kind + id] = task = follow(task, delay, POLL_STEPS);
          else delete tasks[kind + id];
          if (typeof callback === "function") apply(callback, window, given);
          else run(`${callback}`);
        };
        const id = apply(native, window, values);
        tasks[kind + id] = task;
        return id;
      },
    });
  }
  watchCallbacks("setTimeout", "timer", Number);
  watchCallbacks("setInterval", "timer", Number, true);
  watchCallbacks("requestAnimationFrame", "frame", () => 17);
  watchCallbacks("requestIdleCallback", "idle", () => 17);
  for (const [name, kind] of [["clearTimeout", "timer"], ["clearInterval", "timer"],
    ["cancelAnimationFrame", "frame"], ["cancelIdleCallback", "idle"]]) {
    wrap(window, name, { apply: (native, _, values) => (delete tasks[kind + values[0]], apply(native, window, values)) });
  }

  // Calls that answer later, through a promise or an event.
  function begin(delay) {
    const id = ++lastId, task = tasks[id] = follow(running, delay);
    return () => id in tasks && (delete tasks[id], enter(task));
  }
  const afterCall = (owner, name, react) => wrap(owner, name, {
    apply(native, self, values) {
      const result = apply(native, self, values);
      react(result, self, values);
      return result;
    },
  });
  function awaitPromise(promise, delay) {
    const end = begin(delay);
    apply(then, promise, [end, end]);
  }
  function awaitAnswer(target) {
    const end = begin(0);
    for (const type of ["message", "success", "error", "close"]) apply(on, target, [type, end, { once: true }]);
  }
  afterCall(window.Scheduler?.prototype, "postTask", (promise, _, values) => awaitPromise(promise, +values[1]?.delay));
  for (const [owner, name] of [[window.Scheduler?.prototype, "yield"], [HTMLImageElement.prototype, "decode"],
    [window.WebAssembly, "instantiate"], [window.WebAssembly, "instantiateStreaming"]]) {
    afterCall(owner, name, (promise) => awaitPromise(promise, 0));
  }
  afterCall(IDBFactory.prototype, "open", awaitAnswer);
  for (const [owner, name] of [[Worker.prototype, "postMessage"], [WebSocket.prototype, "send"]]) {
    afterCall(owner, name, (_, self) => awaitAnswer(self));
  }
  for (const name of ["Worker", "SharedWorker", "WebSocket", "EventSource"]) {
    wrap(window, name, {
      construct(native, values, target) {
        if (name.endsWith("Worker")) reportLocal(values[0]);
        const made = construct(native, values, target);
        awaitAnswer(name === "SharedWorker" ? made.port : made);
        apply(on, made, ["message", noteActivity]);
        return made;
      },
    });
  }

  // The browser refuses these calls for a local file without making a request, so saved.js is told.
  function reportLocal(address) {
    const url = location.protocol === "file:" && URL.parse?.(address?.url ?? address, document.baseURI);
    if (url?.protocol === "file:") dispatch(new CustomEvent("raq2sql-lost", { detail: url.href }));
  }
  afterCall(window, "fetch", (_, __, values) => reportLocal(values[0]));

  // Observers and scroll handlers run with the next frames.
  const requestFrame = requestAnimationFrame;
  let awaitsFrames = false;
  function awaitFrames() {
    if (awaitsFrames) return;
    awaitsFrames = true;
    requestFrame(() => requestFrame(() => (awaitsFrames = false)));
  }
  for (const [owner, name] of [[IntersectionObserver.prototype, "observe"], [ResizeObserver.prototype, "observe"],
    [Document.prototype, "startViewTransition"]]) {
    afterCall(owner, name, awaitFrames);
  }

  // walker/scrolling.js asks whether a script listens to scrolling, and is told which elements are watched.
  let listensToScrolling = false;
  const watched = new Set(), { dispatchEvent: dispatchAt } = EventTarget.prototype, { Event: PlainEvent } = window;
  afterCall(EventTarget.prototype, "addEventListener", (_, __, values) => (listensToScrolling ||= /^scroll/.test(values[0])));
  afterCall(IntersectionObserver.prototype, "observe", (_, __, values) => watched.add(values[0]));
  function tellWatchers(event) {
    for (const element of watched) apply(dispatchAt, element, [new PlainEvent("raq2sql-watched", { composed: true })]);
    listensToScrolling ||= window.onscroll || document.onscroll ||
      (document.querySelector("script, [onscroll]") && [...document.querySelectorAll("*")].some((each) => each.onscroll));
    if (listensToScrolling) apply(preventDefault, event, []);
  }

  // Frameworks render in slices, each of which posts a message to start the next.
  let firstPosted = 0;
  afterCall(MessagePort.prototype, "postMessage", () => now() - (firstPosted ||= now()) < HORIZON && noteActivity());
  new PerformanceObserver((list) => {
    if (list.getEntries().some(({ initiatorType }) => /^(fetch|xmlhttprequest|script)$/.test(initiatorType))) noteActivity();
  }).observe({ type: "resource" });

  const changes = new MutationObserver(() => (listen(), noteActivity())), observe = changes.observe.bind(changes);
  const watchText = (root) => observe(root, { subtree: true, childList: true, characterData: true });
  afterCall(Element.prototype, "attachShadow", watchText);
  afterCall(Document.prototype, "open", () => listen()); // it drops all listeners
  let isWatching = false;
  function startWatching() {
    if (isWatching) return;
    isWatching = true;
    watchText(document);
    if (document.querySelector("script:not([type*=json])")) noteActivity();
  }

  // settling.js asks through this event, which is cancelled while there is work to come.
  function answer(event) {
    startWatching();
    let isBusy = now() - lastActivity < QUIET;
    for (const id in tasks) isBusy ||= isAwaited(tasks[id]) && (event.detail || !isPoll(tasks[id]));
    if (isBusy) apply(preventDefault, event, []);
  }
  function listen() {
    apply(on, window, ["raq2sql-await-frames", awaitFrames]);
    apply(on, window, ["raq2sql-is-busy", answer]);
    apply(on, window, ["raq2sql-who-watches", tellWatchers]);
    apply(on, window, ["raq2sql-has-tasks", (event) => {
      for (const id in tasks) if (isAwaited(tasks[id]) && !isPoll(tasks[id])) apply(preventDefault, event, []);
    }]);
  }
  listen();
  apply(on, window, ["load", startWatching]);
})();

// Runs before the scripts of a saved page, in the isolated world.

// All files share one origin's storage, and this tab may have shown others.
let inherited = false;
if (window === top && location.protocol === "file:") {
  try {
    name = "";
    sessionStorage.clear();
    localStorage.clear();
    // These can't be emptied before the page starts, so a page that finds any is read again in a new tab.
    inherited = Promise.all([indexedDB.databases(), caches.keys()])
      .then((found) => found.flat().length > 0, () => false);
  } catch {
    // An archive has no storage.
  }
}

// Far cheaper than hearing of every request that fails, when nearly all do.
const failedSheets = new Set();
addEventListener("error", ({ target }) => {
  if (target instanceof HTMLStyleElement) failedSheets.add(`@import ${failedSheets.size}`);
  else if (target instanceof HTMLLinkElement && target.rel.toLowerCase().trim() === "stylesheet") {
    if (matchMedia(target.media).matches) failedSheets.add(target.href);
  }
}, true);

// A page that starts to leave stops parsing, even if it then gets nowhere.
let triedToLeave = false, mayLeave = false;
if (window === top) {
  navigation.addEventListener("navigate", (event) => {
    if (mayLeave || event.destination.sameDocument) return;
    triedToLeave = true;
    event.preventDefault();
  });
}

// Unlike the load event, this also comes when a page stops its own loading.
const complete = new Promise((resolve) => addEventListener("readystatechange",
  () => Reflect.get(Document.prototype, "readyState", document) === "complete" && resolve(), true));

async function arrival() {
  // document.open() drops all listeners, so look now and then too.
  while (Reflect.get(Document.prototype, "readyState", document) !== "complete") {
    await Promise.race([complete.then(() => sleep(0)), sleep(100)]);
  }
}
const sleep = (delay) => new Promise((resolve) => setTimeout(resolve, delay));

async function account(release) {
  mayLeave = release;
  return [await inherited, triedToLeave, [...failedSheets]];
}

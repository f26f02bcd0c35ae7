// Runs before the scripts of a saved page, in the isolated world.

let foundStorage = false, triedToLeave = false, mayLeave = false;
const refusedFiles = new Set();

if (window === top && location.protocol === "file:") {
  // All files share one origin's storage, and this tab may have shown others.
  try {
    name = "";
    sessionStorage.clear();
    localStorage.clear();
    // These can't be emptied before the page starts, so a page that finds any is read again in a new tab.
    foundStorage = Promise.all([indexedDB.databases(), caches.keys()])
      .then((found) => found.flat().length > 0, () => false);
  } catch {
    // An archive has no storage.
  }

  // A page that starts to leave stops parsing, even if it then gets nowhere.
  navigation.addEventListener("navigate", (event) => {
    if (mayLeave || event.destination.sameDocument) return;
    triedToLeave = true;
    event.preventDefault();
  });

  addEventListener("raq2sql-lost", ({ detail }) => typeof detail === "string" && refusedFiles.add(detail));
}

async function reportOnSavedPage(release) {
  mayLeave = release;
  return [await foundStorage, triedToLeave, [...refusedFiles]];
}

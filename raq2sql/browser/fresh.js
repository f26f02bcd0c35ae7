// Runs before a saved page's scripts in a tab that has shown other pages. All files share one origin's storage.
if (window === top && location.protocol === "file:") {
  try {
    name = "";
    sessionStorage.clear();
    localStorage.clear();
    // These can't be emptied before the page starts, so a page that finds any is read again in a new tab.
    globalThis.inherited = Promise.all([indexedDB.databases(), caches.keys()])
      .then((found) => found.flat().length > 0, () => false);
  } catch {
    // An archive has no storage.
  }
}

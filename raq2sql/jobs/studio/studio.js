// The studio's state, and how a change of the query or of the page reaches its parts.

const PAGES_KEPT = 4;
const PATIENCE = 1000;

function start() {
  const studio = new Studio(readBlock("opening"));
  studio.tabs.select(studio.draft.query.trim() ? "Rows" : "On this page");
  studio.turnTo(studio.opening.snapshots[0]);
}

class Studio {
  earlier = []; // drafts to undo to
  isTyping = false;
  waiting = Promise.resolve();
  busyCount = 0;
  pages = new Map();
  loaded = { page: null, boxes: [], values: [] };
  askFor = Object.fromEntries(["rows", "pages", "sql"].map((name) => [name, latestOnly(name)]));

  constructor(opening) {
    Object.assign(this, { opening, draft: { query: opening.query }, saved: opening.query });
    this.view = new PageView("The page. Move with the arrow keys, and press Enter to add a value");
    this.picker = new Picker(this);
    this.rows = new RowsPanel(this);
    this.editor = new Editor(
      (query) => this.type(query),
      () => this.refresh(),
    );
    this.said = html("div", { id: "said", role: "status" });
    const panel = () => html("div", { class: "panel scrolls" });
    this.panels = { "On this page": panel(), Rows: this.rows.element, Pages: panel(), "Command and SQL": panel() };
    this.tabs = new Tabs(this.panels, () => this.showCommand());
    this.chooser = html(
      "select",
      { "aria-label": "Page", onchange: () => this.turnTo(opening.snapshots[this.chooser.selectedIndex]) },
      opening.snapshots.map((snapshot) => html("option", {}, this.nameOf(snapshot))),
    );
    const [first, second] = opening.snapshots;
    fill(
      this.view.caption,
      second ? this.chooser : html("bdi", { title: first.page }, first.page.includes("://") ? first.page : first.name),
    );
    this.buttons = {
      undo: button("Undo", () => this.undo()),
      clear: button("Clear", () => this.change(async () => ({ draft: { query: "" } }))),
      csv: button("CSV", () => this.whileBusy(() => downloadRows(this, "csv")), { "aria-label": "Download CSV" }),
      json: button("JSON", () => this.whileBusy(() => downloadRows(this, "json")), { "aria-label": "Download JSON" }),
      save: button("Save", () => this.whileBusy(() => saveQuery(this)), { class: "primary" }),
    };
    const { undo, clear, csv, json, save } = this.buttons;
    this.fileName = html("bdi", { class: "file", title: opening.file }, opening.file.replace(/^.*[\\/]/, ""));
    const bar = html(
      "header",
      {},
      this.fileName,
      html("div", { class: "joined" }, undo, clear),
      html("div", { class: "joined" }, csv, json),
      save,
    );
    document.body.append(this.view.element, html("aside", {}, bar, this.editor.element, this.said, this.tabs.elements));
    this.editor.set(opening.query);
    this.showState();
    addEventListener("beforeunload", (event) => this.isUnsaved() && event.preventDefault());
    addEventListener("keydown", (event) => this.press(event));
  }

  press(event) {
    const isInText = event.target.matches("input, textarea");
    const pressed =
      (event.ctrlKey || event.metaKey) && { s: this.buttons.save, z: !isInText && this.buttons.undo }[event.key];
    if (!pressed) return;
    event.preventDefault();
    pressed.click();
  }

  nameOf(snapshot) {
    this.byPage ??= Map.groupBy(this.opening.snapshots, (each) => each.page);
    return this.byPage.get(snapshot.page).length > 1 ? `${snapshot.name} · ${snapshot.time}` : snapshot.name;
  }

  isUnsaved = () => this.draft.query.trim() !== this.saved.trim() && this.draft.query.trim() !== "";

  showState() {
    const { undo, ...others } = this.buttons;
    undo.disabled = !this.earlier.length;
    for (const each of Object.values(others)) each.disabled = !this.draft.query.trim();
    this.fileName.classList.toggle("unsaved", this.isUnsaved());
  }

  // With no text, it says how to begin.
  say(text, buttons = [], kind = "", notes = []) {
    const hadFocus = this.said.contains(document.activeElement);
    this.picker.correcting = null;
    this.said.className = text ? kind : "advice";
    text ??= this.draft.query.trim()
      ? "Click another value to add it, or edit the query."
      : "Click a value on the page, or take something from below.";
    fill(
      this.said,
      html("span", {}, text),
      buttons,
      notes.map((note) => html("small", {}, note)),
    );
    if (hadFocus) (this.said.querySelector("button") ?? this.view.scroller).focus();
  }

  fail({ message, hint }) {
    this.say(
      message.replace(/^./, (first) => first.toUpperCase()),
      [],
      "failure",
      hint ? [hint] : [],
    );
  }

  async whileBusy(work) {
    document.body.setAttribute("aria-busy", ++this.busyCount > 0);
    try {
      await work();
    } catch (failure) {
      if (failure instanceof Error) reportError(failure);
      if (!failure.isSuperseded) this.fail(failure);
    }
    document.body.setAttribute("aria-busy", --this.busyCount > 0);
  }

  // Changes wait for each other, so that each quick click builds on the last.
  // `make` gives the new `draft`, and may give what is `said` of it and what to do `next`.
  change(make) {
    const before = this.waiting;
    this.waiting = this.whileBusy(async () => {
      await before;
      const slow = setTimeout(() => this.say("Working on it…"), PATIENCE);
      const typed = this.draft,
        { draft, said = [], next } = await make().finally(() => clearTimeout(slow));
      if (this.draft !== typed) return this.say(); // What was typed meanwhile wins.
      this.earlier.push(this.draft);
      this.adopt(draft);
      this.say(said[0], said[1], "", draft.notices);
      this.tabs.select(draft.query.trim() ? "Rows" : "On this page");
      await this.refresh();
      next?.();
    });
    return this.waiting;
  }

  adopt(draft) {
    Object.assign(this, { draft, isTyping: false });
    this.editor.set(draft.query);
    this.showState();
  }

  // Clicks no longer describe a query that was edited by hand, but a wrong value stays wrong.
  type(query) {
    if (!this.isTyping) this.earlier.push(this.draft);
    Object.assign(this, { draft: { query, wrongs: this.draft.wrongs }, isTyping: true });
    this.askFor.rows.forget();
    this.rows.actions.inert = true;
    if (this.said.querySelector("button")) this.say();
    this.showState();
    if (this.tabs.selected === "On this page") this.tabs.select("Rows");
  }

  undo() {
    this.adopt(this.earlier.pop());
    this.say();
    this.refresh();
  }

  takeOffer({ kind, number }) {
    this.change(async () => ({ draft: { query: await ask("offer", { snapshot: this.snapshot.id, kind, number }) } }));
  }

  async load(id) {
    const loaded =
      this.pages.get(id) ??
      (await ask("page", { snapshot: id }).then((data) => {
        const boxes = readBoxes(data.boxes);
        return { page: readPage(data), boxes, values: valuesAmong(boxes), offers: data.offers };
      }));
    this.pages.delete(id);
    this.pages.set(id, loaded);
    if (this.pages.size > PAGES_KEPT) this.pages.delete(this.pages.keys().next().value);
    return loaded;
  }

  turnTo(snapshot) {
    this.snapshot = snapshot;
    this.chooser.selectedIndex = this.opening.snapshots.indexOf(snapshot);
    this.picker.pointer.dismiss();
    this.say(); // Its buttons belong to a click on the page that is left.
    this.view.show(null, [], "Loading the page…");
    this.rows.element.classList.add("stale");
    this.rows.actions.inert = true;
    this.rows.sheet = null;
    return this.whileBusy(async () => {
      const [loaded] = await Promise.all([this.load(snapshot.id), this.refresh()]);
      if (snapshot !== this.snapshot) return;
      this.loaded = loaded;
      this.showMarks();
      fill(this.panels["On this page"], offersPanel(this, loaded));
    });
  }

  // The page moves only if none of the marks is in view.
  showMarks() {
    const { marks = [], rows = [] } = this.rows.sheet ?? {};
    this.view.show(this.loaded.page, marks);
    const frame = this.view.inView();
    if (!marks.some((mark) => overlap(mark, frame))) this.view.reveal(rows[0]?.marks ?? marks);
  }

  refresh() {
    for (const each of Object.values(this.askFor)) each.forget();
    return this.whileBusy(async () => {
      const { query } = this.draft,
        question = { query, snapshot: this.snapshot.id };
      const result =
        query.trim() &&
        (await this.askFor.rows(question).catch((failure) => {
          this.editor.paint(undefined, failure.span);
          this.rows.element.classList.add("stale");
          throw failure;
        }));
      if (result === null) return;
      this.editor.paint(result ? result.variables : []);
      this.rows.show(result || null);
      this.tabs.count("Rows", result ? this.rows.sheet.row_count.toLocaleString("en") : "");
      if (this.view.page) this.showMarks();
      if (this.isTyping) this.say();
      this.showCommand();
      // The other pages follow, without holding up the next click.
      if (result) this.whileBusy(() => this.tryPages(question));
      else this.showPages();
    });
  }

  async tryPages(question) {
    if (this.opening.snapshots.length === 1 && !this.rows.sheet.reasons.length) {
      return this.showPages({ [question.snapshot]: { rows: this.rows.sheet.row_count, lacks: [] } });
    }
    const tried = await this.askFor.pages(question);
    if (!tried) return;
    this.showPages(tried.outcomes);
    if (tried.good) this.rows.offerMend(tried.good, tried.outcomes[question.snapshot].lacks);
  }

  showPages(outcomes = {}) {
    const { snapshots } = this.opening,
      lacking = snapshots.filter(({ id }) => outcomes[id]?.lacks.length).length;
    this.tabs.count(
      "Pages",
      lacking ? `${lacking} of ${snapshots.length} lack${lacking > 1 ? "" : "s"} a value` : snapshots.length,
      lacking > 0,
    );
    fill(this.panels.Pages, pagesPanel(this, outcomes));
  }

  showCommand() {
    if (this.tabs.selected !== "Command and SQL") return;
    this.whileBusy(async () => {
      const sql = this.draft.query.trim() && (await this.askFor.sql({ query: this.draft.query }));
      if (sql !== null) fill(this.panels["Command and SQL"], commandPanel(this, sql || null));
    });
  }
}

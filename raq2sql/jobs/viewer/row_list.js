// A table whose rows and cells are pointed at, held with a click, and walked with the arrow keys.
// A row is {cells} or else {across}, a note as wide as the table. Its owner may add whatever it needs.

class RowList {
  rows = [];
  current = null; // {row, column}
  isHeld = false;
  lit = [];

  // `onPoint` gets the row and the column, or nothing when the row is let go.
  constructor(label, onPoint) {
    this.onPoint = onPoint;
    this.table = html("table", { role: "grid", "aria-label": label });
    this.scroller = html("div", { class: "rows", tabindex: -1, onscroll: () => this.countBelow() }, this.table);
    this.more = button("", () => this.scroller.scrollBy(0, 0.8 * this.scroller.clientHeight), {
      class: "below",
      tabindex: -1,
      hidden: true,
    });
    this.element = html("div", { class: "row-list" }, this.scroller, this.more);
    onPointerMoved(this.table, (event) => {
      const at = this.placeOf(event.target);
      if (at && (!this.isHeld || at.row === this.current.row)) this.point(at);
    });
    this.table.addEventListener("click", (event) => this.hold(this.placeOf(event.target)));
    this.table.addEventListener(
      "focusin",
      (event) => event.target.matches(":focus-visible") && this.point(this.placeOf(event.target)),
    );
    this.table.addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => this.countBelow()).observe(this.scroller);
  }

  show(headings, rows) {
    Object.assign(this, { rows, current: null, isHeld: false, lit: [] });
    for (const row of rows) {
      const cells = row.cells ?? [html("td", { colspan: headings.length }, row.across)];
      for (const cell of cells) cell.tabIndex = -1;
      row.element = html("tr", { class: row.kind }, cells);
    }
    const head = headings.length > 0 && html("thead", {}, html("tr", {}, headings));
    fill(
      this.table,
      head,
      html(
        "tbody",
        {},
        rows.map((row) => row.element),
      ),
    );
    this.tabStop = rows[0]?.element.cells[0];
    if (this.tabStop) this.tabStop.tabIndex = 0;
    this.countBelow();
  }

  placeOf(node) {
    const cell = node.closest("tbody td");
    return cell && { row: this.rows[cell.parentNode.sectionRowIndex], column: cell.cellIndex };
  }

  cellAt = ({ row, column }) => row.element.cells[Math.min(column, row.element.cells.length - 1)];

  point(at) {
    if (!at || (at.row === this.current?.row && at.column === this.current.column && this.lit[0] === at.row)) return;
    this.release();
    this.current = at;
    this.light([at.row]);
    this.tabStop.tabIndex = -1;
    this.tabStop = this.cellAt(at);
    this.tabStop.tabIndex = 0;
    this.tabStop.classList.add("aimed");
    at.row.element.setAttribute("aria-selected", this.isHeld);
    this.onPoint(at.row, at.column);
  }

  release() {
    this.current?.row.element.removeAttribute("aria-selected");
    this.tabStop?.classList.remove("aimed");
    this.current = null;
  }

  // A second click on the cell that holds a row lets it go.
  hold(at) {
    if (!at) return;
    this.isHeld = !(this.isHeld && this.heldCell === this.cellAt(at));
    this.heldCell = this.cellAt(at);
    this.release();
    this.point(at);
  }

  letGo() {
    this.isHeld = false;
    this.release();
    this.light([]);
    this.onPoint();
  }

  light(rows) {
    for (const row of this.lit) row.element.classList.remove("lit");
    this.lit = rows;
    for (const row of rows) row.element.classList.add("lit");
  }

  press(event) {
    if (!event.target.matches("tbody td") || event.altKey || event.ctrlKey || event.metaKey) return;
    const at = this.placeOf(event.target),
      index = at.row.element.sectionRowIndex;
    const down = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, Home: -Infinity, End: Infinity }[event.key];
    const across = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (event.key === "Escape") this.letGo();
    else if (event.key === "Enter" || event.key === " ") this.hold(at);
    else if (down || across) {
      const row = this.rows[Math.max(0, Math.min(this.rows.length - 1, index + (down ?? 0)))];
      const cell = this.cellAt({ row, column: Math.max(0, at.column + (across ?? 0)) });
      this.heldCell = cell;
      this.point(this.placeOf(cell));
      cell.focus({ preventScroll: true });
      cell.scrollIntoView({ block: "nearest", inline: "nearest" });
    } else return;
    event.preventDefault();
  }

  countBelow() {
    const edge = this.scroller.getBoundingClientRect().bottom + 4;
    let [low, high] = [0, this.rows.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.rows[middle].element.getBoundingClientRect().bottom > edge) high = middle;
      else low = middle + 1;
    }
    const below = this.rows.slice(low),
      count = below.filter((row) => row.cells).length;
    this.more.hidden = !below.length;
    this.more.textContent = `↓ ${count ? counted(count, "more row") : "more"}`;
  }
}

const valueCell = (text, type = "") =>
  html(
    "td",
    { class: text === null ? `${type} null` : type },
    html("div", { class: text?.length > 20 && "long" }, text ?? "null"),
  );

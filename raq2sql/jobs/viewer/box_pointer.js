// Points at a page's boxes with the pointer, the arrow keys or a search, and shows a tip beside the box.

function readBoxes(boxes) {
  return boxes.map(([kind, number, text, x1, y1, x2, y2, surface, tag, font_size, color, others = {}]) => ({
    kind,
    number,
    text,
    x1,
    y1,
    x2,
    y2,
    surface,
    tag,
    font_size,
    color,
    others,
    key: (kind === "Part" ? "Text" : kind) + number,
  }));
}

class BoxPointer {
  box = null;
  isPinned = false;

  // Of the owner: `stops()` are the boxes that the keys visit, in reading order, and `boxes()` those that the
  // pointer finds. `choose(boxes)` takes one of those under it, smallest first. `describe(box)` fills the tip,
  // and `activate(box)` answers a click or Enter.
  constructor(view, owner) {
    Object.assign(this, { view, owner });
    this.tip = document.body.appendChild(html("div", { id: "tip", role: "status", hidden: true }));
    this.search = html("input", { type: "search", placeholder: "Find on the page", "aria-label": "Find on the page" });
    this.search.addEventListener("input", () => this.find(0));
    this.search.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.find(event.shiftKey ? -1 : 1);
      // Tab goes from a match to the page, where Enter takes it.
      if (event.key !== "Tab" || event.shiftKey || !this.box || !this.search.value) return;
      event.preventDefault();
      view.scroller.focus();
    });
    view.tools.append(this.search);
    onPointerMoved(view.scroller, (event) => this.isPinned || this.point(this.boxUnder(event), event));
    view.scroller.addEventListener("pointerleave", () => this.isPinned || this.point(null));
    view.scroller.addEventListener("wheel", () => this.isPinned || this.point(null), { passive: true });
    view.scroller.addEventListener("blur", () => this.isPinned || this.point(null));
    view.scroller.addEventListener("keydown", (event) => this.press(event));
    view.canvas.addEventListener("click", (event) => {
      const box = this.boxUnder(event);
      this.point(box, event);
      owner.activate(box);
    });
    addEventListener("keydown", (event) => event.key === "Escape" && this.dismiss());
  }

  // What shows there comes before what is hidden there, and an overlay before the page.
  boxUnder({ clientX, clientY }) {
    const { view } = this;
    if (!view.page) return null;
    const at = view.pointAt(clientX, clientY);
    const under = this.owner
      .boxes()
      .filter((box) => holds(box, at))
      .reverse()
      .sort((a, b) => areaOf(a) - areaOf(b));
    const lines = view.nearby.lines.filter((line) => holds(line, at));
    const top = least(lines, (line) => (view.uncovers ? -line.sight : line.sight));
    if (top) return this.owner.choose(under.filter((box) => box.surface === top.surface)) ?? null;
    return this.owner.choose(under.filter((box) => !view.isHidden(box))) ?? null;
  }

  point(box, event) {
    if (box !== this.box) {
      this.box = box;
      this.view.outline(box);
      if (box) fill(this.tip, this.owner.describe(box));
    }
    this.tip.hidden = !box;
    if (!box) return;
    const { x, y } = event ? { x: event.clientX, y: event.clientY } : this.view.onScreen({ x: box.x1, y: box.y2 });
    const beside = (start, size, room) =>
      Math.max(4, start + 14 + size < room ? start + 14 : Math.min(start, room) - 20 - size);
    this.tip.style.left = `${beside(x, this.tip.offsetWidth, this.view.element.getBoundingClientRect().right)}px`;
    this.tip.style.top = `${beside(y, this.tip.offsetHeight, innerHeight)}px`;
  }

  pin(isPinned) {
    this.isPinned = isPinned;
    this.tip.classList.toggle("pinned", isPinned);
  }

  dismiss() {
    this.pin(false);
    this.point(null);
  }

  goTo(box) {
    if (!box) return;
    this.view.reveal([box]);
    this.point(box);
  }

  find(step) {
    const sought = this.search.value.trim().toLowerCase();
    const found =
      sought && this.view.page ? this.owner.stops().filter((box) => box.text.toLowerCase().includes(sought)) : [];
    this.search.setAttribute("aria-invalid", Boolean(sought) && !found.length);
    this.match = found.at(step ? (found.indexOf(this.match) + step) % found.length : 0);
    if (this.match) this.goTo(this.match);
    else this.dismiss();
  }

  press(event) {
    if (!this.view.page || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" && this.box) this.owner.activate(this.box);
    else if (event.key.startsWith("Arrow")) this.goTo(this.neighbour(event.key));
    else return;
    event.preventDefault();
  }

  // Left and right follow the reading order. Up and down keep to a column where they can.
  neighbour(key) {
    const stops = this.owner.stops(),
      frame = this.view.inView(),
      from = this.box;
    if (!from || !overlap(from, frame)) return least(stops, (box) => (box.y1 < frame.y1 ? 1e9 - box.y1 : box.y1));
    const across = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (across)
      return stops[
        stops.indexOf(least(stops, (box) => Math.hypot(box.x1 - from.x1, box.y1 - from.y1) + (box !== from))) + across
      ];
    const gapTo = (box) => (key === "ArrowDown" ? centreOf(box).y - from.y2 : from.y1 - centreOf(box).y);
    const aside = (box) => Math.max(0, box.x1 - from.x2, from.x1 - box.x2) + Math.abs(box.x1 - from.x1) / 100;
    return least(
      stops.filter((box) => gapTo(box) > 0),
      (box) => gapTo(box) + aside(box) / 2,
    );
  }
}

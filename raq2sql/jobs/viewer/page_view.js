// A page in a panel that scrolls and zooms, with marks on it. Only the part near the window is drawn.
// A mark is a rectangle with a `surface`, a `colour` (a class of viewer.css) and a `label`.

const ZOOM_STEP = 1.25;
const BAND_MARGIN = 1200;
const MOST_PATCHES = 300;

class PageView {
  page = null;
  marks = [];
  lit = [];
  aimed = []; // those of the lit marks that are pointed at themselves
  outlined = null;
  zoom = null; // null fits the page's width
  scale = 1;
  uncovers = false;
  onZoom = (zoom) => this.zoomTo(zoom); // Views side by side zoom together.

  constructor(label) {
    this.caption = html("div", { class: "caption" });
    this.tools = html("div", { class: "tools" });
    this.uncover = button("Uncover", () => this.toggleHidden(), {
      "aria-pressed": "false",
      hidden: true,
      title: "Show the text that is scrolled out of a panel or under an overlay",
    });
    this.fitButton = button("Fit", () => this.onZoom(this.zoom ? null : 1), {
      class: "fit",
      title: "Fit the page, or show it at its actual size",
    });
    const zoomBy = (factor) => () => this.onZoom(Math.min(4, Math.max(0.1, this.scale * factor)));
    const zoom = html(
      "div",
      { class: "joined" },
      button("−", zoomBy(1 / ZOOM_STEP), { "aria-label": "Zoom out" }),
      this.fitButton,
      button("+", zoomBy(ZOOM_STEP), { "aria-label": "Zoom in" }),
    );
    this.layers = Object.fromEntries(
      ["paper", "drawn", "photo", "uncovered", "marks", "lights"].map((name) => [name, svg("g", { class: name })]),
    );
    this.canvas = svg("svg", { class: "page" }, Object.values(this.layers));
    this.note = html("p", { class: "empty" });
    this.scroller = html(
      "div",
      { class: "scroller", tabindex: 0, role: "group", "aria-label": label, onscroll: () => this.follow() },
      this.canvas,
      this.note,
    );
    this.element = html(
      "figure",
      { class: "view" },
      html("figcaption", {}, this.caption, this.tools, this.uncover, zoom),
      this.scroller,
    );
    new ResizeObserver(() => this.scroller.clientWidth && this.zoomTo(this.zoom)).observe(this.scroller);
  }

  // Without a page, the note says why.
  show(page, marks = [], note = "") {
    const isNew = page !== this.page;
    Object.assign(this, { page, marks, lit: [], aimed: [], outlined: isNew ? null : this.outlined });
    this.note.textContent = note;
    this.note.hidden = Boolean(page);
    this.canvas.toggleAttribute("hidden", !page);
    this.uncover.hidden = !page?.hiddenLines.length;
    if (!page) return;
    this.extent = unionOf([
      page.extent,
      ...marks.filter((mark) => !overlap(mark, page.extent)).map((mark) => grown(mark, 8)),
    ]);
    fill(this.layers.paper, rectShape(this.extent, { fill: page.paper }));
    if (isNew) fill(this.layers.photo, page.screenshot && svg("image", page.screenshot));
    this.resize();
    if (isNew) this.scroller.scrollTo((page.fitted.x1 - this.extent.x1) * this.scale, 0);
    this.paint();
  }

  resize() {
    const { x1, y1, x2, y2 } = this.extent,
      { fitted } = this.page;
    const padding = 2 * parseFloat(getComputedStyle(this.scroller).paddingLeft);
    this.scale =
      this.zoom ?? Math.min(1, Math.max(0.1, (this.scroller.clientWidth - padding - 1) / (fitted.x2 - fitted.x1)));
    this.canvas.setAttribute("viewBox", `${x1} ${y1} ${x2 - x1} ${y2 - y1}`);
    this.canvas.setAttribute("width", (x2 - x1) * this.scale);
    this.canvas.setAttribute("height", (y2 - y1) * this.scale);
    this.fitButton.textContent = this.zoom ? `${Math.round(100 * this.zoom)}%` : "Fit";
  }

  // The lit box stays where it is in the window, or else the middle of the window does.
  zoomTo(zoom) {
    this.zoom = zoom;
    if (!this.page) return;
    const before = this.inView(),
      scale = this.scale,
      wasAtTop = this.scroller.scrollTop === 0;
    const kept = [this.outlined, ...this.aimed, ...this.lit].find((box) => box && overlap(box, before));
    const { x, y } = kept ? { x: kept.x1, y: kept.y1 } : centreOf(before);
    this.resize();
    const after = this.inView();
    const shift = (at, was, is) => (at - is) * this.scale - (at - was) * scale;
    this.scroller.scrollBy(shift(x, before.x1, after.x1), wasAtTop && !kept ? 0 : shift(y, before.y1, after.y1));
    if (kept) this.reveal([kept]);
    this.paint();
  }

  toggleHidden() {
    this.uncovers = !this.uncovers;
    this.uncover.setAttribute("aria-pressed", this.uncovers);
    this.paint();
  }

  pointAt(clientX, clientY) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: this.extent.x1 + (clientX - left) / this.scale, y: this.extent.y1 + (clientY - top) / this.scale };
  }

  onScreen({ x, y }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: left + (x - this.extent.x1) * this.scale, y: top + (y - this.extent.y1) * this.scale };
  }

  inView() {
    const { left, top } = this.scroller.getBoundingClientRect(),
      { x, y } = this.pointAt(left, top);
    return {
      x1: x,
      y1: y,
      x2: x + this.scroller.clientWidth / this.scale,
      y2: y + this.scroller.clientHeight / this.scale,
    };
  }

  // The first box always ends in view, and the others do if they fit.
  reveal(boxes) {
    if (!this.page || !boxes.length) return;
    const frame = this.inView(),
      margin = 16 / this.scale;
    const shift = (start, end) => {
      const room = frame[end] - frame[start] - 2 * margin;
      let [low, high] = [boxes[0][start], boxes[0][end]];
      for (const box of boxes) {
        const wider = [Math.min(low, box[start]), Math.max(high, box[end])];
        if (wider[1] - wider[0] <= room) [low, high] = wider;
      }
      if (low >= frame[start] + margin && high <= frame[end] - margin) return 0;
      return (low - frame[start] - margin - Math.max(0, room - (high - low)) / 2) * this.scale;
    };
    this.scroller.scrollBy(shift("x1", "x2"), shift("y1", "y2"));
    this.follow();
  }

  light(marks, aimed = []) {
    Object.assign(this, { lit: marks, aimed });
    this.paintLights();
  }

  goTo(marks, aimed = []) {
    this.light(marks, aimed);
    this.reveal([...aimed, ...marks]);
  }

  outline(box) {
    this.outlined = box;
    this.paintLights();
  }

  follow() {
    if (!this.page) return;
    const { y1, y2 } = this.inView();
    if (y1 < this.band.y1 || y2 > this.band.y2) this.paint();
  }

  paint() {
    const { page, layers } = this;
    this.band = { ...grown(this.inView(), BAND_MARGIN), x1: -Infinity, x2: Infinity };
    const [under, over] = drawBand(page, this.band, this.uncovers);
    fill(layers.drawn, under);
    fill(layers.uncovered, over);
    // From here on, a box is searched for only among the lines nearby.
    const isNear = (each) => overlap(each, this.band);
    this.nearby = { lines: page.lines.filter(isNear), hiddenLines: page.hiddenLines.filter(isNear) };
    fill(
      layers.marks,
      this.marks.filter(isNear).map((mark) => this.drawMark(mark, this.isHidden(mark) && "faint")),
    );
    this.paintLights();
  }

  // Whether the page shows something else in its place.
  isHidden(box) {
    if (this.uncovers || !overlap(box, this.page.fitted) || !linesIn(this.nearby.hiddenLines, box).length) return false;
    return linesIn(this.nearby.lines, box).every((line) => line.sight !== WHOLE);
  }

  paintLights() {
    if (!this.page) return;
    const lit = this.lit.filter((mark) => overlap(mark, this.band)),
      { outlined } = this;
    const patched = [...lit.slice(0, MOST_PATCHES), ...this.aimed, ...(outlined ? [outlined] : [])];
    fill(
      this.layers.lights,
      [...new Set(patched.reverse())].reverse().map((box) => drawPatch(this.nearby, box)),
      lit.map((mark) => this.drawMark(mark, this.aimed.includes(mark) ? "lit aimed" : "lit")),
      outlined && rectShape(grown(outlined, 3, 2), { class: "outline" }),
    );
  }

  // It is a little larger than its box, so that the line does not touch the letters.
  drawMark(mark, state) {
    const { x1, y1, x2, y2 } = grown(mark, 1 + 1.5 / this.scale, (state ? 1.5 : 0.5) / this.scale);
    const rect = { x1: Math.max(x1, this.extent.x1 + 1), y1, x2: Math.min(x2, this.extent.x2 - 1), y2 };
    return rectShape(rect, { class: `mark ${mark.colour} ${state || ""}`.trim(), "data-label": mark.label });
  }
}

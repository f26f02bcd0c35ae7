// Walks the elements of one frame in the order in which they are laid out, and keeps a box for each that shows.

const CONTROLS = setOf("input select textarea button");
const FRAMES = setOf("iframe frame object embed");
const CHILDLESS = setOf("img video audio canvas iframe frame embed input textarea progress meter option");
const UNDRAWN_SVG = setOf("defs symbol clipPath mask pattern marker linearGradient radialGradient filter title " +
  "desc metadata style script");
const FLOWING = setOf("inline contents ruby ruby-text");
const UNCLIPPED = /^(inline|contents|ruby.*|table-(row|.*-group))$/;
const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";

// Ends a walk that has to start again, or to give up.
class Interruption {
  constructor(need) {
    this.need = need;
  }
}

class Walk {
  // `scripted` is what findScriptedPanels gave.
  constructor({ frame, limit, generated, failedSheets }, scripted) {
    Object.assign(this, { frame, limit, generated, failedSheets, scripted });
    [this.left, this.top, this.scale] = frame ? frame.origin : [scrollX, scrollY, 1];
    this.spaces = rootSpaces(frame);
    this.boxes = [];
    this.runs = new Runs((rect) => this.onPage(rect));
    this.frames = [];
    this.overlays = [];
    this.placed = []; // absolutely, on the page itself
    this.unrevealed = []; // unseen, but perhaps only until they are scrolled to
  }

  run() {
    const space = this.spaces.page, backdrop = readColor("rgb(255, 255, 255)");
    const page = { id: -1, space, reach: space.reach, mask: EVERYWHERE, lang: null, layer: 0, opacity: 1, backdrop,
      struck: false, underlined: false, generates: mayGenerateContent(document, this.failedSheets) };
    // A visit yields the visits of its children, since calling them would overflow the stack on a deep page.
    const visits = [this.visit(rootElement(), page)];
    while (visits.length) {
      const { done, value: child } = visits.at(-1).next();
      if (done) visits.pop();
      else visits.push(child);
    }
    findShifts(this);
    liftPopups(this);
    return { elements: elementColumns(this), runs: this.runs.columns, lines: lineColumns(this),
      frames: this.frames.map(({ place }) => place), scrolls: this.spaces.scrolls };
  }

  onPage(rect) {
    const x1 = Math.round(rect[0] * this.scale + this.left), y1 = Math.round(rect[1] * this.scale + this.top);
    return [x1, y1, Math.max(x1 + 1, Math.round(rect[2] * this.scale + this.left)),
      Math.max(y1 + 1, Math.round(rect[3] * this.scale + this.top))];
  }

  *visit(element, parent) {
    const style = getComputedStyle(element), display = style.display, isRoot = parent.id < 0, { runs } = this;
    if (!isRoot && (display === "none" || !display)) return;
    const tag = tagOf(element), svg = element instanceof SVGElement;
    if (tag === "br") return runs.breakLine();
    if (svg && UNDRAWN_SVG.has(tag)) return;
    const boxless = display === "contents", position = boxless ? "static" : style.position;
    const positioned = position === "absolute" || position === "fixed";
    const isBlock = svg && tag !== "svg" ? tag === "text" || tag === "foreignObject"
      : CONTROLS.has(tag) || FRAMES.has(tag) || !(FLOWING.has(display) || /^(-webkit-)?inline|^math/.test(display));
    const { gap, hasSpace, isOpening, count: firstRun } = runs, frames = this.frames.length;
    const isAtomic = !isBlock && !FLOWING.has(display) && !svg;
    if (isBlock) runs.gap = BLOCK;
    if (isAtomic) runs.isOpening = true;

    const opacity = parent.opacity * (isRoot || boxless ? 1 : opacityOf(style));
    const visible = style.visibility === "visible", isClear = opacity <= FAINTEST;
    const whole = edgesOf(boundsOf(element));
    const hides = isClear || (!visible && parent.visible);
    if (hides && !positioned && hasArea(intersect(whole, parent.reach))) this.unrevealed.push(element);
    if (!isClear && !(display !== "inline" && facesAway(style, parent))) {
      const box = { id: this.boxes.length, element, parent, style, tag, display, position, svg, opacity, visible, whole,
        generates: parent.generates, content: null };
      this.describe(box, positioned || isAtomic);
      this.place(box, positioned);
      this.boxes.push(box);
      if (this.boxes.length > this.limit) throw new Interruption("limit");
      if (this.showsChildren(box)) {
        const generates = (box.generates || tag === "q") && !svg;
        if (generates) addGenerated(box, "before", this);
        for (const node of drawnChildrenOf(element)) {
          if (isText(node)) runs.addNode(box, node);
          else if (typeOf(node) === Node.ELEMENT_NODE) yield this.visit(node, box);
        }
        if (generates) addGenerated(box, "after", this);
      }
      this.close(box, firstRun);
    }

    const wordless = runs.count === firstRun && this.frames.length === frames;
    if (wordless && (positioned || isAtomic || (isBlock && style.float !== "none"))) {
      Object.assign(runs, { gap, hasSpace, isOpening });
    } else if (isBlock) runs.gap = BLOCK;
    else if (isAtomic) runs.hasSpace = false;
  }

  // Reads how the box looks, and what its markup says.
  describe(box, isSetApart) {
    const { element, parent, style } = box;
    box.attrs = readAttributes(element);
    box.isSecret = CONTROLS.has(box.tag) && isSecretField(element, style);
    if (box.isSecret) forgetValue(box);
    const lang = box.attrs["xml:lang"] ?? box.attrs.lang;
    box.lang = lang === undefined ? parent.lang : lang.trim().toLowerCase() || null;
    box.font = fontOf(style);
    // A line through a block reaches its inline content, but not what is set apart from its lines.
    const decoration = style.textDecorationLine;
    const inherits = (parent.struck || parent.underlined) && !isSetApart && style.float === "none";
    box.struck = decoration.includes("line-through") || (inherits && parent.struck);
    box.underlined = decoration.includes("underline") || (inherits && parent.underlined);
    readPaint(box);
    box.marker = box.visible && box.display.includes("list-item") ? markerOf(box, this) : null;
  }

  // Works out where the box shows, and what space it gives its content.
  place(box, positioned) {
    const { element, parent, style, tag, display, position } = box;
    const rect = box.whole;
    box.layer = parent.layer;
    box.outer = parent.space;
    box.mask = parent.mask;
    box.isPlaced = positioned || parent.isPlaced;
    box.cell = display === "table-cell" ? box : parent.cell;
    let isFixed = false;
    if (positioned && box.id) {
      const onTop = matches(element, ":modal, :popover-open");
      const holder = onTop ? null : containingBlock(parent, position);
      isFixed = position === "fixed" && !holder;
      box.outer = holder?.space ?? (isFixed ? this.spaces.fixed : this.spaces.page);
      if (onTop) box.mask = EVERYWHERE;
      const isDialog = onTop || matches(element, DIALOG);
      if (isDialog || isFixed) {
        box.layer = box.id;
        if (!isDialog) this.overlays.push(box);
      } else if (!holder || holder.tag === "body") this.placed.push(box);
    }
    const held = !this.frame && (isFixed || tag === "body") && spaceOfHeldPage(box, isFixed, this.spaces.page);
    if (held) box.outer = held;
    box.space = box.outer;
    if (display !== "contents") {
      const mask = maskOf(style, rect, positioned);
      if (mask) box.mask = hasArea(mask, 1) ? intersect(box.mask, mask) : NOWHERE;
      const mayClip = box.id && !held && element !== this.spaces.source && tag !== "marquee" &&
        (box.svg ? tag === "svg" : !UNCLIPPED.test(display) && !CHILDLESS.has(tag));
      if (mayClip && style.overflow !== "visible") box.space = overflowSpace(box, this.scripted.get(element));
      else if (mayClip && /paint|strict|content/.test(style.contain)) {
        box.space = spaceWithin(box.outer, rect, rect, ["clip", "clip"], box.id);
      }
      // A mask around a panel limits what it shows now, not what it can scroll to.
      if (box.space.pane === box.id && box.id && box.mask !== EVERYWHERE) {
        if (hasArea(intersect(box.mask, rect))) box.mask = EVERYWHERE;
      }
    }
    box.reach = box.mask === EVERYWHERE ? box.space.reach : intersect(box.space.reach, box.mask);
  }

  // Adds what a frame or a form control shows in place of its children.
  showsChildren(box) {
    const { element, style, tag } = box;
    if (box.display !== "inline" && style.contentVisibility === "hidden") return false;
    if (element instanceof HTMLElement) {
      if (FRAMES.has(tag) && this.addFrame(box)) return false;
      const isMenu = tag === "select" && !element.multiple && element.size <= 1;
      if (isMenu || tag === "input" || tag === "textarea" || tag === "option") addValue(box, this.runs);
      if (isMenu || CHILDLESS.has(tag)) return false;
    }
    const shadow = shadowRootOf(element);
    if (shadow) box.generates ||= mayGenerateContent(shadow, this.failedSheets);
    return true;
  }

  // Gives the box its rectangle, or takes it back if nothing of it shows.
  close(box, firstRun) {
    const { whole, content, element } = box;
    const reach = box.mask === EVERYWHERE ? box.outer.reach : intersect(box.outer.reach, box.mask);
    const shown = intersect(whole, reach);
    const isEmpty = box.id === this.boxes.length - 1 && firstRun === this.runs.count &&
      this.frames.at(-1)?.element !== element;
    if (hasArea(shown)) box.rect = shown;
    else if (content) box.rect = content;
    else if (!box.id) box.rect = whole;
    else if (!hasArea(whole) && hasArea(reach) && hasArea(shown, -0.01) && box.display !== "contents" &&
      (whole.some(Boolean) || Element.prototype.getClientRects.call(element).length)) box.rect = shown;
    if (isEmpty && box.id && !(box.visible && box.rect)) {
      if (this.overlays.at(-1) === box) this.overlays.pop();
      this.boxes.pop();
      return;
    }
    box.rect ??= whole;
    box.end = this.boxes.length;
    box.hasText = firstRun < this.runs.count;
    if (box.layer === box.parent.layer || !box.parent.content) box.parent.content = unite(box.parent.content, box.rect);
  }

  addFrame(box) {
    const { element, style, tag } = box;
    if (tag === "object" && !element.contentWindow) return false;
    const port = contentBox(element, style, box.whole), scale = scaleOf(element, box.whole);
    if (!box.visible || !hasArea(intersect(port, box.reach), 1)) return true;
    const local = (rect) => rect.map((edge, at) => (edge - port[at % 2]) / scale);
    const place = {
      box_id: box.id,
      run: this.runs.count,
      origin: [port[0] * this.scale + this.left, port[1] * this.scale + this.top, scale * this.scale],
      reach: local(box.reach),
      view: local(box.space.view),
      scrolling: !/^(no|off|noscroll)$/i.test(box.attrs.scrolling),
      src: absoluteUrl(box.attrs.src || undefined),
      blank: element.contentDocument?.URL === "about:blank" && !element.contentDocument.body?.firstChild,
    };
    this.frames.push({ element, place });
    return true;
  }
}

function drawnChildrenOf(element) {
  if (element instanceof SVGUseElement) return copyOfUsedText(element);
  const isClosed = element instanceof HTMLDetailsElement && !element.open &&
    getComputedStyle(element, "::details-content").contentVisibility !== "visible";
  if (isClosed) return [...element.querySelectorAll(":scope > summary:first-of-type")];
  const nodes = childNodesOf(element);
  return element instanceof SVGElement ? nodes.filter((node) => !isCopyOfUsedText(node)) : nodes;
}

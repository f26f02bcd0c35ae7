// Walks one frame and fills the columns of model/seen.py.

const ELEMENT_COLUMNS = ["parent", "tag", "display", "x1", "y1", "x2", "y2", "bold", "struck", "font_size", "color",
  "rtl", "lang", "layer", "pane", "scrolled_out", "href", "src", "attrs", "border", "background", "marker", "italic",
  "underlined", "font_family", "states"];
const RUN_COLUMNS = ["box_id", "text", "gap", "x1", "y1", "x2", "y2", "first_x1", "first_x2", "first_y2",
  "last_x1", "last_x2", "last_y1", "baseline", "shift", "word_lines"];
const LINE_COLUMNS = ["box_id", "x1", "y1", "x2", "y2", "color"];
const emptyColumns = (names) => Object.fromEntries(names.map((name) => [name, []]));
const CONTROLS = words("input select textarea button");
const FRAMES = words("iframe frame object embed");
const CHILDLESS = words("img video audio canvas iframe frame embed input textarea progress meter option");
const UNDRAWN_SVG = words("defs symbol clipPath mask pattern marker linearGradient radialGradient filter title " +
  "desc metadata style script");
const FLOWING = words("inline contents ruby ruby-text");
const UNCLIPPED = /^(inline|contents|ruby.*|table-(row|.*-group))$/;
const ANIMATED = /\bwow\b|animat|reveal|elementor-invisible/;
const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";

// Ends a walk that has to start again, or to give up.
class Interruption {
  constructor(need) {
    this.need = need;
  }
}

class Walk {
  constructor({ frame, limit, generated, failedSheets }) {
    Object.assign(this, { frame, limit, failedSheets });
    this.generated = generated && new Map(Object.entries(generated).map(([key, list]) => [key, [...list]]));
    [this.left, this.top, this.scale] = frame ? frame.origin : [scrollX, scrollY, 1];
    this.spaces = rootSpaces(frame);
    this.boxes = [];
    this.runs = emptyColumns(RUN_COLUMNS);
    this.lastBaselines = []; // of each run's last line
    this.frames = [];
    this.overlays = [];
    this.placed = []; // absolutely, on the page itself
    this.veiled = []; // unseen, but perhaps only until they are scrolled to
    this.gap = BLOCK;
    this.space = false; // collapsible space since the last run
    this.opening = false; // nothing yet in this inline block, whose leading space is not drawn
  }

  run() {
    const generates = mayGenerateContent(document, this.failedSheets);
    this.visit(rootElement(), { id: -1, space: this.spaces.page, mask: EVERYWHERE, lang: null, layer: 0, generates,
      backdrop: readColor("rgb(255, 255, 255)") });
    findShifts(this);
    liftPopups(this);
    const shells = findShells(this);
    const elements = emptyColumns(ELEMENT_COLUMNS), lines = emptyColumns(LINE_COLUMNS);
    for (const box of this.boxes) {
      const [x1, y1, x2, y2] = this.onPage(box.rect);
      const x = (box.rect[0] + box.rect[2]) / 2, y = (box.rect[1] + box.rect[3]) / 2, { view } = box.outer;
      elements.parent.push(box.parent.id);
      elements.tag.push(box.tag.toLowerCase().toWellFormed());
      elements.display.push(box.display);
      elements.x1.push(x1);
      elements.y1.push(y1);
      elements.x2.push(x2);
      elements.y2.push(y2);
      elements.bold.push(box.font.bold);
      elements.struck.push(box.struck);
      elements.font_size.push(box.font.size);
      elements.color.push(readColor(box.svg && box.style.fill.startsWith("rgb") ? box.style.fill : box.style.color).hex);
      elements.rtl.push(box.style.direction === "rtl");
      elements.lang.push(box.lang);
      elements.layer.push(shells.has(box.layer) ? 0 : box.layer);
      elements.pane.push(box.outer.pane);
      elements.scrolled_out.push(x < view[0] || y < view[1] || x > view[2] || y > view[3]);
      elements.href.push(absoluteUrl(box.attrs.href ?? box.attrs["xlink:href"]));
      elements.src.push(box.attrs.src ? absoluteUrl(box.attrs.src) : null);
      elements.attrs.push(box.attrs);
      elements.border.push(box.border);
      elements.background.push(box.background);
      elements.marker.push(box.marker);
      elements.italic.push(box.font.italic);
      elements.underlined.push(box.underlined);
      elements.font_family.push(box.font.family);
      elements.states.push(statesOf(box.element, box.tag));
      for (const { rect, color } of box.lines) {
        const shown = intersect(rect, box.reach);
        if (!hasArea(shown, -0.01)) continue;
        [box.id, ...this.onPage(shown), color].forEach((value, at) => lines[LINE_COLUMNS[at]].push(value));
      }
    }
    return { elements, lines, runs: this.runs, frames: this.frames.map(({ place }) => place), scrolls: this.spaces.scrolls };
  }

  onPage(rect) {
    const x1 = Math.round(rect[0] * this.scale + this.left), y1 = Math.round(rect[1] * this.scale + this.top);
    return [x1, y1, Math.max(x1 + 1, Math.round(rect[2] * this.scale + this.left)),
      Math.max(y1 + 1, Math.round(rect[3] * this.scale + this.top))];
  }

  visit(element, parent) {
    const style = getComputedStyle(element), display = style.display, isRoot = parent.id < 0;
    if (!isRoot && (display === "none" || !display)) return;
    const tag = tagOf(element), svg = element instanceof SVGElement;
    if (tag === "br") return this.breakLine();
    if (svg && UNDRAWN_SVG.has(tag)) return;
    const boxless = display === "contents", position = boxless ? "static" : style.position;
    const positioned = position === "absolute" || position === "fixed";
    const isBlock = svg && tag !== "svg" ? tag === "text" || tag === "foreignObject"
      : CONTROLS.has(tag) || FRAMES.has(tag) || !(FLOWING.has(display) || /^(-webkit-)?inline|^math/.test(display));
    const { gap, space, opening } = this, firstRun = this.runs.text.length, frames = this.frames.length;
    const isAtomic = !isBlock && !FLOWING.has(display) && !svg;
    if (isBlock) this.gap = BLOCK;
    if (isAtomic) this.opening = true;

    const isClear = !isRoot && !boxless && style.opacity <= 0.01;
    if (isClear && !positioned) this.veiled.push(element);
    if (!isClear && !(display !== "inline" && facesAway(style, parent))) {
      const box = { element, parent, style, tag, display, position, svg, id: this.boxes.length, content: null };
      this.place(box, positioned, isAtomic);
      readPaint(box);
      box.marker = display.includes("list-item") && box.visible ? markerOf(box, this) : null;
      this.boxes.push(box);
      if (this.boxes.length > this.limit) throw new Interruption("limit");
      this.visitContent(box);
      this.close(box, firstRun);
    }

    const wordless = this.runs.text.length === firstRun && this.frames.length === frames;
    if (wordless && (positioned || isAtomic || (isBlock && style.float !== "none"))) {
      Object.assign(this, { gap, space, opening });
    } else if (isBlock) this.gap = BLOCK;
    else if (isAtomic) this.space = false;
  }

  // Works out what the box inherits, where it shows, and what space it gives its content.
  place(box, positioned, isAtomic) {
    const { element, parent, style, tag, display, position } = box;
    const rect = (box.whole = edgesOf(boundsOf(element)));
    const attrs = (box.attrs = readAttributes(element, tag, style));
    const lang = attrs["xml:lang"] ?? attrs.lang;
    box.lang = lang === undefined ? parent.lang : lang.trim().toLowerCase() || null;
    box.visible = style.visibility === "visible";
    if (!box.visible && parent.visible && !positioned && ANIMATED.test(attrs.class)) this.veiled.push(element);
    box.generates = parent.generates;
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
    // A line through a block reaches its inline content, but not what is set apart from its lines.
    const decoration = style.textDecorationLine;
    const inherits = (parent.struck || parent.underlined) === true && !positioned && !isAtomic && style.float === "none";
    box.struck = decoration.includes("line-through") || (inherits && parent.struck);
    box.underlined = decoration.includes("underline") || (inherits && parent.underlined);
    box.font = fontOf(style);
    box.space = box.outer;
    if (display !== "contents") {
      const mask = maskOf(style, rect, positioned);
      if (mask) box.mask = hasArea(mask, 1) ? intersect(box.mask, mask) : NOWHERE;
      const mayClip = box.id && !held && element !== this.spaces.source && tag !== "marquee" &&
        (box.svg ? tag === "svg" : !UNCLIPPED.test(display) && !CHILDLESS.has(tag));
      if (mayClip && style.overflow !== "visible") box.space = overflowSpace(element, style, rect, box.outer, box.id);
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

  visitContent(box) {
    const { element, style, tag } = box;
    if (box.display !== "inline") {
      const skipping = style.contentVisibility;
      if (skipping === "hidden") return;
      if (skipping === "auto" && !laidOut.has(element)) throw new Interruption("layout");
    }
    if (element instanceof HTMLElement) {
      if (FRAMES.has(tag) && this.addFrame(box)) return;
      const isMenu = tag === "select" && !element.multiple && element.size <= 1;
      if (isMenu || tag === "input" || tag === "textarea" || tag === "option") return this.addValue(box);
      if (CHILDLESS.has(tag)) return;
    }
    const shadow = shadowRootOf(element);
    if (shadow) box.generates ||= mayGenerateContent(shadow, this.failedSheets);
    const generates = (box.generates || tag === "q") && !box.svg;
    if (generates) this.addGenerated(box, "before");
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    if (assigned.length) {
      for (const node of assigned) this.visitNode(node, box);
    } else if (element instanceof HTMLDetailsElement && !element.open &&
      getComputedStyle(element, "::details-content").contentVisibility !== "visible") {
      const summary = element.querySelector(":scope > summary");
      if (summary) this.visit(summary, box);
    } else {
      for (let node = firstChildOf(shadow ?? element); node; node = nextSiblingOf(node)) this.visitNode(node, box);
    }
    if (generates) this.addGenerated(box, "after");
  }

  visitNode(node, box) {
    const type = typeOf(node);
    if (type === Node.ELEMENT_NODE) this.visit(node, box);
    else if (type === Node.TEXT_NODE || type === Node.CDATA_SECTION_NODE) {
      let data = node.data;
      if (this.gap === BLOCK && !/\S/.test(data)) return;
      box.text ??= this.textStyle(box, box.style);
      if (data.length > LONG_TEXT && box.text.keepsLines && box.tag !== "slot") data = divide(node);
      this.addText(box, data, box.text, (start, end) => fragmentsOf(node, start, end));
    }
  }

  // Gives the box its rectangle, or takes it back if nothing of it shows.
  close(box, firstRun) {
    const { whole, content, element } = box;
    const reach = box.mask === EVERYWHERE ? box.outer.reach : intersect(box.outer.reach, box.mask);
    const shown = intersect(whole, reach);
    const isEmpty = box.id === this.boxes.length - 1 && firstRun === this.runs.text.length &&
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
    box.hasText = firstRun < this.runs.text.length;
    if (box.layer === box.parent.layer || !box.parent.content) box.parent.content = unite(box.parent.content, box.rect);
  }

  textStyle(box, style) {
    const text = textStyleOf(style, style === box.style ? box.font : fontOf(style), box.lang, box.svg);
    text.unseen ||= style.visibility !== "visible" || !this.isPainted(box, style);
    return text;
  }

  isPainted(box, style) {
    if (box.svg && box.tag !== "foreignObject") {
      return style.stroke !== "none" || (style.fill !== "none" && style.fillOpacity > 0 &&
        !(style.fill.startsWith("rgb") && readColor(style.fill).clear));
    }
    if (!readColor(style.webkitTextFillColor).clear || parseFloat(style.webkitTextStrokeWidth)) return true;
    if (/px [01]px(,|$)/.test(style.textShadow)) return true; // a sharp shadow can be read
    for (let above = box; above.style; above = above.parent) {
      if (above.style.backgroundClip.includes("text")) return true;
    }
    return false;
  }

  breakLine() {
    this.gap = this.gap < LINE ? LINE : Math.max(this.gap, BLANK_LINE);
  }

  addBlanks(data, start, end, text) {
    for (let at = start; at < end; at++) {
      const blank = data[at];
      if (blank === "\n" && text.keepsLines) this.breakLine();
      else if (blank <= " " && !text.keepsSpaces) this.space ||= !this.opening;
      else if (blank !== "\ufeff" && /\s/.test(blank)) this.gap ||= SPACE;
    }
  }

  addText(box, data, text, measure, reach = box.reach) {
    let from = 0;
    for (const cut of cutsOf(data, text)) {
      let start = from, end = cut;
      while (start < end && BLANK.test(data[start])) start++;
      while (start < end && BLANK.test(data[end - 1])) end--;
      this.addBlanks(data, from, start, text);
      if (start < end && !text.unseen) this.addRun(box, data, start, end, text, measure, reach);
      this.addBlanks(data, end, cut, text);
      from = cut;
    }
  }

  addRun(box, data, start, end, text, measure, reach) {
    const fragments = measure(start, end), { lines, clipped } = visibleLines(fragments, reach);
    if (!lines.length) return;
    if (clipped) [start, end] = visibleStretch(measure, start, end, reach);
    let shown = cleanText(data.slice(start, end));
    if (!shown || (text.icons && ICON_NAME.test(shown))) return;
    if (text.backward) shown = asDrawnBackward(shown);
    const { runs } = this, gap = this.gap || +this.space || (box.svg ? this.gapBefore(lines[0]) : NONE);
    if (text.transform !== "none") shown = changeCase(shown, text, gap || !/[\p{L}\p{N}'’]$/u.test(runs.text.at(-1)));
    const ink = lines.reduce(unite), [x1, y1, x2, y2] = this.onPage(ink);
    const first = this.onPage(lines[0]), last = this.onPage(lines.at(-1));
    box.content = unite(box.content, ink);
    runs.box_id.push(box.id);
    runs.text.push(shown);
    runs.gap.push(gap);
    runs.x1.push(x1);
    runs.y1.push(y1);
    runs.x2.push(x2);
    runs.y2.push(y2);
    runs.first_x1.push(first[0]);
    runs.first_x2.push(first[2]);
    runs.first_y2.push(first[3]);
    runs.last_x1.push(last[0]);
    runs.last_x2.push(last[2]);
    runs.last_y1.push(last[1]);
    const baseline = (line) => baselineOf(line, fragments, text.font) * this.scale + this.top;
    runs.baseline.push(Math.round(baseline(lines[0])));
    this.lastBaselines.push(Math.round(baseline(lines.at(-1))));
    runs.shift.push(0);
    const measureWord = (from, to) => {
      const parts = measure(from, to).filter((part) => hasArea(part));
      return parts.length ? this.onPage(parts.reduce(unite)) : null;
    };
    const count = text.backward ? 1 : shown.split(" ").length;
    runs.word_lines.push(count > 1 ? wordLines(data, start, end, count, measureWord, [x1, y1, x2, y2]) : []);
    this.gap = NONE;
    this.space = this.opening = false;
  }

  // The pieces of an SVG text are set apart by their coordinates alone.
  gapBefore(line) {
    const { runs } = this, [left, top, , bottom] = this.onPage(line), height = bottom - top;
    if (Math.abs(bottom - runs.y2.at(-1)) > 0.7 * height) return LINE;
    return left - runs.last_x2.at(-1) > 0.2 * height ? SPACE : NONE;
  }

  addValue(box) {
    const { element, tag, style } = box;
    if (!hasArea(intersect(box.whole, box.reach), 2)) return;
    const value = valueShownBy(element, tag, style), multiline = tag === "textarea";
    const text = { ...this.textStyle(box, style), keepsLines: multiline };
    const measure = measureIn(contentBox(element, style, box.whole), value, style, multiline);
    if (!multiline) return this.addText(box, value, text, measure);
    // Lines that the field scrolls to stay in its box, so that they don't run into what follows.
    const held = (start, end) => measure(start, end).map(([left, top, right, bottom]) => {
      const over = Math.max(0, bottom - box.whole[3]);
      return [left, top - over, right, bottom - over];
    });
    this.addText(box, value, text, held);
  }

  // Generated content has no node to measure. The browser's own layout tree has it, under its host's rectangle.
  addGenerated(box, side) {
    const style = getComputedStyle(box.element, `::${side}`), content = style.content;
    if (content === "none" || content === "normal" || style.display === "none") return;
    box.lines.push(...generatedLines(box, side, style));
    const inFlow = style.position !== "absolute" && style.position !== "fixed" && style.float === "none";
    const isBlock = !style.display.startsWith("inline") && style.display !== "contents";
    const text = this.textStyle(box, style), firstRun = this.runs.text.length, { gap } = this;
    if (isBlock) this.gap = BLOCK;
    if (!generatesText(style) || text.unseen || style.opacity <= 0.01) {
      if (inFlow && text.keepsLines && content.includes("\\a ")) this.breakLine();
      else if (inFlow && /^"\s+"$/.test(content)) this.space = true;
    } else if (hasArea(box.reach)) {
      const mask = style.clip !== "auto" || style.clipPath !== "none" || style.overflow !== "visible";
      const tiny = mask && isBlock && (parseFloat(style.width) <= 1 || parseFloat(style.height) <= 1);
      for (const [data, fragments] of this.takeGenerated(box, side)) {
        const rects = fragments.map(([x, y, width, height]) =>
          [x - scrollX, y - scrollY, x - scrollX + width, y - scrollY + height]);
        const share = (start, end) => rects.length !== 1 || style.direction === "rtl" ? rects : rects.map(
          ([x1, y1, x2, y2]) => [x1 + (x2 - x1) * start / data.length, y1, x1 + (x2 - x1) * end / data.length, y2]);
        if (!tiny) this.addText(box, data, text, share);
      }
    }
    if (isBlock) this.gap = inFlow || this.runs.text.length > firstRun ? BLOCK : gap;
  }

  takeGenerated(box, side) {
    if (!this.generated) throw new Interruption("generated");
    const hosts = this.generated.get(`${box.tag.toLowerCase()} ${side}`) ?? [];
    const [left, top, right, bottom] = box.whole, own = [left + scrollX, top + scrollY, right - left, bottom - top];
    const index = hosts.findIndex(({ bounds }) =>
      bounds ? bounds.every((value, at) => Math.abs(value - own[at]) <= 1) : box.display === "contents");
    return index < 0 ? [] : hosts.splice(index, 1)[0].pieces;
  }

  addFrame(box) {
    const { element, style, tag } = box;
    if (tag === "object" && !element.contentWindow) return false;
    const port = contentBox(element, style, box.whole), scale = scaleOf(element, box.whole);
    if (!box.visible || !hasArea(intersect(port, box.reach), 1)) return true;
    const local = (rect) => rect.map((edge, at) => (edge - port[at % 2]) / scale);
    const place = {
      box_id: box.id,
      run: this.runs.text.length,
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

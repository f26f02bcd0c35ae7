// Collects the runs of a frame's text, as the columns of Runs in model/seen.py.

const NONE = 0, SPACE = 1, LINE = 2, BLANK_LINE = 3, BLOCK = 4;
const emptyColumns = (names) => Object.fromEntries(names.split(" ").map((name) => [name, []]));

class Runs {
  constructor(onPage) {
    this.onPage = onPage;
    this.columns = emptyColumns("box_id text gap x1 y1 x2 y2 first_x1 first_x2 first_y2 last_x1 last_x2 last_y1 " +
      "baseline shift bolder word_lines");
    this.lastBaselines = []; // of each run's last line
    this.gap = BLOCK; // since the last run
    this.hasSpace = false; // collapsible space since the last run
    this.isOpening = false; // nothing yet in this inline block, whose leading space is not drawn
  }

  get count() {
    return this.columns.text.length;
  }

  breakLine() {
    this.gap = this.gap < LINE ? LINE : Math.max(this.gap, BLANK_LINE);
  }

  addNode(box, node) {
    const { data } = node;
    if (this.gap === BLOCK && !/\S/.test(data)) return;
    box.text ??= textStyleOf(box, box.style);
    if (data.length > LONG_TEXT && box.text.keepsLines && box.tag !== "slot") {
      for (const part of divide(node)) {
        this.addText(box, part.data, box.text, (start, end) => fragmentsOf(part, start, end));
      }
    } else this.addText(box, data, box.text, (start, end) => fragmentsOf(node, start, end));
  }

  // `measure(start, end)` gives the rectangles of a stretch of `data`.
  addText(box, data, text, measure) {
    let from = 0;
    for (const cut of cutsOf(data, text)) {
      let start = from, end = cut;
      while (start < end && BLANK.test(data[start])) start++;
      while (start < end && BLANK.test(data[end - 1])) end--;
      this.addBlanks(data, from, start, text);
      if (start < end && !text.unseen) this.addRun(box, data, start, end, text, measure);
      this.addBlanks(data, end, cut, text);
      from = cut;
    }
  }

  addBlanks(data, start, end, text) {
    for (let at = start; at < end; at++) {
      const blank = data[at];
      if (blank === "\n" && text.keepsLines) this.breakLine();
      else if (blank <= " " && !text.keepsSpaces) this.hasSpace ||= !this.isOpening;
      else if (blank !== "\ufeff" && /\s/.test(blank)) this.gap ||= SPACE;
    }
  }

  addRun(box, data, start, end, text, measure) {
    const fragments = measure(start, end), { lines, clipped } = visibleLines(fragments, box.reach);
    if (!lines.length) return;
    if (clipped) [start, end] = visibleStretch(measure, start, end, box.reach);
    let shown = cleanText(data.slice(start, end));
    if (!shown || (text.font.icons && ICON_NAME.test(shown))) return;
    if (text.backward) shown = asDrawnBackward(shown);
    const { columns, onPage } = this, gap = this.gap || +this.hasSpace || (box.svg ? this.gapBefore(lines[0]) : NONE);
    if (text.transform !== "none") {
      shown = changeCase(shown, text, gap || !/[\p{L}\p{N}'’]$/u.test(columns.text.at(-1)));
    }
    const ink = lines.reduce(unite), rect = onPage(ink), first = onPage(lines[0]), last = onPage(lines.at(-1));
    const baseline = (line) => onPage([0, baselineOf(line, fragments, text.font), 0, 0])[1];
    const measureWord = (from, to) => {
      const parts = measure(from, to).filter((part) => hasArea(part));
      return parts.length ? onPage(parts.reduce(unite)) : null;
    };
    // Each measurement takes time for all the lines of its node, so the words of a very long one go unmeasured.
    const words = text.backward || data.length > LONG_TEXT ? 1 : shown.split(" ").length;
    box.content = unite(box.content, ink);
    columns.box_id.push(box.id);
    columns.text.push(shown);
    columns.gap.push(gap);
    pushRect(columns, rect);
    columns.first_x1.push(first[0]);
    columns.first_x2.push(first[2]);
    columns.first_y2.push(first[3]);
    columns.last_x1.push(last[0]);
    columns.last_x2.push(last[2]);
    columns.last_y1.push(last[1]);
    columns.baseline.push(baseline(lines[0]));
    columns.shift.push(0);
    columns.bolder.push(text.font.bold && !box.font.bold);
    columns.word_lines.push(words > 1 ? wordLines(data, start, end, words, measureWord, rect) : []);
    this.lastBaselines.push(baseline(lines.at(-1)));
    this.gap = NONE;
    this.hasSpace = this.isOpening = false;
  }

  // The pieces of an SVG text are set apart by their coordinates alone.
  gapBefore(line) {
    const { columns } = this, [left, top, , bottom] = this.onPage(line), height = bottom - top;
    if (Math.abs(bottom - columns.y2.at(-1)) > 0.7 * height) return LINE;
    return left - columns.last_x2.at(-1) > 0.2 * height ? SPACE : NONE;
  }
}

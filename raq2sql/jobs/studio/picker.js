// Turns a click on the page into a field: a new one, or the right value for one that is there.

const READINGS = { text: "text", number: "number", date: "date", href: "link", src: "picture" };
const SMALLEST_PICTURE = 24;
const LONG_LIST = 4;

class Picker {
  correcting = null; // the name of the field whose right value the next click gives
  pending = null; // the box that is being learned, so that a double click counts once

  constructor(studio) {
    this.studio = studio;
    this.pointer = new BoxPointer(studio.view, {
      boxes: () => studio.loaded.values,
      stops: () => studio.loaded.values,
      choose: (under) => under.find((box) => box.kind !== "Match") ?? under[0],
      describe: (box) => this.describe(box),
      activate: (box) => box && this.take(box),
    });
    addEventListener("keydown", (event) => event.key === "Escape" && this.correcting && studio.say());
  }

  describe(box) {
    const { view, rows } = this.studio;
    lightRowsOf(
      view,
      rows.list,
      view.marks.filter((mark) => mark.isValue && holds(mark, centreOf(box)) && areaOf(mark) < 2 * areaOf(box)),
    );
    const label = labelOf(box),
      field = this.fieldWith(box);
    const adding = (label ? `Add as “${label}”` : "Add this value") + (this.meansList(box) ? " from every item" : "");
    const action = this.correcting ? `Use as ${this.correcting}` : field ? `This is ${field.name}` : adding;
    return [
      html("p", {}, box.text.length > 80 ? `${box.text.slice(0, 80)}…` : box.text || "A picture"),
      html("small", {}, action),
    ];
  }

  // A value that a field has already is not added twice, but it can be read in another way.
  take(box) {
    const { studio } = this;
    this.pointer.tip.hidden = true;
    if (box === this.pending) return;
    const field = !this.correcting && this.fieldWith(box);
    if (!field) return this.add(box);
    const others = readingsOf(box).filter((read) => read !== field.reads);
    studio.say(
      `This is ${field.name} already.`,
      others.map((read) => button(`Add its ${READINGS[read]} too`, () => this.add(box, { read }))),
    );
  }

  fieldWith(box) {
    const { sheet, fields } = this.studio.rows;
    const isBox = (mark) => ["x1", "y1", "x2", "y2"].every((edge) => mark[edge] === box[edge]);
    const has = (row, column) => !row.cells[column].matches(".null") && row.cellMarks[column].some(isBox);
    return fields.find((_, column) => sheet?.rows.some((row) => has(row, column)));
  }

  correct(field, lead = "") {
    this.studio.say(`${lead}Click the right value for ${field} on the page.`, [
      button("Cancel", () => this.studio.say()),
    ]);
    this.correcting = field;
    this.studio.view.scroller.focus();
  }

  // `choices` are what the user has changed about an earlier click: {read, isList, before, isFresh}.
  add(box, choices = { field: this.correcting }) {
    const { studio } = this,
      snapshot = studio.snapshot.id;
    const records = this.recordsOf(box);
    this.pending = box;
    studio
      .change(async () => {
        const before = choices.before ?? {
          draft: studio.draft,
          row: this.rowOf(box),
          fields: studio.rows.fields,
          isList: studio.rows.isList,
        };
        const draft = choices.isFresh ? { query: "" } : before.draft,
          row = choices.isFresh ? null : before.row;
        const inList = records.length > 0 && !box.others.own;
        const isList = choices.isList ?? (choices.field && !before.isList ? false : this.meansList(box));
        const read =
          choices.read ??
          usualReading(
            box,
            before.fields.find(({ name }) => name === choices.field),
            draft,
          );
        const { kind, number, x1, y1 } = box,
          record = records[0]?.number ?? null;
        const click = { snapshot, field: choices.field ?? null, kind, number, x1, y1, read, record };
        const label = read === "href" ? `${labelOf(box)} url`.trim() : labelOf(box);
        const taught = await ask("teach", { draft, click, label, row, is_list: isList });

        const again = (title, more, other = box) =>
          button(title, () => this.add(other, { ...choices, read, isList, before, ...more }));
        const others = readingsOf(box)
          .filter((each) => each !== read)
          .map((each) => again(`As ${READINGS[each]}`, { read: each }));
        if (records.length && !before.isList)
          others.push(again(isList ? "Only this one" : "Every one in its list", { isList: !isList }));
        else if (inList && !isList)
          others.push(again("Start a new query with its list", { isList: true, isFresh: true }));
        const whole =
          kind === "Text" && studio.loaded.boxes.find((each) => isLabelled(each) && holds(each, centreOf(box)));
        if (whole) others.push(again("The whole value", { read: undefined }, whole));
        const scope = before.isList && !isList ? ", the same in every row" : "";
        return {
          draft: taught,
          said: [`${choices.field ? "Changed" : "Added"} ${taught.changed}${scope}.`, choices.field ? [] : others],
        };
      })
      .then(() => (this.pending = null));
  }

  recordsOf(box) {
    const records = this.studio.loaded.boxes.filter((each) => each.kind === "Record" && holds(each, centreOf(box)));
    return records.filter((each) => each.surface === box.surface).sort((a, b) => areaOf(a) - areaOf(b));
  }

  // A value stands for its like in the query's own list, in the main list, or at first in any list that is long.
  meansList(box) {
    const { rows, loaded } = this.studio;
    if (rows.isList) return this.rowOf(box) !== null;
    const sizeOf = ({ list }) =>
      loaded.boxes.filter((each) => each.kind === "Record" && each.others.list === list).length;
    return (
      !box.others.own &&
      this.recordsOf(box).some(({ others }) => others.main || (!rows.sheet && sizeOf(others) >= LONG_LIST))
    );
  }

  // The row of the query whose own box holds this one, or is alone in a record with it.
  rowOf(box) {
    const { sheet, isList } = this.studio.rows;
    if (!isList || !sheet) return null;
    for (const area of [null, ...this.recordsOf(box)]) {
      const found = sheet.rows.filter(
        ({ own }) => own && (area ? holds(area, centreOf(own)) : holds(own, centreOf(box))),
      );
      if (found.length === 1) return found[0].index;
    }
    return null;
  }
}

const isLabelled = (box) => box.kind === "Field" && box.others.label;

// What can be clicked: phrases and pictures. A labelled value stands in for a phrase that says the same.
function valuesAmong(boxes) {
  const sameAs = ({ text, y1 }) => `${y1} ${text}`;
  const phrases = boxes.filter((box) => box.kind === "Text"),
    said = new Set([...phrases, ...boxes.filter((box) => box.kind === "Part")].map(sameAs));
  const fields = boxes.filter((box) => isLabelled(box) && said.has(sameAs(box))),
    byText = Map.groupBy(fields, sameAs);
  const others = phrases.filter((box) => !byText.get(sameAs(box))?.some((field) => overlap(field, box)));
  const pictures = boxes.filter((box) => box.kind === "Match" && box.others.src && box.y2 - box.y1 >= SMALLEST_PICTURE);
  return [...fields, ...others, ...pictures].sort(
    (a, b) => Math.round(a.y1 / 12) - Math.round(b.y1 / 12) || a.x1 - b.x1,
  );
}

// It is empty if nothing suggests a name.
function labelOf({ text, tag, font_size, others }) {
  if (others.label) return others.label;
  if (!text) return "picture";
  if (text.length < 20 && /\p{Sc}/u.test(text)) return "price";
  return /^h\d$/.test(tag) || others.href || font_size >= 22 || (others.bold && /\p{L}{4}/u.test(text)) ? "title" : "";
}

function readingsOf({ text, others }) {
  const isDate = /\d{4}/.test(text) && text.length < 50 && /\d\D+\d/.test(text);
  return [
    text && "text",
    !isDate && /^\D{0,12}\d[\d.,\s]*\D{0,12}$/.test(text) && "number",
    isDate && "date",
    others.src && "src",
    others.href && "href",
  ].filter(Boolean);
}

// A field that is being corrected keeps its way of reading.
function usualReading(box, field, draft) {
  const wanted = field && (draft.clicks?.find((click) => click.field === field.name)?.read ?? field.reads);
  return wanted ?? readingsOf(box)[0];
}

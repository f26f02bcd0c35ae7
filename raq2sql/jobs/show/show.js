// The page on one side, and the query and its rows on the other. A row turns to its own snapshot.

const KINDS = {
  Match: "element, for Match",
  Text: "phrase, for Text",
  Part: "part of a phrase, for Text",
  Field: "labelled value, for Field",
  Record: "record, for Record",
  Section: "section, for Section",
};

function start() {
  const result = readBlock("result");
  const sheets = result.sheets.map((sheet) => readSheet(result, sheet));
  const loaded = remembered(loadSheet);
  const view = new PageView("The page"),
    legend = html("div", { class: "legend" });
  let current = null;

  const list = new RowList("Rows", (row, column) => {
    if (row) turnTo(row.sheet);
    goToRow(view, row, column);
  });
  const pointer = new BoxPointer(view, {
    boxes: () => loaded(current).boxes,
    stops: () => loaded(current).phrases,
    choose: chooseBox,
    activate: (box) => pointer.pin(Boolean(box) && !pointer.isPinned),
    describe(box) {
      // Anything in a record belongs to its row.
      const record = loaded(current).boxes.findLast((each) => each.kind === "Record" && holds(each, centreOf(box)));
      lightRowsOf(view, list, (box.marks.length || !record ? box : record).marks);
      return propertiesOf(box);
    },
  });

  function turnTo(sheet) {
    if (sheet === current) return;
    pointer.dismiss();
    current = sheet;
    fill(
      view.caption,
      html("bdi", { title: sheet.page }, sheet.page.includes("://") ? sheet.page : sheet.name),
      html("time", {}, sheet.time),
    );
    view.show(loaded(sheet).page, sheet.marks);
    fill(
      legend,
      result.variables.map(({ name }, variable) => {
        const marks = sheet.marks.filter((mark) => mark.variable === variable);
        const goThere = () => view.goTo(marks);
        const chip = button([`${name} `, html("b", {}, marks.length.toLocaleString("en"))], goThere, {
          class: `${colourOf(variable)} ${marks.length ? "" : "absent"}`,
          onfocus: goThere,
        });
        onPointerMoved(chip, () => list.isHeld || goThere());
        return chip;
      }),
    );
  }

  const total = counted(
    sheets.reduce((sum, sheet) => sum + sheet.row_count, 0),
    "row",
  );
  document.body.append(
    view.element,
    html(
      "aside",
      {},
      html(
        "details",
        { open: true },
        html("summary", {}, "Query"),
        html("pre", { class: "query" }, colouredQuery(result.query.trimEnd(), result.variables)),
      ),
      legend,
      html("h2", {}, total, sheets.length > 1 && ` from ${sheets.length} snapshots`),
      html(
        "div",
        { class: "notices" },
        result.notices.map((notice) => html("p", { class: "notice" }, notice)),
      ),
      list.element,
    ),
  );
  list.show(
    result.fields.map((field) => fieldHeading(field, field.name)),
    sheets.flatMap((sheet) => rowsOf(sheet, sheets)),
  );
  turnTo(sheets[0]);
  view.reveal(sheets[0].rows[0]?.marks ?? sheets[0].marks);
}

function loadSheet(sheet) {
  const data = readBlock(sheet.id),
    marks = Map.groupBy(sheet.marks, (mark) => mark.key);
  const boxes = readBoxes(data.boxes).map((box) => ({ ...box, marks: marks.get(box.key) ?? [] }));
  return {
    page: readPage(data),
    boxes: boxes.filter((box) => box.kind === "Match" || box.kind === "Text" || box.marks.length),
    phrases: boxes.filter((box) => box.kind === "Text"),
  };
}

function rowsOf(sheet, sheets) {
  const isRepeated = sheets.some((other) => other !== sheet && other.page === sheet.page);
  const source = {
    kind: "source",
    across: [html("bdi", {}, sheet.name), " ", isRepeated && html("time", {}, sheet.time)],
  };
  const rows = [...(sheets.length > 1 ? [source] : []), ...sheet.rows, ...sheet.ending, ...sheet.reasons];
  return rows.map((row) => Object.assign(row, { sheet }));
}

// The smallest box, but a phrase before its elements, and a marked box before others of the same text.
function chooseBox(under) {
  const best = under.find((box) => box.kind !== "Match" && box.text.includes(under[0].text || "\0")) ?? under[0];
  return under.find((box) => box.marks.length && (box === under[0] || box.text === best.text)) ?? best;
}

function propertiesOf({ kind, text, tag, font_size, color, others, marks, x1, y1, x2, y2 }) {
  const facts = {
    tag,
    ...others,
    font_size,
    color,
    "x1, x2": `${x1}, ${x2}`,
    "y1, y2": `${y1}, ${y2}`,
    "width, height": `${x2 - x1}, ${y2 - y1}`,
  };
  return [
    html(
      "header",
      {},
      marks.map((mark) => html("span", { class: `chip ${mark.colour}` }, mark.label)),
      KINDS[kind],
    ),
    html("p", { class: text ? null : "null" }, text || "no text"),
    html(
      "dl",
      {},
      Object.entries(facts).map(([name, value]) => [html("dt", {}, name), html("dd", {}, String(value))]),
    ),
  ];
}

// The changes above, and under them the two versions of the page that the row pointed at belongs to.

const SIGNS = { added: "+", removed: "−", changed: "~" };

function start() {
  const report = readBlock("report"),
    pageOf = remembered((id) => readPage(readBlock(id)));
  const views = report.sides.map((title) => new PageView(title));
  for (const view of views) view.onZoom = (zoom) => views.forEach((each) => each.zoomTo(zoom));
  let current = null;

  function turnTo(comparison) {
    if (comparison === current) return;
    current = comparison;
    comparison.versions.forEach(({ id, page, time, note }, side) => {
      fill(
        views[side].caption,
        html("b", {}, report.sides[side]),
        html("time", { title: page }, time && `${time} · ${page}`),
      );
      const marks = comparison.rows.flatMap((row) => row.marks[side]).filter((mark) => mark.colour in SIGNS);
      views[side].show(note ? null : pageOf(id), marks, note);
    });
  }

  // A side that lacks the row goes to where it would stand.
  function goTo(row, column) {
    if (row) turnTo(row.comparison);
    views.forEach((view, side) => {
      const marks = row?.marks[side] ?? [],
        aimed = marks.filter((mark) => mark.column === column - 1);
      view.goTo(
        marks.filter((mark) => mark.colour !== "same" || aimed.includes(mark)),
        aimed,
      );
      if (row && !marks.length) view.reveal(row.marks[1 - side]);
    });
  }

  const list = new RowList("Changes", goTo);
  const rows = report.comparisons.flatMap(readComparison);
  const queries = report.queries.map((query) => html("pre", { class: "query" }, colouredQuery(query, [])));
  document.body.append(
    html(
      "header",
      {},
      html("h1", {}, report.summary),
      html("details", {}, html("summary", {}, queries.length > 1 ? "The queries" : "The query"), queries),
      report.notes.map((note) => html("p", {}, note)),
    ),
  );
  if (!rows.length) return document.body.append(html("p", { class: "empty" }, "Nothing changed."));
  document.body.append(
    list.element,
    html(
      "div",
      { class: "sides" },
      views.map((view) => view.element),
    ),
  );
  const headings = [
    html("th", {}),
    ...report.fields.map((name) => html("th", {}, name)),
    html("th", { class: "filler" }),
  ];
  list.show(headings, rows);
  list.table.tHead.hidden = !rows.some((row) => row.cells);
  list.point({ row: rows[1]?.comparison === rows[0].comparison ? rows[1] : rows[0], column: 0 });
}

function readComparison(comparison) {
  const readMarks = (sides) =>
    sides.map((marks) => marks.map(({ place, ...mark }) => ({ ...readPlace(place), ...mark })));
  const { label, colour, page, times, causes, changes, notes } = comparison;
  comparison.rows = [
    ...causes.map(({ message, marks }) => ({ kind: "cause", across: message, marks: readMarks(marks) })),
    ...changes.map(({ kind, cells, marks }) => ({
      kind,
      cells: [html("td", { class: "sign", title: kind }, SIGNS[kind]), ...cells.map(changeCell), html("td")],
      marks: readMarks(marks),
    })),
  ];
  const marks = comparison.rows[0]?.marks ?? [[], []];
  const heading = [html("span", { class: `status ${colour}` }, label), html("bdi", {}, page), html("small", {}, times)];
  const rows = [
    { kind: "source", across: heading, marks },
    ...comparison.rows,
    ...notes.map((note) => ({ kind: "null", across: note, marks })),
  ];
  return rows.map((row) => Object.assign(row, { comparison }));
}

function changeCell({ now, was, shown }) {
  if (was === undefined && !shown) return valueCell(now);
  const value = (tag, text) => html(tag, { class: text === null && "null" }, html("bdi", {}, text ?? "null"));
  const remark = shown && html("small", {}, ` (last reported as ${was ?? now}; the version before shows ${shown})`);
  return html(
    "td",
    {},
    html("div", { class: "long" }, was === undefined ? now : [value("del", was), " → ", value("ins", now)], remark),
  );
}

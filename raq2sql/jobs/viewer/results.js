// A query's rows and marks, from the data of show/sheets.py, and the query in its variables' colours.

const COLOURS = 10;
const colourOf = (variable) => (variable == null ? "" : `c${variable % COLOURS}`);
// A string, a comment, or a word. A word after one of . @ $ or before a colon is no variable.
const TOKEN = /("[^"]*"|'[^']*')|(#.*)|([.@$]?[\p{L}\p{N}_]+(?:\s*:(?!=))?)|[^]/gu;
const KEYWORD = /^(for|in|let|where|return|otherwise|and|or|not|is|first|next|nearest|largest|all)$/;

// Python counts characters, and JavaScript their UTF-16 units.
const offsetsOf = (text, span) => span.map((at) => [...text].slice(0, at).join("").length);

function* lookupsIn(text, name) {
  if (!/[)\]]$/.test(name)) return;
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) yield [at, at + name.length];
}

// `fault` is a span to underline. A lookup that is written in place takes its colour as a whole.
function colouredQuery(text, variables, fault) {
  const names = variables.map((variable) => variable.name);
  const spans = variables.map(({ name, span }) => [...(span ? [offsetsOf(text, span)] : []), ...lookupsIn(text, name)]);
  const [faultStart, faultEnd] = fault ? offsetsOf(text, fault) : [];
  return [...text.matchAll(TOKEN)].map(({ 0: token, 1: string, 2: comment, index }) => {
    const inline = spans.findLastIndex((own) => own.some(([start, end]) => start <= index && index < end));
    const variable = inline >= 0 ? inline : names.indexOf(token);
    const kind =
      variable >= 0
        ? colourOf(variable)
        : string
          ? "string"
          : comment
            ? "comment"
            : KEYWORD.test(token)
              ? "keyword"
              : "";
    const node = kind ? html("span", { class: kind }, token) : token;
    return index < faultEnd && faultStart < index + token.length ? html("mark", {}, node) : node;
  });
}

// Gives the sheet its marks, and its rows for a RowList. `fix` makes a button for a hint that has an edit.
function readSheet({ variables, fields }, sheet, fix = () => null) {
  const marks = sheet.marks.map(([variable, key, ...place]) => ({
    ...readPlace(place),
    variable,
    key,
    colour: colourOf(variable),
    label: variables[variable].name,
    rows: [],
  }));
  const rows = sheet.rows.map(({ texts, bound, own, behind }, index) => ({
    index,
    cells: texts.map((text, column) => valueCell(text, fields[column].type)),
    marks: bound.map((at) => marks[at]),
    own: marks[own[0]], // of the `for` that it is a row of
    cellMarks: behind.map((each) => each.map((at) => marks[at])),
  }));
  for (const row of rows) for (const mark of row.marks) mark.rows.push(row);
  const note = (kind, across, lit = []) => ({ kind, across, marks: lit });
  const reasons = sheet.reasons.map(({ wording, outcome, hints }) =>
    note(
      "reason",
      [
        html("code", {}, wording),
        ` ${outcome}`,
        hints.map((hint) => html("p", {}, hint.message, " ", hint.edited && fix(hint.edited))),
      ],
      marks.slice(0, 200),
    ),
  );
  const left = sheet.row_count - rows.length;
  return {
    ...sheet,
    marks,
    rows,
    reasons,
    ending: left ? [note("null", `and ${counted(left, "more row")}, not drawn`)] : [],
  };
}

const goToRow = (view, row, column) => view.goTo(row?.marks ?? [], row?.cellMarks?.[column] ?? []);

// Lights the rows that have one of these marks, unless a row is held.
function lightRowsOf(view, list, marks) {
  if (list.isHeld) return;
  const rows = [...new Set(marks.flatMap((mark) => mark.rows))];
  list.light(rows);
  view.light(rows.length === 1 ? rows[0].marks : marks);
  rows[0]?.element.scrollIntoView({ block: "nearest" });
}

const fieldHeading = ({ type, variable }, ...content) =>
  html("th", { class: `${type} ${colourOf(variable)}` }, content);

// The edit that mends the query, over the version that it read and the one on which it broke.

const MEND_TITLES = {
  mended: "This edit reads both versions",
  unsure: "No edit is sure enough to offer",
  unbroken: "Nothing is broken: the value is just not there",
};

function showMend(studio, good) {
  return studio.whileBusy(async () => {
    const mend = await ask("mend", { query: studio.draft.query, old: good.id, new: studio.snapshot.id });
    const pages = await Promise.all(mend.result.sheets.map((sheet) => studio.load(sheet.id)));
    const { result, status } = mend;
    const sides = result.sheets.map((sheet, side) =>
      mendSide(result, readSheet(result, sheet), pages[side].page, side ? "Now" : "Before"),
    );
    const apply = () => {
      dialog.close();
      studio.change(async () => ({ draft: { query: result.query }, said: ["Mended."] }));
    };
    const dialog = html(
      "dialog",
      { "aria-label": "Mend", onclose: () => dialog.remove() },
      html(
        "header",
        {},
        html("h1", {}, MEND_TITLES[status]),
        button("Close", () => dialog.close()),
        status === "mended" && button("Apply the edit", apply, { class: "primary", autofocus: true }),
      ),
      html(
        "div",
        { class: "edits", tabindex: 0 },
        html(
          "div",
          {},
          [...mend.causes, ...mend.doubts].map((text) => html("p", { class: "notice" }, text)),
        ),
        html(
          "div",
          {},
          mend.edits.map(({ was, now, evidence }) => [
            html("pre", { class: "query" }, was && [html("del", {}, was), " → "], html("ins", {}, now.trim())),
            evidence.map((text) => html("p", {}, text)),
          ]),
        ),
      ),
      sides.map((side) => side.element),
    );
    document.body.appendChild(dialog).showModal();
    for (const side of sides) side.show();
  });
}

function mendSide(result, sheet, page, title) {
  const view = new PageView(title),
    list = new RowList(`Rows ${title.toLowerCase()}`, (row, column) => goToRow(view, row, column));
  fill(view.caption, html("bdi", {}, title), html("time", { title: sheet.page }, `${sheet.name} · ${sheet.time}`));
  function show() {
    list.show(
      result.fields.map((field) => fieldHeading(field, field.name)),
      [...sheet.rows, ...sheet.ending, ...sheet.reasons],
    );
    view.show(page, sheet.marks);
    view.goTo(sheet.rows[0]?.marks ?? []);
  }
  return { element: html("div", { class: "side" }, view.element, list.element), show };
}

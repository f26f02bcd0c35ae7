// The query's rows on the page in view, with the ways to rename, remove and correct its fields.

class RowsPanel {
  sheet = null;
  fields = [];
  isList = false;

  constructor(studio) {
    this.studio = studio;
    this.list = new RowList("Rows", (row, column) => {
      goToRow(studio.view, row, column);
      this.offerActions();
    });
    this.notices = html("div", { class: "notices" });
    this.banner = html("div");
    this.empty = html("p", { class: "empty" }, "No rows yet. Click a value on the page.");
    this.actions = html("div", { class: "actions" });
    this.element = html(
      "div",
      { class: "panel" },
      this.banner,
      this.notices,
      this.empty,
      this.list.element,
      this.actions,
    );
  }

  // With no result, the query is empty.
  show(result) {
    const { studio } = this,
      focused = this.element.contains(document.activeElement);
    const fix = (query) => button("Apply", () => studio.change(async () => ({ draft: { query } })));
    this.sheet = result && readSheet(result, result.sheets[0], fix);
    this.fields = result?.fields ?? [];
    this.isList = Boolean(result?.is_list);
    this.element.classList.remove("stale");
    this.actions.inert = false;
    this.empty.hidden = Boolean(result);
    fill(this.banner);
    fill(
      this.notices,
      result?.notices.map((notice) => html("p", { class: "notice" }, notice)),
    );
    const { rows = [], ending = [], reasons = [] } = this.sheet ?? {};
    for (const row of rows) for (const mark of row.cellMarks.flat()) mark.isValue = true;
    this.list.show(
      this.fields.map((field) => this.heading(field)),
      rows.length > 1 ? [...reasons, ...rows, ...ending] : [...rows, ...reasons],
    );
    this.offerActions();
    if (focused) (this.list.tabStop ?? studio.editor.input).focus();
  }

  heading(field) {
    const { studio } = this,
      { name } = field;
    const edit = (request, more, said) =>
      studio.change(async () => ({ draft: await ask(request, { draft: studio.draft, field: name, ...more }), said }));
    const input = html("input", {
      value: name,
      size: Math.max(2, name.length),
      spellcheck: "false",
      "aria-label": `Rename ${name}`,
      title: "Rename",
    });
    input.addEventListener("input", () => (input.size = Math.max(2, input.value.length)));
    input.addEventListener("keydown", (event) => event.key === "Escape" && (input.value = name));
    input.addEventListener("change", () => edit("rename", { name: input.value.trim() }));
    const remove = button("×", () => edit("remove", {}, [`Removed ${name}.`]), {
      "aria-label": `Remove ${name}`,
      title: "Remove",
    });
    return fieldHeading(field, html("div", {}, input, remove));
  }

  offerActions() {
    const { studio, list } = this,
      { row, column } = list.current ?? {};
    const isChosen = row?.cells && (list.isHeld || list.table.contains(document.activeElement));
    this.actions.hidden = !this.sheet?.rows.length;
    if (!isChosen)
      return fill(this.actions, html("small", {}, "Is something wrong? Click it in the rows to correct it."));
    const { name } = this.fields[column];
    const markWrong = (field) => () =>
      studio.change(async () => {
        const draft = await ask("mark_wrong", {
          draft: studio.draft,
          snapshot: studio.snapshot.id,
          row: row.index,
          field,
        });
        if (draft.is_honoured)
          return { draft, said: [field ? `Changed the rule for ${field}.` : "Left that row out."] };
        return { draft, next: () => studio.picker.correct(field, "No other rule was found. ") };
      });
    fill(
      this.actions,
      button("Wrong value", markWrong(name), { disabled: row.cells[column].matches(".null") }),
      this.isList && button("Wrong row", markWrong(null)),
      button("Point at the right value", () => studio.picker.correct(name)),
    );
  }

  offerMend(good, lacks) {
    const other = good.is_earlier ? `its version of ${good.time}` : good.name;
    fill(
      this.banner,
      html(
        "p",
        { class: "notice banner" },
        html("span", {}, `This page lacks ${lacks.join(", ")}, unlike ${other}.`),
        button("Mend…", () => showMend(this.studio, good), { class: "primary" }),
      ),
    );
  }
}

// The ways out of the studio: the saved file, downloads, the command and the SQL.

async function saveQuery(studio, was = studio.saved) {
  const query = `${studio.draft.query.trimEnd()}\n`,
    { file } = studio.opening;
  if (await ask("save", { query, was })) {
    studio.saved = query;
    studio.say(`Saved ${file}.`);
  } else {
    const overwrite = button("Save over it", () => studio.whileBusy(() => saveQuery(studio, null)));
    studio.say(`${file} was changed elsewhere since you opened it.`, [overwrite], "failure");
  }
  studio.showState();
}

async function downloadRows(studio, format) {
  const { text, count } = await ask("download", { query: studio.draft.query, is_csv: format === "csv" });
  const name = studio.opening.file.replace(/^.*[\\/]/, "").replace(/\.raq$/i, `.${format}`);
  const address = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
  studio.say(`Downloaded ${counted(count, "row")} as ${name}.`);
}

function commandPanel(studio, sql) {
  const part = (title, text) =>
    html(
      "section",
      {},
      html(
        "h2",
        {},
        title,
        button("Copy", () => navigator.clipboard.writeText(text).then(() => studio.say("Copied.")), { class: "link" }),
      ),
      html("pre", { class: "query" }, text),
    );
  return [
    part("Once the query is saved, this runs it", studio.opening.command),
    sql && part("The same in DuckDB's SQL, on a store", sql),
  ];
}

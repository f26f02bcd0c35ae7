// How the query does on each snapshot. Those that lack a value come first.

function pagesPanel(studio, outcomes = {}) {
  const lacksOf = ({ id }) => outcomes[id]?.lacks ?? [];

  function entry(snapshot) {
    const outcome = outcomes[snapshot.id],
      lacks = lacksOf(snapshot);
    const trouble = outcome?.rows === 0 ? "no rows" : lacks.length > 0 && `lacks ${lacks.join(", ")}`;
    const content = [
      html("bdi", { title: snapshot.page }, studio.nameOf(snapshot)),
      html("span", { class: "warning" }, trouble),
      html("small", {}, outcome?.rows ? counted(outcome.rows, "row") : null),
    ];
    const turn = () => studio.turnTo(snapshot).then(() => studio.tabs.select(outcome ? "Rows" : "On this page"));
    return button(content, turn, { class: "offer", "aria-current": snapshot === studio.snapshot && "page" });
  }

  const { snapshots, left_out, notices } = studio.opening;
  return [
    notices.map((notice) => html("p", { class: "notice" }, notice)),
    html("section", {}, snapshots.toSorted((a, b) => lacksOf(b).length - lacksOf(a).length).map(entry)),
    left_out > 0 &&
      html(
        "p",
        { class: "empty" },
        `${counted(left_out, "more snapshot")} can be reached with --page. Downloads include them.`,
      ),
  ];
}

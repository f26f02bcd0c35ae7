// What the page offers with no query. Pointing at an offer shows it on the page, and a click gives its rows.

const OFFER_GROUPS = { field: "Fields", table: "Tables", list: "Lists", section: "Sections" };
const FIRST_OFFERS = 5;

function offersPanel(studio, { offers, boxes }) {
  const boxesOf = ({ kind, number }) =>
    boxes.filter((box) =>
      kind === "table" || kind === "list"
        ? box.kind === "Record" && box.others[kind] === number
        : box.kind.toLowerCase() === kind && box.number === number,
    );

  function entry(offer) {
    const show = () => studio.view.goTo(boxesOf(offer).map((box) => ({ ...box, colour: "c0" })));
    const take = () => (offer.kind === "field" ? studio.picker.take(boxesOf(offer)[0]) : studio.takeOffer(offer));
    const content = [
      html("bdi", { title: offer.title }, offer.title),
      html("span", {}, offer.detail),
      html("small", {}, offer.size),
    ];
    const made = button(content, take, { class: "offer", onfocus: show });
    onPointerMoved(made, show);
    return made;
  }

  function group([kind, items]) {
    const entries = html("div", {}, items.slice(0, FIRST_OFFERS).map(entry));
    const more =
      items.length > FIRST_OFFERS + 1 &&
      button(`Show ${items.length - FIRST_OFFERS} more`, showRest, { class: "link more" });
    function showRest() {
      for (const item of items.slice(FIRST_OFFERS)) entries.append(entry(item));
      if (more) entries.children[FIRST_OFFERS].focus();
      if (more) more.remove();
    }
    if (!more) showRest();
    const takeAll =
      kind === "field" &&
      items.length > 1 &&
      button(`Take all ${items.length}`, () => studio.takeOffer({ kind: "fields", number: 0 }), { class: "link" });
    return html("section", {}, html("h2", {}, OFFER_GROUPS[kind], takeAll), entries, more);
  }

  if (!offers.length)
    return html(
      "p",
      { class: "empty" },
      "No fields, tables, lists or sections were found here. You can still click any text on the page.",
    );
  // What the page is about comes first, after a few fields.
  const rank = ([kind, items]) => (items.some((item) => item.main) ? 1 : kind === "field" ? 0 : 2);
  return [...Map.groupBy(offers, (offer) => offer.kind)].sort((a, b) => rank(a) - rank(b)).map(group);
}

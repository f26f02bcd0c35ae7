// Opening what is closed, for --expand: <details>, accordions and "Show more".

const MORE = new RegExp("^[^\\p{L}]*(" + [
  "((show|read|see|view|load|display) )?(\\d+ )?more( \\p{L}+){0,2}",
  "(show|see|view|read|expand) (all|full|the (rest|full))( [\\p{L}\\d]+){0,2}",
  "expand|continue reading", // English
  "mehr( \\p{L}+)?|weiterlesen|(alle|alles|weitere)( [\\p{L}\\d]+)? anzeigen", // German
  "(voir|afficher|lire|en savoir) (plus|tout|la suite)|tout afficher", // French
  "(ver|mostrar|leer|ler|leia|veja) (más|mais|todo|tudo)", // Spanish and Portuguese
  "(mostra|leggi|vedi) (altro|tutto|di più)", // Italian
  "(toon|lees|bekijk) meer|meer (tonen|lezen|weergeven)", // Dutch
  "(visa|läs|vis|læs|les) mere?", // Swedish, Danish and Norwegian
  "(pokaż|czytaj|zobacz) więcej|rozwiń", // Polish
  "(показать|читать) (ещё|еще|больше|полностью|далее|все)|развернуть", // Russian
  "daha fazla( göster)?|devamını oku", // Turkish
  "عرض المزيد|اقرأ المزيد", // Arabic
  "もっと見る|続きを読む|さらに表示|すべて表示|展开(全部|更多|全文)?|(查看|显示|顯示)更多|더 ?보기", // Japanese, Chinese and Korean
].join("|") + ")[^\\p{L}]*$", "iu");
const offersMore = (element) => textOf(element).length < 200 && MORE.test(cleanText(textOf(element)));

const isDrawn = (element) =>
  method(Element, "checkVisibility")(element, { opacityProperty: true, visibilityProperty: true }) &&
  hasArea(edgesOf(boundsOf(element)), 1);
const isOpen = (panel) => isDrawn(panel) && hasText(panel) &&
  linesIn(panel).next().value?.rect[1] < boundsOf(panel).bottom - 2;
const isWithin = (element, selector) => [element, ...ancestorsOf(element)].some((each) => matches(each, selector));

// What these open lies over the page or in place of a part of it.
const MENUS = "nav, [role=navigation], [role=menu], [role=menubar], [role=combobox], " +
  "[role=tab]:not([aria-expanded]), [aria-haspopup]:not([aria-haspopup=false]), select";

// A control, and the boxes close around it that hold no other text.
const wrappersOf = (control) =>
  [control, ...ancestorsOf(control)].slice(0, 3).filter((each) => textOf(each).trim() === textOf(control).trim());

// The box that a control opens: the one that it names, or else the one after it or after the heading that holds it.
function panelOf(control) {
  const root = control.getRootNode();
  for (const name of attributeNames(control).filter((name) => /^(aria-controls|href|data-.*target)$/.test(name))) {
    const id = attributeOf(control, name).trim().replace(/^#/, "");
    const panel = id && Object.getPrototypeOf(root).getElementById.call(root, id);
    if (panel && !panel.contains(control)) return panel;
  }
  return wrappersOf(control).map(nextElementOf)
    .find((next) => next && !matches(next, "script, style, template, input, dialog") &&
      !(next instanceof SVGElement) && !matches(next, "[aria-expanded], :has(> [aria-expanded]:only-child)")) ?? null;
}

// A control says that it is closed, offers more, or invites a click and stands before text that is not drawn.
function isClosedControl(element) {
  if (!(element instanceof HTMLElement)) return false;
  const expanded = attributeOf(element, "aria-expanded"), [parent] = ancestorsOf(element);
  const points = (each) => getComputedStyle(each).cursor === "pointer";
  const invites = matches(element, "button, a, label, [role=button], [onclick]") ||
    (points(element) && parent && !points(parent));
  if (expanded === "true" || !(expanded === "false" || invites) || !isDrawn(element)) return false;
  if (matches(element, "summary, :disabled") || isWithin(element, MENUS) || leadsAway(element)) return false;
  const panel = panelOf(element);
  if (panel && (matches(panel, DIALOG) || /absolute|fixed/.test(getComputedStyle(panel).position))) return false;
  if (expanded === "false" || offersMore(element)) return true;
  return Boolean(panel) && hasText(element) && hasText(panel) && !isOpen(panel) && headsItem(element);
}

// An accordion's heading starts its item, or takes turns with the panels. "Add to cart" before a hidden notice does
// neither, and a field's label before its error message is no control.
function headsItem(control) {
  if (control instanceof HTMLLabelElement && !/checkbox|radio/.test(control.control?.type)) return false;
  const heading = wrappersOf(control).at(-1), siblings = [...childrenOf(parentOf(heading))].filter(hasText);
  const at = siblings.indexOf(heading), lookOf = (each) => `${tagOf(each)} ${getComputedStyle(each).cursor}`;
  return at === 0 || [at - 2, at + 2].some((other) => siblings[other] && lookOf(siblings[other]) === lookOf(heading));
}

const leadsAway = (control) =>
  isWithin(control, "a[href]:not([href^='#'], [href=''], [href^='javascript:' i]), a[target=_blank]");
const submits = (control) => control instanceof HTMLButtonElement && control.form && control.type !== "button";

// Only a control that says what it does is clicked. "Delete" may stand before a hidden message too, so the
// panel of any other is shown by its style alone.
const mayClick = (control) => !submits(control) && (matches(control, "[aria-expanded]") || offersMore(control));

// A handler may leave the page or submit a form, whatever its control looks like.
let isHeld = false;
function holdPage() {
  if (isHeld) return;
  isHeld = true;
  const cancel = (event) => {
    if (!isHeld) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("submit", cancel, true);
  navigation.addEventListener("navigate", cancel);
}

const clicked = new Map(); // each control's {clicks, copy}, where `copy` is its panel as it was when open

// Takes one step, after which the page is to settle. Says whether it did anything.
function expandNext() {
  holdPage();
  for (const [control, state] of clicked) {
    const panel = state.isAccordion && control.isConnected && panelOf(control);
    if (panel && hasText(panel) && matches(control, "[aria-expanded=true]")) state.copy = panel.cloneNode(true);
  }
  const opened = openDetails(), controls = [...everyElement()].filter(isClosedControl).filter(mayClick);
  let next = controls.filter((control) => !clicked.has(control));
  // An accordion may keep only one panel at a time, so those that came to nothing are opened again in turn.
  if (!next.length) {
    next = controls.filter((control) => {
      const { clicks, isAccordion, copy } = clicked.get(control);
      return isAccordion && clicks < 2 && !copy && !holdsItsText(control);
    }).slice(0, 1);
  }
  for (const control of next) {
    clicked.set(control,
      { clicks: (clicked.get(control)?.clicks ?? 0) + 1, isAccordion: matches(control, "[aria-expanded]") });
    HTMLElement.prototype.click.call(control);
  }
  awaitFrames();
  return opened || next.length > 0;
}

function holdsItsText(control) {
  const panel = panelOf(control);
  return Boolean(panel) && hasText(panel) && !isOpen(panel);
}

const openedDetails = new WeakSet();
function openDetails() {
  const closed = [...everyElement()].filter((element) =>
    element instanceof HTMLDetailsElement && !element.open && !openedDetails.has(element) && !isWithin(element, MENUS));
  for (const details of closed) {
    const name = attributeOf(details, "name"); // only one of a name can be open
    details.removeAttribute("name");
    details.open = true;
    openedDetails.add(details);
    undo.push(() => {
      details.open = false;
      openedDetails.delete(details);
      if (name !== null) details.setAttribute("name", name);
    });
  }
  return closed.length > 0;
}

// Shows the panels that are still closed. It needs none of the page's scripts, so it serves archives and frames too.
function showPanels() {
  openDetails();
  for (const [control, { copy }] of clicked) {
    if (!copy || !control.isConnected || matches(control, "[aria-expanded=true]") || holdsItsText(control)) continue;
    const emptied = panelOf(control);
    const heading = [...ancestorsOf(control)].find((each) => matches(each, "h1, h2, h3, h4, h5, h6"));
    if (emptied && !hasText(emptied)) emptied.replaceWith(copy);
    else (heading ?? control).after(copy);
  }
  clicked.clear();
  // A panel may hold further controls.
  for (const shown = new Set(); ;) {
    const panels = [...everyElement()].filter((element) => isClosedControl(element) && holdsItsText(element))
      .map(panelOf).filter((panel) => !shown.has(panel));
    if (!panels.length) return;
    for (const panel of panels) {
      shown.add(panel);
      const { display } = getComputedStyle(panel);
      const usual = panel instanceof HTMLTableRowElement ? "table-row" : "block";
      force(panel, { transition: "none", display: display === "none" ? usual : display,
        height: "auto", "max-height": "none", "grid-template-rows": "none", opacity: "1", visibility: "visible",
        "content-visibility": "visible", transform: "none" });
    }
  }
}

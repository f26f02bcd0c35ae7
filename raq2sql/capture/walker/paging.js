// Finds the control that leads to the next part of a list. Each link and button is scored by named features.

const WAY_WEIGHTS = {
  saysNextPage: 4, // or "Older posts"
  saysNext: 3,
  saysLoadMore: 3,
  saysMore: 1, // a cut text or a menu may say that too
  isArrow: 1.5,
  isRelNext: 3,
  isNextNumber: 2,
  isAmongNumbers: 1.5,
  isBesideCounter: 1, // "11–20 of 45"
  countsUp: 3, // its address is this one, a page further
  hasPageAddress: 1,
  isInPagination: 1, // as its ARIA label says
  followsList: 1.5,
  shareOfPage: 0.9, // of the text, in the box that it belongs to
  isFastForward: -3, // "»" where there is a "›"
  leadsElsewhere: -3, // it is not called "next", and its address has no page in it
  namesOtherThing: -9, // "Next article", "Last page"
  isInCarousel: -6,
  isAside: -2,
  opensPanel: -3,
  sendsForm: -9, // with something to fill in, as a checkout has
  isUnlikeLast: -2, // a button, where a link led to this part
};
const LEAST_WAY = 3;

// These patterns are slow to compile, and most pages never need them.
const lazyPattern = (source, made) => ({ test: (text) => (made ??= new RegExp(source, "iu")).test(text) });
const wholeLabel = (...words) => lazyPattern(`^(${words.join("|")})$`);
const NEXT = "next|forward|weiter|vor|vorwärts|nächste[rs]?|suivante?s?|siguientes?|próxim[ao]|seguinte|següent|" +
  "successiv[ao]|avanti|prossima|volgende|nästa|næste|neste|seuraava|następn[ay]|dalej|další|ďalš(ia|í)|" +
  "következő|următoa?r(ea|ul)|înainte|sljedeća|sonraki|ileri|επόμεν[ηο]|след(ующая)?|далее|дальше|впер[её]д|далі|" +
  "наступна|следваща|(ال)?تالي(ة)?|بعدی?|הבא|अगला|आगे|ถัดไป|berikutnya|selanjutnya|tiếp( theo)?|sau|次へ?|次の|다음";
const PAGE = "page|results?|seite|p[áàa]gina|sida|side|sivu|strona|str[aá]n(k?a|ica)|oldal|sayfa|σελίδα|страница|" +
  "сторінка|(ال)?صفح[ةه]|ה?עמוד|पृष्ठ|หน้า|halaman|trang|ページへ?|페이지|件";
const SAYS_NEXT = wholeLabel(NEXT, "older");
const SAYS_NEXT_PAGE = wholeLabel(
  `((go to|zur|aller à|ir a|vai alla) (the |la )?)?((${NEXT}) ?(${PAGE})|(${PAGE}) ?(${NEXT}))( ${PAGE})?`,
  "(older|next) (posts|entries|articles|stories|items|products|rows)|ältere (beiträge|artikel|einträge)",
  "articles plus anciens|entradas (más )?antiguas|[下后後]一?[页頁]");
const SAYS_LOAD_MORE = wholeLabel(
  "load (more|next|older).*|((show|see|view) )?more (results|products|items|posts|stories|articles|jobs|rows)",
  "(mehr|weitere).* (laden|ergebnisse.*|produkte.*)|(charger|cargar|carregar|carica) (plus|más|mais|altr[io]).*",
  "(afficher |voir )?plus de (résultats|produits)|(ver |mostrar )?(más|mais) (resultados|produc?tos)",
  "meer laden|laad meer|(ladda|visa) fler.*|(indlæs|vis|last inn) flere.*|(załaduj|wczytaj) więcej",
  "(загрузить|показать) (ещё|еще|больше).*|daha fazla yükle|تحميل المزيد|(加载|載入)更多|(もっと|さらに)読み込む");
const NAMES_OTHER_THING = lazyPattern("(?<!\\p{L})(" + [
  "prev|previous|back|newer|first|last|end|zurück|vorherige|letzte|erste|précédente?|derni[eè]re?|anterior|[úu]ltim[ao]",
  "precedente|vorige|laatste|назад|предыдущая|последняя",
  "article|post|story|product|item|slide|image|photo|picture|video|track|step|question|day|week|month|year",
  "artikel|beitrag|bild|schritt|artículo|entrada|imagen|artigo|articolo",
].join("|") + ")(?!\\p{L})|[上前]一[页頁]|[末尾][页頁]|下一[篇张張]|前へ|最後|次の記事|이전|마지막");
const FORWARD = /^[>›→⟩〉❯▶►▸➔➜⇒＞]$/u, FAST_FORWARD = /^(»|>>|››|≫)$/u;
const CLICKABLE = "a, button, input[type=submit], input[type=button], input[type=image], [role=button], " +
  "[role=link], [onclick]";
const TO_FILL_IN = "input:is(:not([type]), [type=text], [type=email], [type=password], [type=radio]), textarea";

const squeezed = (element) => textOf(element).replace(/\s+/g, " ").trim();
const wordsOf = (label) => label.replace(/[^\p{L}\p{M}]+/gu, " ").trim();
const numberOf = (label) => Number(/^[\s\[(|,]*(?:(?:current )?page )?(\d{1,6})[\s\])|,]*$/i.exec(label)?.[1] ?? NaN);
const around = (element, levels) => [...ancestorsOf(element)].slice(0, levels);
const within = method(Element, "querySelectorAll");

// What it shows, and what it or its icon is called.
function labelsOf(control) {
  const named = [control, ...within(control, "img, svg, i, span")].slice(0, 4).flatMap((each) =>
    ["aria-label", "title", "alt", "value"].map((name) => attributeOf(each, name)?.trim()));
  const drawn = ["::before", "::after"].map((part) => /^"(.+)"$/.exec(getComputedStyle(control, part).content)?.[1]);
  return [squeezed(control), ...named, ...drawn].filter(Boolean);
}

function isControl(element) {
  if (matches(element, CLICKABLE)) return true;
  const points = (each) => each && getComputedStyle(each).cursor === "pointer";
  return childrenOf(element).length < 3 && points(element) && !points(around(element, 1)[0]);
}

const isDisabled = (control) =>
  isWithin(control, ":disabled, [disabled], [aria-disabled=true], [inert]") ||
  getComputedStyle(control).pointerEvents === "none" || getComputedStyle(control).cursor === "not-allowed";

// The address that it leads to, or null if a script does its work.
function addressOf(control) {
  const written = attributeOf(control, "href")?.trim();
  return !written || /^(#|javascript:)/i.test(written) ? null : URL.parse(written, document.baseURI);
}

const PAGE_IN_ADDRESS = /(?<![a-z])(p|pg|page[a-z_]*|pagina|seite|offset|start|from|skip)[=/_-]?\d|[?&](cursor|after)=/i;

// Whether it has one number that is one more than here, or that is 2 where this address has none.
function countsUp(address) {
  const [here, there] = [location, address].map((url) => (url.pathname + url.search).match(/\d+|[^\W\d]+/g) ?? []);
  const [at, ...more] = [...there.keys()].filter((at) => there[at] !== here[at]);
  if (here.length === there.length) return !more.length && +there[at] === +here[at] + 1;
  const others = there.filter((piece) => !here.includes(piece));
  return here.every((piece) => there.includes(piece)) && others.length <= 2 && others.includes("2");
}

// The row of page numbers that a control stands in, as {current, numbers}, or null.
function pagerOf(control, partsRead) {
  for (const box of around(control, 4)) {
    if (squeezed(box).length > 250) break;
    const places = [box, ...within(box, "*")].filter(isDrawn).flatMap((element) =>
      childNodesOf(element).filter(isText).map((node) => ({ element, number: numberOf(textOf(node).trim()) })))
      .filter(({ number }) => number >= 0);
    const numbers = places.map(({ number }) => number), top = (place) => boundsOf(place.element).top;
    if (!numbers.some((number, at) => numbers[at + 1] === number + 1)) continue;
    const isCalendar = places.length >= 28 && places.length <= 42 && top(places[7]) > top(places[0]) + 8;
    return isCalendar ? null : { current: currentOf(places, box) ?? partsRead, numbers };
  }
  return null;
}

// The one number that is marked as current, is no link, leads here, or is drawn unlike all the others.
function currentOf(places, box) {
  const chains = places.map(({ element }) =>
    [element, ...around(element, 2)].filter((each) => each !== box && box.contains(each)));
  const lookOf = (chain) => chain.map((each) => getComputedStyle(each))
    .map((style) => [style.backgroundColor, style.fontWeight, style.borderColor]).join();
  const looks = chains.map((chain) => lookOf(chain));
  for (const isCurrent of [
    (chain) => chain.some((each) => matches(each, "[aria-current]:not([aria-current=false]), [aria-selected=true]")),
    (chain) => !chain.some((each) => isControl(each) && !isDisabled(each) && !matches(each, "a:not([href], [onclick])")),
    (chain) => chain.some((each) => addressOf(each)?.href === location.href),
    (_, at) => places.length > 2 && looks.indexOf(looks[at]) === looks.lastIndexOf(looks[at]),
  ]) {
    const found = places.filter((_, at) => isCurrent(chains[at], at));
    if (found.length === 1) return found[0].number;
  }
  return null;
}

// Whether a box has like children, one under another, that end above the control.
function hasListAbove(box, control) {
  return [box, ...within(box, "*")].some((parent) => {
    if (childrenOf(parent).length < 2 || matches(parent, "nav, nav *")) return false;
    const rows = [...childrenOf(parent)].filter((each) => !each.contains(control) && hasText(each));
    const like = rows.filter((each) => tagOf(each) === tagOf(rows[rows.length >> 1]) && tagOf(each) !== "p")
      .map(boundsOf);
    const gap = like.length > 1 && boundsOf(control).top - like.at(-1).bottom;
    return gap !== false && like.at(-1).top >= like[0].bottom - 2 && like[0].height > 0 && gap > -8 && gap < 200;
  });
}

// Slides lie side by side in a box that cuts them off, or take turns in one place. Arrows are often laid over them.
function isInCarousel(control, home) {
  const hasSlides = (box) => {
    const slides = [...childrenOf(box)].filter((each) => !isControl(each) && tagOf(each) === tagOf(childrenOf(box)[0]));
    const { scrollWidth, clientWidth } = metricsOf(box);
    const isCut = scrollWidth > clientWidth + 40 && clientWidth > 40 && getComputedStyle(box).overflowX !== "visible";
    return (isCut && !within(box, "table, [role=row]").length) ||
      (slides.length > 2 && slides.filter(isDrawn).length === 1 &&
        slides.every((each) => hasText(each) || matches(each, "img, :has(img)")));
  };
  const boxes = around(control, 3).filter((box) => !matches(box, "body, main, html") && !hasListAbove(box, control));
  return isWithin(control, "[aria-roledescription*=carousel i], [aria-roledescription*=slide i]") ||
    (getComputedStyle(control).position === "absolute" && !hasListAbove(home, control)) ||
    boxes.some((box) => [box, ...within(box, ":scope > *, :scope > * > *")].some(hasSlides));
}

function wayFeatures(control, labels, { partsRead, wasLink }) {
  const says = (pattern) => labels.some((label) => pattern.test(wordsOf(label)));
  const address = addressOf(control), isRtl = getComputedStyle(control).direction === "rtl";
  const marks = labels.map((label) => isRtl ? label.replace("←", "→") : label);
  const claims = {
    saysNextPage: says(SAYS_NEXT_PAGE),
    saysNext: says(SAYS_NEXT) && !says(SAYS_NEXT_PAGE),
    saysLoadMore: says(SAYS_LOAD_MORE),
    saysMore: !says(SAYS_LOAD_MORE) && offersMore(control) && !/read|lesen|lire|leer/i.test(labels[0]),
    isArrow: !says(SAYS_NEXT) && marks.some((mark) => FORWARD.test(mark) || FAST_FORWARD.test(mark)),
    isRelNext: matches(control, "[rel~=next i]"),
  };
  if (/^(mailto|tel|sms):/.test(address?.protocol)) return null;
  const number = labels.map(numberOf).find((each) => each >= 0), isNamed = Object.values(claims).some(Boolean);
  const hasPageAddress = Boolean(address) && PAGE_IN_ADDRESS.test(address.pathname + address.search);
  if (!isNamed && number === undefined && !(hasPageAddress && countsUp(address))) return null;
  const pager = pagerOf(control, partsRead), counts = Boolean(address) && countsUp(address);
  const isNextNumber = Boolean(pager) && number === pager.current + 1 && (pager.numbers[0] <= 1 || hasPageAddress);
  if (number !== undefined && !isNextNumber && !isNamed) return null;
  // The strip is the bar that it stands in, and its home the box that this bar belongs to.
  const strip = around(control, 4)
    .findLast((box) => squeezed(box).length < 120 && boundsOf(box).height < 120) ?? control;
  const home = [...ancestorsOf(strip)]
    .find((box) => boundsOf(box).height > boundsOf(strip).height + 30) ?? rootElement();
  const isPaged = hasPageAddress || (counts && Boolean(pager));
  return {
    ...claims,
    isNextNumber,
    isAmongNumbers: Boolean(pager),
    isBesideCounter: /\d ?(of|von|sur|de|di|van|av|из|\/) ?\d/i.test(squeezed(strip)),
    countsUp: counts && isPaged,
    hasPageAddress,
    isInPagination: isWithin(control, "[aria-label*=pagina i], [aria-label*=pager i]"),
    followsList: hasListAbove(home, control),
    shareOfPage: Math.min(1, (home.innerText?.length ?? 0) / (rootElement().innerText?.length || 1)),
    isFastForward: marks.some((mark) => FAST_FORWARD.test(mark)) && !claims.saysNext && !claims.saysNextPage &&
      [...within(strip, CLICKABLE)].map(squeezed).some((text) => FORWARD.test(text) || SAYS_NEXT.test(wordsOf(text))),
    leadsElsewhere: Boolean(address) && !isPaged && !pager && !claims.saysNext && !claims.saysNextPage &&
      address.pathname !== location.pathname && (!claims.isRelNext || wordsOf(labels[0] ?? "").includes(" ")),
    namesOtherThing: !claims.saysNextPage && !claims.saysLoadMore &&
      (says(NAMES_OTHER_THING) || matches(control, "[rel~=prev i], [rel~=last i]")),
    isInCarousel: !address && isInCarousel(control, home),
    isAside: isWithin(control, `aside, [role=complementary], header, ${DIALOG}`),
    opensPanel: matches(control, "[aria-expanded], [aria-haspopup]"),
    sendsForm: control.type === "submit" && control.form?.method === "post" && !pager &&
      within(control.form, TO_FILL_IN).length > 0 && !hasListAbove(home, control),
    isUnlikeLast: wasLink !== null && wasLink !== Boolean(address),
    isPromised: Boolean(pager?.numbers.includes(pager.current + 1)),
  };
}

// The candidates, best first. One that is disabled stays among them, so that no lesser one is taken in its place.
function scoreWays(history) {
  const controls = [...everyElement()].filter((each) =>
    each instanceof HTMLElement && textOf(each).length < 2000 && isControl(each) && isDrawn(each));
  const ways = [];
  for (const [label, alike] of Map.groupBy(controls, (control) => labelsOf(control)[0])) {
    // A control that many rows have, such as "More", is theirs.
    for (const control of label && alike.length > 6 ? [] : alike) {
      const features = wayFeatures(control, labelsOf(control), history);
      if (!features) continue;
      const score = Object.entries(WAY_WEIGHTS).reduce((sum, [name, weight]) => sum + weight * features[name], 0);
      ways.push({ control, features, score });
    }
  }
  // The head's <link> counts unless the page shows what it leads to.
  for (const control of selectAll(document, "link[rel~=next i][href]")) {
    const address = addressOf(control), isShown = ways.some((way) => addressOf(way.control)?.href === address?.href);
    if (!address || isShown) continue;
    ways.push({ control, features: {}, score: WAY_WEIGHTS.isRelNext + WAY_WEIGHTS.countsUp * countsUp(address) });
  }
  return ways.sort((one, other) => other.score - one.score);
}

let wayOn = null;

// Notes the way on and describes it, or gives null at the list's end. With `isChosen`, Python has pointed it out.
function findWayOn(history, isChosen) {
  const best = isChosen ? { control: chosenControl, features: {}, score: Infinity } : scoreWays(history)[0];
  if (!best?.control || best.score < LEAST_WAY || isDisabled(best.control)) return null;
  const { control, features } = best;
  wayOn = [control, ...ancestorsOf(control)].find((each) => matches(each, CLICKABLE)) ??
    within(control, CLICKABLE)[0] ?? control;
  if (isDisabled(wayOn)) return null;
  return {
    address: addressOf(wayOn)?.href ?? null,
    label: squeezed(wayOn),
    adds: SAYS_LOAD_MORE.test(wordsOf(squeezed(wayOn))) || offersMore(wayOn),
    isPromised: Boolean(features.isPromised),
  };
}

// Playwright matches the user's selector in a world of its own, and sends this event to the match.
let chosenControl = null;
function awaitChoice() {
  chosenControl = null;
  const note = (event) => (chosenControl = event.composedPath()[0]);
  addEventListener("raq2sql-chosen", note, { capture: true, once: true });
}

// Clicks it, even under a banner. Says whether the browser is to follow its link.
function takeWayOn() {
  undoDownTo(0);
  isHeld = false;
  forgetScrolling();
  const address = addressOf(wayOn);
  awaitFrames();
  if (wayOn instanceof HTMLLinkElement) return location.assign(address) ?? true;
  wayOn.removeAttribute("target");
  const send = (type) =>
    wayOn.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true, composed: true }));
  ["pointerdown", "mousedown", "pointerup", "mouseup"].forEach(send);
  return send("click") && Boolean(address);
}

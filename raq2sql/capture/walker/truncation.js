// Text that is cut short, as for "Show more". Its box is given its full height before the page is read, so that
// what follows moves down as it would for a reader who asked for the rest.

// A box that hides the end of its content may also be a closed accordion, a slide show or a rolling digit.
// It is cut short if the weights of its features come to ENOUGH.
const CUT_SHORT = {
  clampsLines: 6, // by line-clamp
  splitsParagraph: 2, // its edge runs through one
  fadesOut: 2,
  offersMore: 4, // "Show more", or a control that says it opens the box, stands at its end
  showsTwoLines: 1,
  showsFourLines: 1,
  continuesAlike: 1, // the first text that it hides is set like the last that it shows
  framesOneItem: -3, // its items are each as tall as it is
  isNarrow: -6, // it has room for a few characters
  hidesItsStart: -8,
};
const ENOUGH = 2;
const SQUEEZED_AT_MOST = 0.2;

// The lines of text that flow in an element, in order. Each has its `rect`, its text `node`, the element that is
// the node's `holder`, and the `block` whose line it is.
function* linesIn(element) {
  const waiting = [[element, element, element]];
  while (waiting.length) {
    const [node, holder, block] = waiting.pop();
    if (isText(node)) {
      if (!hasText(node)) continue;
      for (const rect of fragmentsOf(node, 0, node.length)) if (hasArea(rect)) yield { rect, node, holder, block };
    } else if (node instanceof Element) {
      const style = getComputedStyle(node), { display } = style;
      const isApart = /absolute|fixed/.test(style.position) ||
        (style.overflowY !== "visible" && !metricsOf(node).clientHeight && !FLOWING.has(display));
      if (node !== element && (display === "none" || isApart || opacityOf(style) <= FAINTEST)) continue;
      for (const child of drawnChildrenOf(node).reverse()) {
        waiting.push([child, node, FLOWING.has(display) ? block : node]);
      }
    }
  }
}

function isCutShort({ element, style, rect }) {
  const edge = rect[3] - parseFloat(style.borderBottomWidth), shown = [];
  let cut;
  for (const line of linesIn(element)) {
    const [left, top, right, bottom] = line.rect;
    if (right <= rect[0] || left >= rect[2]) continue;
    if (bottom - edge > (bottom - top) / 2) cut = line;
    else shown.push(line);
    if (cut) break;
  }
  if (!cut || !shown.length) return false;
  const last = shown.at(-1), font = fontOf(getComputedStyle(last.holder));
  const lineCount = shown.filter((line, at) => !at || line.rect[1] > shown[at - 1].rect[1] + font.size / 2).length;
  const isPortTall = (item) => Math.abs(boundsOf(item).height - metricsOf(element).clientHeight) <= 2;
  const slideTagsOf = ({ holder }) => {
    const chain = [holder, ...ancestorsOf(holder)];
    return chain.slice(0, chain.indexOf(element)).filter(isPortTall).map((item) => tagOf(item));
  };
  const opens = (part) => matches(part, "[aria-expanded=false]") && panelOf(part) === element;
  const wrapsOn = last.node === cut.node || (last.block === cut.block && lineCount > 1);
  const features = {
    clampsLines: style.webkitLineClamp !== "none",
    splitsParagraph: wrapsOn || edge - cut.rect[1] > font.size / 3,
    fadesOut: fadesOut(element, style, rect),
    offersMore: endingsOf(element).some((part) => isNearEnd(part, rect) && (offersMore(part) || opens(part))),
    showsTwoLines: lineCount >= 2,
    showsFourLines: lineCount >= 4,
    continuesAlike: tagOf(last.block) === tagOf(cut.block) && font === fontOf(getComputedStyle(cut.holder)),
    framesOneItem: !wrapsOn && slideTagsOf(last).some((tag) => slideTagsOf(cut).includes(tag)),
    isNarrow: rect[2] - rect[0] < 3 * font.size,
    hidesItsStart: shown[0].rect[3] <= rect[1] + 1,
  };
  return Object.keys(CUT_SHORT).reduce((score, name) => score + CUT_SHORT[name] * features[name], 0) >= ENOUGH;
}

// The elements that may lie over a box's end or follow it: its last children, and what comes next.
function endingsOf(element) {
  const [parent] = ancestorsOf(element), next = nextElementOf(element) ?? nextElementOf(parent);
  return [...[...childrenOf(element)].slice(-2), next, next && nextElementOf(next)].filter(Boolean);
}

function isNearEnd(part, rect) {
  const { top, bottom, height } = boundsOf(part);
  return height > 0 && bottom > rect[3] - 2 * SCROLL_BAR && top < rect[3] + 2 * SCROLL_BAR;
}

function fadesOut(element, style, rect) {
  const isFade = (of) => of.position !== "static" && of.backgroundImage.includes("gradient(");
  return style.maskImage.includes("gradient(") ||
    ["::before", "::after"].some((side) => isFade(getComputedStyle(element, side))) ||
    endingsOf(element).some((part) => isFade(getComputedStyle(part)) && isNearEnd(part, rect));
}

// Shows the whole of each box that is cut short. Returns those that there is no room for, to be read as panels.
function showWholeTexts(overflowing) {
  const cuts = overflowing.filter((box) => box.hidden[1] > 1 && /hidden|clip/.test(box.overflow[1]) && isCutShort(box))
    .map(({ element }) => element);
  const mark = undo.length, cramped = grow(cuts);
  if (!cramped.size) return [];
  undoDownTo(mark);
  const left = squeeze([...cramped]);
  grow(cuts.filter((cut) => !cramped.has(cut)));
  return left;
}

// The properties that let an element be as tall as its content, and no less tall than it is.
function fullHeightOf(element) {
  const [parent] = ancestorsOf(element), { display, flexDirection } = getComputedStyle(parent);
  const { height, webkitLineClamp, gridTemplateRows } = getComputedStyle(element);
  return { transition: "none", "min-height": height, height: "max-content", "max-height": "none",
    ...(webkitLineClamp !== "none" && { "-webkit-line-clamp": "999999" }),
    ...(/^[\d.]+px$/.test(gridTemplateRows) && { "grid-template-rows": "auto" }),
    ...(display.endsWith("flex") && flexDirection.startsWith("column") && { flex: "0 0 auto" }) };
}

// The element and those around it, up to one that scrolls and so has room for anything.
function surroundingsOf(element) {
  const boxes = [element];
  for (const box of ancestorsOf(element)) {
    if (matches(box, "html, body") || scrolls(getComputedStyle(box).overflowY)) break;
    boxes.push(box);
  }
  return boxes;
}

// How far an element's content reaches beyond it, and how many of the boxes after it lie under it or that content.
function crowdingOf(element) {
  const { scrollHeight, clientHeight } = metricsOf(element), reach = edgesOf(boundsOf(element));
  const spill = scrollHeight - clientHeight, clips = getComputedStyle(element).overflowY !== "visible";
  if (!clips) reach[3] += spill;
  let covered = 0;
  for (let next = nextElementOf(element), left = 12; next && left; next = nextElementOf(next), left--) {
    covered += hasArea(intersect(reach, edgesOf(boundsOf(next))), 2) && hasText(next) && !offersMore(next);
  }
  return { spill, clips, covered };
}

// Lets the boxes grow, and those around them that are then too low. Returns those that cover text or are cut again.
// Each round reads all sizes before it changes any, so that the page is laid out once for the round.
function grow(cuts) {
  const chains = cuts.map(surroundingsOf), all = new Set(chains.flat());
  const measure = () => new Map(Array.from(all, (box) => [box, crowdingOf(box)]));
  const before = measure(), grown = new Set();
  let now = before;
  const spills = (box) => now.get(box).spill > before.get(box).spill + 1;
  for (let next = cuts; next.length;) {
    for (const [box, properties] of next.map((box) => [box, fullHeightOf(box)])) force(box, properties);
    for (const box of next) grown.add(box);
    now = measure();
    next = [...new Set(chains.flatMap((chain) => chain.find((box) => !grown.has(box) && spills(box)) ?? []))];
  }
  const isCramped = (box) => now.get(box).covered > before.get(box).covered || (now.get(box).clips && spills(box));
  return new Set(cuts.filter((_, at) => chains[at].some(isCramped)));
}

// Where nothing can make way, as among cards that are placed absolutely, the whole text is drawn flatter in the same
// room. Returns the boxes whose lines would be too flat to measure.
function squeeze(cuts) {
  const plans = cuts.map((element) => {
    const { clientHeight, scrollHeight } = metricsOf(element), { marginBottom, transform } = getComputedStyle(element);
    const share = clientHeight / scrollHeight;
    return { element, share, properties: { ...fullHeightOf(element), "transform-origin": "top",
      transform: `${transform === "none" ? "" : transform} scaleY(${share})`,
      "margin-bottom": `${parseFloat(marginBottom) - (scrollHeight - clientHeight)}px` } };
  });
  for (const { element, share, properties } of plans) if (share >= SQUEEZED_AT_MOST) force(element, properties);
  return plans.filter(({ share }) => share < SQUEEZED_AT_MOST).map(({ element }) => element);
}

// Text that an SVG <use> draws. No script can enter the browser's own copy, so an equal one is put beside it.

const SVG = "http://www.w3.org/2000/svg";
const INHERITED_BY_USE = setOf("font-family font-size font-style font-weight letter-spacing word-spacing color fill " +
  "fill-opacity stroke stroke-width stroke-opacity text-anchor dominant-baseline direction text-transform visibility");
const copies = new Map(); // by <use>
const allCopies = new WeakSet();
const isCopyOfUsedText = (node) => allCopies.has(node);

function targetOf(use) {
  const [, id] = /^#(.+)/.exec(use.href.baseVal.trim()) ?? [];
  const root = use.getRootNode();
  return id ? Object.getPrototypeOf(root).getElementById.call(root, id) : null;
}

// `path` has the elements that are being used already. The browser draws nothing for one that uses itself.
function usesText(use, path = []) {
  const target = targetOf(use);
  if (!(target instanceof SVGElement) || path.includes(target) || target.contains(use)) return false;
  const inner = target instanceof SVGUseElement ? [target] : [...target.querySelectorAll("use")];
  return target.matches("text, :has(text)") || inner.some((each) => usesText(each, [...path, target]));
}

// The nodes that stand for what a <use> draws: none, unless it draws text.
function copyOfUsedText(use) {
  if (copies.has(use)) return [copies.get(use)];
  if (!hasArea(edgesOf(boundsOf(use))) || !usesText(use)) return [];
  const create = (tag) => method(Document, "createElementNS")(document, SVG, tag);
  let content = targetOf(use).cloneNode(true);
  if (content instanceof SVGSymbolElement) {
    const symbol = content;
    content = create("svg");
    for (const attribute of symbol.attributes) content.setAttributeNodeNS(attribute.cloneNode());
    content.append(...symbol.childNodes);
  }
  if (content instanceof SVGSVGElement) {
    for (const size of ["width", "height"]) {
      if (use.hasAttribute(size)) content.setAttribute(size, use.getAttribute(size));
    }
  }
  const copy = create("g"), style = getComputedStyle(use);
  for (const name of INHERITED_BY_USE) copy.style.setProperty(name, style.getPropertyValue(name));
  copy.append(content);
  use.after(copy);
  // The copy's matrix starts as its parent's, and is made the <use>'s.
  const matrix = DOMMatrix.fromMatrix(copy.getScreenCTM()).inverse().multiply(DOMMatrix.fromMatrix(use.getScreenCTM()));
  copy.style.transform = matrix.translate(use.x.baseVal.value, use.y.baseVal.value).toString();
  copies.set(use, copy);
  allCopies.add(copy);
  undo.push(() => {
    copy.remove();
    copies.delete(use);
  });
  return [copy];
}

// Turns to the snapshot of the row pointed at, and tells what the box under the pointer is.

const figures = [...document.querySelectorAll("figure")];
const groups = [...document.querySelectorAll("tbody")];
const legend = [...document.querySelectorAll(".legend li")];
const tip = document.getElementById("tip");
const outline = document.createElementNS("http://www.w3.org/2000/svg", "rect");
outline.setAttribute("class", "pointed");
const KINDS = {
  Match: "element, for Match",
  Text: "phrase, for Text",
  Part: "part of a phrase, for Text",
  Field: "labelled value, for Field",
  Record: "record, for Record",
  Section: "section, for Section",
};
const sheets = new Map();
let current = 0;
let pointed = null;

const marksOfVariable = (item) => [...figures[current].querySelectorAll(`[id^="m${current}-${item.dataset.variable}-"]`)];

function turnTo(index) {
  figures[current].hidden = true;
  groups[current].classList.remove("current");
  current = index;
  figures[current].hidden = false;
  groups[current].classList.add("current");
  dismiss();
  for (const item of legend) {
    const marks = marksOfVariable(item);
    item.dataset.lights = marks.map((mark) => mark.id).join(" ");
    item.querySelector("b").textContent = marks.length.toLocaleString("en");
    item.classList.toggle("absent", !marks.length);
  }
}

function append(map, key, value) {
  if (!map.has(key)) map.set(key, []);
  map.get(key).push(value);
}

// Read when first needed, so that a file of many pages opens quickly.
function sheet() {
  if (!sheets.has(current)) {
    const [marks, rows] = [new Map(), new Map()];
    for (const mark of figures[current].querySelectorAll(".mark")) append(marks, mark.id.split("-")[2], mark);
    for (const row of groups[current].querySelectorAll("tr:not(:has(.reason))")) {
      for (const id of row.dataset.lights.split(" ")) append(rows, id, row);
    }
    const boxes = JSON.parse(figures[current].querySelector("script").textContent).map(
      ([kind, number, text, x1, y1, x2, y2, tag, font_size, color, others]) => ({
        kind, text, x1, y1, x2, y2, tag, font_size, color, others,
        marks: marks.get((kind === "Part" ? "Text" : kind) + number) ?? [],
      }),
    );
    const isPlain = (box) => box.kind === "Match" || box.kind === "Text";
    sheets.set(current, { boxes: boxes.filter((box) => isPlain(box) || box.marks.length), rows });
  }
  return sheets.get(current);
}

// The smallest box, but a phrase before its elements, and a marked box before others of the same text.
function boxAt(x, y) {
  const area = (box) => (box.x2 - box.x1) * (box.y2 - box.y1);
  const under = sheet().boxes.filter((box) => box.x1 <= x && x < box.x2 && box.y1 <= y && y < box.y2);
  under.reverse().sort((a, b) => area(a) - area(b));
  const best = under.find((box) => box.kind !== "Match" && box.text.includes(under[0].text || "\0")) ?? under[0];
  return under.find((box) => box.marks.length && (box === under[0] || box.text === best.text)) ?? best;
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function describe(box) {
  const { tag, font_size, color, x1, y1, x2, y2 } = box;
  const facts = {
    tag, ...box.others, font_size, color,
    "x1, x2": `${x1}, ${x2}`, "y1, y2": `${y1}, ${y2}`, "width, height": `${x2 - x1}, ${y2 - y1}`,
  };
  const header = element("header", "");
  header.append(...box.marks.map((mark) => element("span", mark.dataset.label, `chip ${mark.classList[1]}`)), KINDS[box.kind]);
  const list = element("dl", "");
  for (const [name, value] of Object.entries(facts)) list.append(element("dt", name), element("dd", value));
  tip.replaceChildren(header, element("p", box.text || "no text", box.text ? "" : "null"), list);
  for (const [name, value] of Object.entries({ x: x1, y: y1, width: x2 - x1, height: y2 - y1 })) outline.setAttribute(name, value);
  if (box.marks.length) outline.remove();
  else figures[current].querySelector(".page").append(outline);

  // Anything in a record belongs to its row.
  const holds = (outer) => outer.kind === "Record" && outer.x1 <= x1 && x2 <= outer.x2 && outer.y1 <= y1 && y2 <= outer.y2;
  const { marks } = (!box.marks.length && sheet().boxes.findLast(holds)) || box;
  const rows = [...new Set(marks.flatMap((mark) => sheet().rows.get(mark.id) ?? []))];
  light(rows, rows.length === 1 ? marksOf(rows[0]) : marks);
  rows[0]?.scrollIntoView({ block: "nearest" });
}

function dismiss() {
  pointed = null;
  tip.hidden = true;
  tip.classList.remove("pinned");
  outline.remove();
}

function follow(event) {
  if (tip.classList.contains("pinned")) return;
  const page = event.target.closest?.(".page");
  const at = page && new DOMPoint(event.clientX, event.clientY).matrixTransform(page.getScreenCTM().inverse());
  const box = at && boxAt(at.x, at.y);
  if (!box) return dismiss();
  if (box !== pointed) describe((pointed = box));
  tip.hidden = false;
  const beside = (pointer, size, room) => Math.max(4, pointer + 18 + size < room ? pointer + 18 : pointer - 18 - size);
  tip.style.left = `${beside(event.clientX, tip.offsetWidth, innerWidth)}px`;
  tip.style.top = `${beside(event.clientY, tip.offsetHeight, innerHeight)}px`;
}

// A click holds the tip still, so that its text can be copied.
function pin(event) {
  if (tip.contains(event.target)) return;
  const wasPinned = tip.classList.contains("pinned");
  dismiss();
  follow(event);
  if (pointed && !wasPinned) tip.classList.add("pinned");
}

function turn(event) {
  const index = groups.indexOf(event.target.closest?.("tbody"));
  if (index >= 0 && index !== current) turnTo(index);
}

function step(event) {
  if (event.key === "Escape") dismiss();
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!move || !event.target.matches("tr")) return;
  const rows = [...document.querySelectorAll("tbody tr")];
  rows[rows.indexOf(event.target) + move]?.focus();
  event.preventDefault();
}

addEventListener("pointerover", turn, true);
addEventListener("focusin", turn, true);
addEventListener("pointermove", follow);
addEventListener("click", pin);
addEventListener("keydown", step);
addEventListener("change", (event) => figures[current].classList.toggle("actual", event.target.checked));
turnTo(0);
const opening = groups[0].querySelector("[data-lights^=m]");
if (opening) reveal(marksOf(opening));

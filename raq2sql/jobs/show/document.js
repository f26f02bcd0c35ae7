// Pointing at an element with data-lights, or focusing it, lights the marks whose ids it lists.

let lit = [];

const marksOf = (source) =>
  source.dataset.lights.split(" ").map((id) => document.getElementById(id)).filter(Boolean);

function light(sources, marks) {
  for (const each of lit) each.classList.remove("lit");
  lit = [...sources, ...marks];
  for (const each of lit) each.classList.add("lit");
}

// In each viewer, the first mark listed always ends in view, and the others do if they fit.
function reveal(marks) {
  for (const viewer of new Set(marks.map((mark) => mark.closest(".viewer")))) {
    if (!viewer) continue;
    const frame = viewer.getBoundingClientRect();
    const boxes = marks.filter((mark) => viewer.contains(mark)).map((mark) => mark.getBoundingClientRect());
    const shift = (start, end) => {
      let [low, high] = [boxes[0][start], boxes[0][end]];
      const room = frame[end] - frame[start] - 48;
      for (const box of boxes) {
        const wider = [Math.min(low, box[start]), Math.max(high, box[end])];
        if (wider[1] - wider[0] <= room) [low, high] = wider;
      }
      if (low >= frame[start] + 16 && high <= frame[end] - 16) return 0;
      return low - frame[start] - 24 - Math.max(0, room - (high - low)) / 2;
    };
    viewer.scrollBy(shift("left", "right"), shift("top", "bottom"));
  }
}

function point(event) {
  const source = event.target.closest?.("[data-lights]");
  if (event.target.closest?.(".page") || (source && lit.length && lit[0] === source)) return;
  const marks = source ? marksOf(source) : [];
  light(source ? [source] : [], marks);
  reveal(marks);
}

addEventListener("pointerover", point);
addEventListener("focusin", point);

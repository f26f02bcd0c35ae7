// Where the lines and the words of a text are drawn.

// Joins the fragments of a text into its lines, and leaves out those that are clipped away.
function visibleLines(fragments, reach) {
  const lines = [];
  let clipped = false;
  for (const fragment of fragments) {
    if (!hasArea(fragment)) continue;
    const shown = intersect(fragment, reach), height = fragment[3] - fragment[1];
    if (height < 2.5 || shown[3] - shown[1] < Math.min(height / 3, 8) ||
      shown[2] - shown[0] < Math.min(fragment[2] - fragment[0], 2) - 0.01) {
      clipped = true;
      continue;
    }
    const last = lines.at(-1);
    if (last && Math.abs(last[1] - shown[1]) < height / 3) lines[lines.length - 1] = unite(last, shown);
    else lines.push(shown);
  }
  return { lines, clipped };
}

const textRange = new Range();
function fragmentsOf(node, start, end) {
  textRange.selectNodeContents(node); // setting one end in another node would compare their places
  if (start) textRange.setStart(node, start);
  textRange.setEnd(node, end);
  const rects = textRange.getClientRects(), fragments = [];
  for (let index = 0; index < rects.length; index++) fragments.push(edgesOf(rects[index]));
  return fragments;
}

// Measuring a piece of a node takes time for all its lines, so a long listing is made several nodes.
const LONG_TEXT = 10000;
function divide(node) {
  const whole = node.data, [first, ...rest] = whole.match(/[^]{1,2000}[^\n]*\n*/g);
  if (!rest.length) return [node];
  const added = rest.map((part) => new Text(part));
  node.data = first;
  node.after(...added);
  undo.push(() => {
    for (const part of added) part.remove();
    node.data = whole;
  });
  return [node, ...added];
}

// Narrows a stretch of text to the lines that show. A line cut at its side stays whole: half a figure is a wrong one.
function visibleStretch(measure, start, end, reach) {
  const shows = (from, to) => visibleLines(measure(from, to), reach).lines.length > 0;
  const firstWhere = (low, high, holds) => {
    while (low < high) {
      const middle = (low + high) >> 1;
      if (holds(middle)) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  reach = [EVERYWHERE[0], reach[1], EVERYWHERE[2], reach[3]];
  const from = firstWhere(start, end, (at) => shows(start, at + 1));
  return [from, firstWhere(from + 1, end, (at) => !shows(at, end))];
}

// The rectangles of the words of data[start:end], packed as Runs.word_lines. `ink` is the run's own.
function wordLines(data, start, end, count, measure, ink) {
  const lines = [], stretch = data.slice(start, end);
  const within = (edge, axis) => Math.min(Math.max(edge, ink[axis]), ink[axis + 2]) - ink[axis];
  let line, x;
  for (const { index, 0: word } of stretch.matchAll(/\S+/g)) {
    if (!cleanText(word)) continue;
    const rect = measure(start + index, start + index + word.length);
    if (!rect) return [];
    const left = within(rect[0], 0), top = within(rect[1], 1);
    const right = Math.max(within(rect[2], 0), left + 1), bottom = Math.max(within(rect[3], 1), top + 1);
    if (line?.[0] !== top || line[1] !== bottom) {
      lines.push((line = [top, bottom]));
      x = 0;
    }
    line.push(left - x, right - left);
    x = right;
    count--;
  }
  return count ? [] : lines;
}

// Where text stands, and how far it is raised or lowered in its line.

// A line may be clipped, so the baseline comes from the fragment that it was cut from.
function baselineOf(line, fragments, { ascent, descent }) {
  const [, top, , bottom] = fragments.findLast((fragment) => fragment[1] <= line[1] && hasArea(fragment)) ?? line;
  return top + (bottom - top) * (ascent / (ascent + descent) || 0.8);
}

// Fills the `shift` column of a finished Walk.
function findShifts({ runs: { columns: runs, lastBaselines }, boxes }) {
  const boxOf = (run) => boxes[runs.box_id[run]];
  const continuesLine = (run) => {
    const before = run - 1, size = Math.max(boxOf(run).font.size, boxOf(before).font.size);
    if (runs.gap[run] >= LINE || Math.abs(runs.baseline[run] - lastBaselines[before]) > size) return false;
    // Text that has wrapped starts lower, and further back than the text before it ends.
    const goesBack = runs.first_x1[run] < runs.last_x2[before] - size &&
      runs.first_x2[run] > runs.last_x1[before] + size;
    const isAside = Math.max(runs.first_x1[run] - runs.last_x2[before],
      runs.last_x1[before] - runs.first_x2[run]) > 2 * size;
    return runs.baseline[run] - lastBaselines[before] < 0.6 * size || !(goesBack || isAside);
  };
  const isMoved = (run) => {
    for (let box = boxOf(run); /^(inline|ruby)/.test(box.display); box = box.parent) {
      if (box.style.verticalAlign !== "baseline" || parseFloat(box.style.top) || box.style.transform !== "none") {
        return true;
      }
    }
    return false;
  };
  // Each member of a line is [run, baseline]. The largest text sets the line's, and of equals one that is not moved.
  const settle = (line) => {
    if (line.every(([, baseline]) => baseline === line[0][1])) return;
    const rank = ([run]) => boxOf(run).font.size - isMoved(run) / 2;
    const [, main] = line.reduce((best, member) => (rank(member) > rank(best) ? member : best));
    for (const [run, baseline] of line) if (baseline === runs.baseline[run]) runs.shift[run] = main - baseline;
  };
  let line = [];
  runs.baseline.forEach((baseline, run) => {
    if (run && !continuesLine(run)) settle(line.splice(0));
    line.push([run, baseline]);
    if (lastBaselines[run] === baseline) return;
    settle(line);
    line = [[run, lastBaselines[run]]];
  });
  settle(line);
}

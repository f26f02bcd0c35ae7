// Which boxes float over the page. `walk` is a finished Walk.

const inkOf = (runs, run) => [runs.x1[run], runs.y1[run], runs.x2[run], runs.y2[run]];

// Fixed boxes that are the page itself: they cover none of its text, and fill the window or are all there is.
function findShells(walk) {
  const shells = new Set(), { boxes } = walk, runs = walk.runs.columns;
  if (!walk.overlays.length) return shells;
  const texts = new Map([[0, []], ...walk.overlays.map(({ id }) => [id, []])]);
  runs.box_id.forEach((id, run) =>
    texts.get(boxes[id].layer)?.push(inkOf(runs, run)));
  for (const { place } of walk.frames) {
    texts.get(boxes[place.box_id].layer)?.push(walk.onPage(boxes[place.box_id].rect));
  }
  const page = texts.get(0), isBare = !page.length, taken = [];
  for (const box of walk.overlays.sort((a, b) => texts.get(b.id).length - texts.get(a.id).length)) {
    const rect = walk.onPage(box.rect), own = texts.get(box.id);
    const fills = areaOf(box.rect) > 0.4 * innerWidth * innerHeight;
    if (!own.length || !(fills || isBare)) continue;
    const covered = page.filter((ink) => hasArea(intersect(ink, rect), 2)).length;
    const floats = taken.some((other) => 2 * areaOf(intersect(other, rect)) > areaOf(rect));
    if (covered || floats) continue;
    shells.add(box.id);
    taken.push(rect);
  }
  return shells;
}

// An opaque box that is placed on the page, over a line of the text that flows there, is an overlay too.
function liftPopups(walk) {
  const { boxes } = walk, runs = walk.runs.columns;
  const popups = walk.placed.filter((box) => boxes[box.id] === box && box.hasText && !box.layer &&
    !(box.style.zIndex < 0) && readColor(box.style.backgroundColor).opaque);
  if (!popups.length) return;
  const bands = new Map(), bandsOf = function* ([, top, , bottom]) {
    for (let band = top >> 8; band <= bottom >> 8; band++) yield band;
  };
  runs.box_id.forEach((id, run) => {
    const { layer, isPlaced, cell } = boxes[id], line = inkOf(runs, run);
    if (layer || isPlaced) return;
    for (const band of bandsOf(line)) (bands.get(band) ?? bands.set(band, []).get(band)).push({ line, cell });
  });
  for (const popup of popups) {
    const rect = walk.onPage(popup.rect);
    // In a table, a line has its whole cell to itself.
    const isCovered = ({ line, cell }) => {
      const [left, , right] = cell && cell !== popup.cell ? walk.onPage(cell.rect) : line;
      return hasArea(intersect([left, line[1], right, line[3]], rect), 4);
    };
    if (![...bandsOf(rect)].some((band) => bands.get(band)?.some(isCovered))) continue;
    for (const box of boxes.slice(popup.id, popup.end)) box.layer ||= popup.id;
  }
}

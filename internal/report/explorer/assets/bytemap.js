// Draws rows as boxes on lines of bytes. Their offsets and sizes are given; this
// only cuts them at the ends of lines, and stacks those that overlap.

const MAGNIFIED_BITS = 32;
const SHORTEST_FOLD = 3; // lines

// A line is a cache line, or as little of one as holds every drawing.
function lineBitsFor(drawings) {
  const largest = Math.max(...drawings.map((drawing) => drawing.bits));
  return Math.min(Math.max(Math.ceil(largest / MAGNIFIED_BITS), 1) * MAGNIFIED_BITS, data.cacheLine * 8);
}

// Returns the rows that take room, each with a lane. Bases lie in lanes of their
// own, by depth; the alternatives of a union lie one below the other.
function stackRows(rows) {
  const laneEnds = [];
  const floors = [0]; // by depth: the first lane of the enclosing anonymous member
  const boxes = [];
  for (const row of rows) {
    const floor = floors[row.depth] ?? 0;
    floors[row.depth + 1] = floor;
    if (row.offset === UNKNOWN || row.size <= 0) continue;
    if (isBase(row)) {
      boxes.push({ row, lane: row.depth });
      continue;
    }
    const lane = Math.max(floor, laneEnds.findLastIndex((end) => end > row.offset) + 1);
    if (row.kind === "anonymous") {
      floors[row.depth + 1] = lane;
    } else {
      laneEnds[lane] = row.end;
      boxes.push({ row, lane });
    }
  }
  return boxes;
}

// Returns the numbers of the lines to draw, ascending: all but the long runs in
// which nothing starts or ends.
function unfoldedLines(boxes, lineBits) {
  const edges = new Set(boxes.flatMap(({ row }) => [row.offset, row.end - 1]).map((bit) => Math.floor(bit / lineBits)));
  const lines = [];
  for (const edge of ascending(edges)) {
    const between = lines.length ? edge - lines.at(-1) - 1 : 0;
    for (let n = between; n > 0 && between < SHORTEST_FOLD; n--) lines.push(edge - n);
    lines.push(edge);
  }
  return lines;
}

// Returns the numbers of the words in which a box starts or ends inside a byte.
function wordsToMagnify(boxes) {
  const edges = boxes.flatMap(({ row }) => [row.offset, row.end]).filter((bit) => bit % 8);
  return ascending(new Set(edges.map((bit) => Math.floor(bit / MAGNIFIED_BITS))));
}

function ascending(numbers) {
  return [...numbers].sort((a, b) => a - b);
}

// Returns, for each of some numbered strips of equal width, the boxes that reach it.
function boxesByStrip(boxes, numbers, bits) {
  const strips = numbers.map((number) => ({ from: number * bits, bits, boxes: [] }));
  for (const box of boxes) {
    let low = 0;
    for (let high = strips.length; low < high;) {
      const middle = (low + high) >> 1;
      if (strips[middle].from + bits <= box.row.offset) low = middle + 1;
      else high = middle;
    }
    for (let i = low; i < strips.length && strips[i].from < box.row.end; i++) strips[i].boxes.push(box);
  }
  return strips;
}

function drawCell(row, { from, bits }, rowOfCell) {
  const start = Math.max(row.offset, from);
  const end = Math.min(row.end, from + bits);
  const cell = element("div", {
    class: "cell", role: "img", tabindex: -1, "aria-label": `${rowLabel(row)}, ${rowPlace(row)}`,
    "data-kind": row.kind, "data-offset": row.offset, "data-size": row.size,
  }, element("span", {}, row.name || (row.kind === "unknown" ? "?" : sizeText(row.size))));
  cell.classList.toggle("marked", row.marked);
  cell.classList.toggle("linked", row.link !== undefined);
  cell.classList.toggle("continued", start > row.offset);
  cell.classList.toggle("continues", end < row.end);
  cell.style.left = `${100 * (start - from) / bits}%`;
  cell.style.width = `${100 * (end - start) / bits}%`;
  rowOfCell.set(cell, row);
  return cell;
}

function drawStrip(strip, className, label, rowOfCell) {
  const lanesOf = (boxes, laneClass) => {
    const lanes = Map.groupBy(boxes, (box) => box.lane);
    return ascending(lanes.keys()).map((lane) =>
      element("div", { class: laneClass }, lanes.get(lane).map(({ row }) => drawCell(row, strip, rowOfCell))));
  };
  return element("div", { class: className, "data-from": strip.from },
    element("span", { class: "address" }, label),
    element("div", { class: "lanes" },
      lanesOf(strip.boxes.filter(({ row }) => !isBase(row)), "lane"),
      lanesOf(strip.boxes.filter(({ row }) => isBase(row)), "lane bases").reverse()));
}

function drawFold(above, below) {
  const lines = (below.from - above.from) / above.bits - 1;
  const through = above.boxes.filter(({ row }) => !isBase(row) && row.end > below.from).map(({ row }) => rowLabel(row));
  return element("div", { class: "fold" }, `⋮ ${count(lines, "more line")}`, through.length > 0 && ` of ${through.join(", ")}`);
}

function drawRuler(lineBits) {
  const MOST_TICKS = 8;
  let step = 8;
  while (step * MOST_TICKS < lineBits) step *= 2;
  const ticks = [];
  for (let bit = 0; bit < lineBits; bit += step) {
    const tick = element("span", {}, offsetText(bit));
    tick.style.left = `${100 * bit / lineBits}%`;
    ticks.push(tick);
  }
  return element("div", { class: "strip", "aria-hidden": true }, element("span"), element("div", { class: "ruler" }, ticks));
}

// Returns the map, and the row that each of its cells stands for.
function drawByteMap(drawing, lineBits) {
  const rowOfCell = new Map();
  const boxes = stackRows(drawing.rows);
  const lines = boxesByStrip(boxes, unfoldedLines(boxes, lineBits), lineBits);
  const words = lineBits > 2 * MAGNIFIED_BITS ? wordsToMagnify(boxes) : [];
  const magnified = Map.groupBy(
    boxesByStrip(boxes.filter(({ row }) => !isBase(row)), words, MAGNIFIED_BITS),
    (word) => Math.floor(word.from / lineBits));
  const map = element("div", { class: "map", role: "group", "aria-label": `Byte map: ${drawing.title}` },
    drawRuler(lineBits),
    lines.map((line, i) => [
      i > 0 && line.from > lines[i - 1].from + lineBits && drawFold(lines[i - 1], line),
      drawStrip(line, "strip line", offsetText(line.from), rowOfCell),
      magnified.get(line.from / lineBits)?.map((word) => drawStrip(word, "strip magnified", `bits at ${offsetText(word.from)}`, rowOfCell)),
    ]));
  map.style.setProperty("--bytes", lineBits / 8);
  map.style.setProperty("--address", `${offsetText(drawing.bits).length + 1}ch`);
  return { map, rowOfCell };
}

// Cuts layouts into the pieces that are drawn. Offsets and sizes are given, in bits.
//
// A band is a cache line in which some row starts, with those after it in which none
// does. A strip is one word of a band, or several in which nothing starts or ends. A
// box is a row that takes room; it has a cell in each strip that it reaches.

const LINE_BITS = data.cacheLine * 8;
const WORD_BITS = [64, 32, 16, 8].find((bits) => LINE_BITS % bits === 0);
const MAGNIFIED_BITS = Math.min(16, WORD_BITS);

function roundDown(bit, step) {
  return bit - bit % step;
}

function roundUp(bit, step) {
  return roundDown(bit + step - 1, step);
}

function ascending(numbers) {
  return [...new Set(numbers)].sort((a, b) => a - b);
}

// Returns where the cache line starts under which a row is listed.
function lineOf(row, drawing) {
  const lastBit = Math.max(drawing.bits - 1, 0);
  return roundDown(row.offset === UNKNOWN ? lastBit : Math.min(row.offset, lastBit), LINE_BITS);
}

// Returns where the bands start that some drawings share.
function bandStarts(drawings) {
  return ascending([0, ...drawings.flatMap((drawing) => drawing.rows.map((row) => lineOf(row, drawing)))]);
}

// Returns the boxes, each with a lane. Bases lie in lanes of their own, by depth; the
// alternatives of a union lie one below the other.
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

function edgesOf(boxes) {
  return boxes.flatMap(({ row }) => [row.offset, row.end]);
}

// Gives each strip the boxes that reach it. Of those that only pass through it, it keeps
// a few and counts the rest, or a union of many sizes would be drawn as their square.
function fillStrips(strips, boxes) {
  const MOST_PASSING = 3;
  for (const strip of strips) Object.assign(strip, { boxes: [], passing: { bases: 0, members: 0 } });
  for (const box of boxes) {
    const { offset, end } = box.row;
    const sort = isBase(box.row) ? "bases" : "members";
    let low = 0;
    for (let high = strips.length; low < high;) {
      const middle = (low + high) >> 1;
      if (strips[middle].to <= offset) low = middle + 1;
      else high = middle;
    }
    for (let i = low; i < strips.length && strips[i].from < end; i++) {
      const passes = offset < strips[i].from && end > strips[i].to;
      if (!passes || ++strips[i].passing[sort] <= MOST_PASSING) strips[i].boxes.push(box);
    }
  }
  for (const strip of strips) strip.leftOut = Math.max(strip.passing.members - MOST_PASSING, 0);
  return strips;
}

// Returns the strips of a drawing. Each has magnified strips for those of its parts in
// which a box starts or ends inside a byte.
function stripsOf(drawing, starts) {
  const boxes = stackRows(drawing.rows);
  const edges = edgesOf(boxes);
  const cuts = ascending([
    ...starts.filter((start) => start < drawing.bits),
    ...edges.flatMap((bit) => [roundDown(bit, WORD_BITS), roundUp(bit, WORD_BITS)]),
  ]);
  const strips = cuts.slice(1).map((to, i) => ({ from: cuts[i], to, bits: WORD_BITS }));

  const members = boxes.filter(({ row }) => !isBase(row));
  const uneven = ascending(edgesOf(members).filter((bit) => bit % 8).map((bit) => roundDown(bit, MAGNIFIED_BITS)));
  const magnified = fillStrips(uneven.map((from) => ({ from, to: from + MAGNIFIED_BITS, bits: MAGNIFIED_BITS })), members);
  const byWord = Map.groupBy(magnified, (strip) => roundDown(strip.from, WORD_BITS));
  for (const strip of strips) strip.magnified = byWord.get(strip.from) ?? [];
  return fillStrips(strips, boxes);
}

// Returns the strips and the rows that a drawing has in each band.
function cutIntoBands(drawing, starts) {
  const rows = Map.groupBy(drawing.rows, (row) => lineOf(row, drawing));
  const parts = starts.map((start) => ({ strips: [], rows: rows.get(start) ?? [] }));
  let band = 0;
  for (const strip of stripsOf(drawing, starts)) {
    while (starts[band + 1] <= strip.from) band++;
    parts[band].strips.push(strip);
  }
  return parts;
}

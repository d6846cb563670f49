// Draws strips as boxes on a grid of bits.

// Gives the row that a cell of a map, or a line of a table, stands for.
const rowOfNode = new WeakMap();

function cellLabel(row) {
  if (row.name) return breakable(row.name);
  return row.kind === "unknown" ? "?" : sizeText(row.size);
}

function drawCell(row, { from, to, bits }) {
  const WIDEST_UPRIGHT = 2; // bits, of a magnified cell whose name runs upwards
  const start = Math.max(row.offset, from);
  const end = Math.min(row.end, to);
  const columns = Math.min(end - start, bits);
  const isMagnified = bits < WORD_BITS;
  const isTooNarrow = !isMagnified && columns < 8;
  const isLong = to - from > bits && start === row.offset && row.name && !isBase(row);
  const cell = element("div", {
    class: "cell", role: "img", tabindex: -1, "aria-label": [rowLabel(row), rowPlace(row), row.mark].filter(Boolean).join(", "),
    "data-kind": row.kind, "data-mark": row.mark || undefined,
  },
  !isTooNarrow && element("span", { class: "label" }, cellLabel(row)),
  isLong && element("span", { class: "faint" }, count(Math.floor(row.size / 8), "byte")));
  cell.classList.toggle("linked", row.link !== undefined);
  cell.classList.toggle("continued", start > row.offset);
  cell.classList.toggle("continues", end < row.end);
  cell.classList.toggle("tight", !isMagnified && columns < 16);
  cell.classList.toggle("upright", isMagnified && columns <= WIDEST_UPRIGHT && row.name !== "");
  cell.style.gridColumn = `${start - from + 1} / span ${columns}`;
  rowOfNode.set(cell, row);
  return cell;
}

function drawStrip(strip, className, address) {
  const TALLEST = 3; // words
  const lanesOf = (boxes, laneClass) => {
    const lanes = Map.groupBy(boxes, (box) => box.lane);
    return ascending(lanes.keys()).map((lane) => element("div", { class: laneClass }, lanes.get(lane).map(({ row }) => drawCell(row, strip))));
  };
  const lanes = lanesOf(strip.boxes.filter(({ row }) => !isBase(row)), "lane");
  const words = (strip.to - strip.from) / strip.bits;
  const node = element("div", { class: className, "data-words": words },
    element("span", { class: "address" }, address),
    element("div", { class: "lanes" },
      lanes,
      strip.leftOut > 0 && element("div", { class: "faint" }, `and ${count(strip.leftOut, "more member")} from above`),
      lanesOf(strip.boxes.filter(({ row }) => isBase(row)), "lane bases").reverse()));
  node.style.setProperty("--bits", strip.bits);
  node.style.setProperty("--height", lanes.length === 1 ? Math.min(words, TALLEST) : 1);
  return node;
}

function drawRuler() {
  const bytes = Array.from({ length: WORD_BITS / 8 }, (_, byte) => element("span", {}, `+${byte}`));
  return element("div", { class: "strip", "aria-hidden": true }, element("span"), element("div", { class: "ruler" }, bytes));
}

function drawByteMap(strips, label, withRuler) {
  return element("div", { class: "map", role: "group", "aria-label": `Byte map: ${label}` },
    withRuler && drawRuler(),
    strips.map((strip) => [
      drawStrip(strip, "strip word", offsetText(strip.from)),
      strip.magnified.map((part) => drawStrip(part, "strip magnified", `bits at ${offsetText(part.from)}`)),
    ]));
}

function drawLegend(drawings) {
  const rows = drawings.flatMap((drawing) => drawing.rows);
  const present = new Set(rows.flatMap((row) => [row.kind, row.mark]));
  const kinds = data.kinds.filter((kind) => present.has(kind) && kind !== "anonymous" && kind !== "omitted");
  const marks = data.marks.filter((mark) => mark && present.has(mark));
  const item = (words, kind, mark) => element("li", {}, element("span", { class: "swatch", "data-kind": kind, "data-mark": mark }), words);
  return element("ul", { class: "legend", "aria-label": "Legend" },
    kinds.map((kind) => item(kindWords(kind), kind)),
    marks.map((mark) => item(mark, "member", mark)));
}

// The view of one type: its facts, and a byte map and a table for each drawing.

const DEEPEST_INDENT = 12;

function drawTableRow(row, mark) {
  const what = element("td", { class: "what" },
    isBase(row) && `${kindWords(row.kind)} `,
    row.type ? linkTo(row.link, isBase(row) ? row.name : row.type) : kindWords(row.kind));
  what.style.setProperty("--depth", Math.min(row.depth, DEEPEST_INDENT));
  return element("tr", { "data-kind": row.kind },
    element("td", { class: "number" }, offsetText(row.offset)),
    element("td", { class: "number" }, rowSizeText(row)),
    what,
    element("td", {},
      row.type && !isBase(row) && element("span", { class: "name" }, row.name), " ",
      row.marked && element("span", { class: "mark" }, mark), " ",
      row.notes && element("span", { class: "faint" }, row.notes)));
}

// Lights a row in both the map and the table when either is pointed at.
function connectPointer(section, rowOfNode, mark) {
  const nodesOfRow = Map.groupBy(rowOfNode.keys(), (node) => rowOfNode.get(node));
  let lit = [];
  const light = (target) => {
    const node = target?.closest(".cell, tr");
    const row = rowOfNode.get(node);
    for (const other of lit) other.classList.remove("lit");
    lit = nodesOfRow.get(row) ?? [];
    for (const other of lit) other.classList.add("lit");
    if (node?.matches(".cell")) showTooltip(node, row, mark);
    else hideTooltip();
  };
  for (const name of ["pointerover", "focusin"]) section.addEventListener(name, (event) => light(event.target));
  for (const name of ["mouseleave", "focusout"]) section.addEventListener(name, () => light(null));
}

// The map is one tab stop, and the arrow keys move within it.
function connectKeys(map, rowOfCell) {
  const cells = [...map.querySelectorAll(".cell")];
  const follow = (cell) => {
    const link = rowOfCell.get(cell)?.link;
    if (link) location.hash = urlOf(link);
  };
  let current = cells[0];
  if (current) current.tabIndex = 0;
  map.addEventListener("focusin", (event) => {
    current.tabIndex = -1;
    current = event.target;
    current.tabIndex = 0;
  });
  // A tap shows the details, since a finger cannot hover.
  map.addEventListener("click", (event) => event.pointerType !== "touch" && follow(event.target.closest(".cell")));
  map.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const at = cells.indexOf(current);
    const strip = current.closest(".strip");
    const inOtherStrip = (cell) => cell.closest(".strip") !== strip;
    const moves = {
      ArrowLeft: () => cells[at - 1],
      ArrowRight: () => cells[at + 1],
      ArrowUp: () => cells.slice(0, at).findLast(inOtherStrip)?.closest(".strip").querySelector(".cell"),
      ArrowDown: () => cells.slice(at).find(inOtherStrip),
      Home: () => cells[0],
      End: () => cells.at(-1),
    };
    if (event.key === "Enter") follow(current);
    if (!(event.key in moves)) return;
    event.preventDefault();
    moves[event.key]()?.focus();
  });
}

function drawLayout(drawing, lineBits) {
  const { map, rowOfCell } = drawByteMap(drawing, lineBits);
  const rowOfTableRow = new Map(drawing.rows.map((row) => [drawTableRow(row, drawing.mark), row]));
  const headings = [["offset", "number"], ["size", "number"], ["type"], ["name"]];
  const section = element("section", { class: "layout" },
    element("h2", {}, drawing.title, " ", element("span", { class: "faint" }, count(drawing.bits / 8, "byte"))),
    map,
    element("div", { class: "fields" }, element("table", {},
      element("thead", {}, element("tr", {}, headings.map(([title, className]) => element("th", { class: className }, title)))),
      element("tbody", {}, [...rowOfTableRow.keys()]))));
  connectPointer(section, new Map([...rowOfCell, ...rowOfTableRow]), drawing.mark);
  connectKeys(map, rowOfCell);
  return section;
}

function drawLegend(drawings) {
  const present = new Set(drawings.flatMap((drawing) => drawing.rows.map((row) => row.kind)));
  const kinds = data.kinds.filter((kind) => present.has(kind) && kind !== "anonymous" && kind !== "omitted");
  const mark = drawings.find((drawing) => drawing.rows.some((row) => row.marked))?.mark;
  return element("ul", { class: "legend", "aria-label": "Legend" },
    kinds.map((kind) => element("li", {}, element("span", { class: "swatch", "data-kind": kind }), kindWords(kind))),
    mark && element("li", {}, element("span", { class: "swatch marked", "data-kind": "member" }), mark));
}

function linkList(others, label) {
  const LISTED_LINKS = 12;
  return element("div", { class: "links" }, firstOf(others, LISTED_LINKS, (other) => [linkTo(other, label(other)), " "]));
}

function drawType(type) {
  const facts = type.facts.map(([label, phrase]) => [texts[label], texts[phrase]]);
  const namesakes = typesByName.get(type.name).filter((other) => other !== type);
  if (namesakes.length > 0) facts.push(["same name", linkList(namesakes, (other) => `variant ${other.variant}`)]);
  if (type.related) facts.push(["changes with", linkList(type.related.map((id) => types[id]), (other) => other.name)]);
  const drawings = (type.drawings ?? []).map(unpackDrawing);
  const lineBits = lineBitsFor(drawings);
  return element("article", {},
    element("h1", {}, element("span", { class: "faint" }, type.keyword), " ", element("span", { class: "name" }, type.name), " ", badge(type.tag)),
    definitionList(facts),
    type.findings?.map((id) => drawFinding(findings[id])),
    drawLegend(drawings),
    element("div", { class: "layouts" }, drawings.map((drawing) => drawLayout(drawing, lineBits))),
    type.declaration && [element("h2", {}, "Reordered declaration"), element("pre", {}, type.declaration)]);
}

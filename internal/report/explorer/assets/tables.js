// Tables: of the rows in a band, and of enumerators and slots.

function markLabel(mark) {
  return mark && element("span", { class: "mark", "data-mark": mark }, mark);
}

function drawFieldRow(row) {
  const DEEPEST_INDENT = 8;
  const LONGEST_UNCUT = 80; // characters, in the narrowest table
  const field = element("div", { class: "field" },
    element("span", { class: "what", title: row.type.length > LONGEST_UNCUT ? row.type : undefined },
      isBase(row) && `${kindWords(row.kind)} `,
      row.type ? linkTo(row.link, isBase(row) ? row.name : row.type) : kindWords(row.kind)),
    row.type && !isBase(row) && row.name && element("span", { class: "name" }, row.name),
    markLabel(row.mark),
    row.notes && element("span", { class: "faint" }, row.notes));
  field.style.setProperty("--depth", Math.min(row.depth, DEEPEST_INDENT));
  const line = element("tr", { "data-kind": row.kind, "data-mark": row.mark || undefined },
    element("td", { class: "number" }, offsetText(row.offset)),
    element("td", { class: "number" }, rowSizeText(row)),
    element("td", {}, field));
  rowOfNode.set(line, row);
  return line;
}

function drawFields(rows, label, withHeadings) {
  return element("table", { class: "fields", "aria-label": `Members: ${label}` },
    withHeadings && element("thead", {}, element("tr", {},
      element("th", { class: "number" }, "offset"),
      element("th", { class: "number" }, "size"),
      element("th", {}, element("div", { class: "field" }, element("span", { class: "what" }, "type"), "name")))),
    element("tbody", {}, rows.map(drawFieldRow)));
}

function listingLength({ columns, cells }) {
  return (cells?.length ?? 0) / columns.length;
}

function listingTitle(listing) {
  return element("h2", {}, texts[listing.title], " ", element("span", { class: "faint" }, String(listingLength(listing))));
}

function drawListing(listing) {
  const { columns, numbers, cells, marks, notes } = listing;
  const classOf = (column) => column < numbers ? "number" : "name";
  const drawRow = (_, row) => {
    const mark = data.marks[marks?.[row] ?? 0];
    return element("tr", { "data-mark": mark || undefined },
      columns.map((_, column) => element("td", { class: classOf(column) }, texts[cells[row * columns.length + column]])),
      marks && element("td", {}, markLabel(mark)));
  };
  return element("div", { class: "listing" }, element("table", {},
    element("thead", {}, element("tr", {}, columns.map((heading, column) => element("th", { class: classOf(column) }, texts[heading])))),
    element("tbody", {}, Array.from({ length: listingLength(listing) }, drawRow))),
  notes?.map((note) => element("p", { class: "faint" }, texts[note])));
}

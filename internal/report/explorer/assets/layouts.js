// Draws one layout, or two side by side, cache line by cache line: in each, the byte
// map and the rows that start there.

function drawBands(drawings) {
  const starts = bandStarts(drawings);
  const largest = Math.max(...drawings.map((drawing) => drawing.bits));
  const headings = starts.map((start, i) => linesText(start, starts[i + 1] ?? largest));
  const columns = drawings.map((drawing, side) => cutIntoBands(drawing, starts).map(({ strips, rows }, i) => {
    const label = `${drawing.title}, ${headings[i]}`;
    return element("div", { class: "side", "data-side": side }, drawByteMap(strips, label, i === 0), drawFields(rows, label, i === 0));
  }));
  const bands = element("div", { class: "bands" }, starts.map((start, i) => element("section", { class: "band", "data-from": start },
    largest > LINE_BITS && element("h3", {}, headings[i]),
    element("div", { class: "sides" }, columns.map((sides) => sides[i])))));
  bands.style.setProperty("--digits", `${offsetText(largest).length}ch`);
  columns.forEach(connectKeys);
  connectPointer(bands);
  return bands;
}

// Draws a large layout as one bar, with its padding and its marks. A click goes there.
function drawOverview(drawing, bands) {
  const bar = element("div", { class: "overview", "aria-hidden": true });
  for (const row of drawing.rows) {
    if (row.offset === UNKNOWN || isBase(row) || !(row.mark || isPadding(row))) continue;
    const spot = element("span", { "data-kind": row.kind, "data-mark": row.mark || undefined });
    spot.style.left = `${100 * row.offset / drawing.bits}%`;
    spot.style.width = `${100 * row.size / drawing.bits}%`;
    bar.append(spot);
  }
  bar.addEventListener("click", (event) => {
    const bit = drawing.bits * Math.max(event.clientX - bar.getBoundingClientRect().left, 0) / bar.offsetWidth;
    [...bands.children].findLast((band) => band.dataset.from <= bit).scrollIntoView();
  });
  return bar;
}

// The toolbar stays when the heading has scrolled away, so it names a type that is drawn alone.
function drawTitles(type, drawings, bands) {
  const SMALLEST_OVERVIEW = 4; // bands
  return element("div", { class: "sides" }, drawings.map((drawing, side) => element("div", { class: "heading", "data-side": side },
    element("h2", {}, element("span", { class: "title" }, drawings.length > 1 ? drawing.title : type.name), " ", element("span", { class: "faint" }, count(drawing.bits / 8, "byte"))),
    bands.childElementCount >= SMALLEST_OVERVIEW && drawOverview(drawing, bands))));
}

// Returns the lines of the tables at which a change starts. Where two layouts are
// compared, members that move one after the other are one change.
function changesIn(bands, isComparison) {
  const previous = [];
  return [...bands.querySelectorAll("tbody tr")].filter((line) => {
    const row = rowOfNode.get(line);
    if (!row.name) return false;
    const side = line.closest(".side").dataset.side;
    const isPushed = isComparison && row.mark === "moved" && previous[side];
    previous[side] = row.mark;
    return row.mark && !isPushed;
  });
}

// Returns a button that goes from change to change, if they may be far apart.
function nextChangeButton(bands, isComparison) {
  const changes = changesIn(bands, isComparison);
  if (changes.length === 0 || bands.childElementCount < 2) return undefined;
  let current;
  return button(isComparison ? "Next change" : "Next move", () => {
    const shown = changes.filter((line) => line.checkVisibility());
    current?.classList.remove("current");
    current = shown[(shown.indexOf(current) + 1) % shown.length];
    current?.classList.add("current");
    current?.scrollIntoView({ block: "center" });
  }, { class: "next" });
}

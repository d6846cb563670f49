// What the pointer and the keys do in the maps and tables of a view.

function followLink(cell) {
  const link = rowOfNode.get(cell)?.link;
  if (link) location.hash = urlOf(link);
}

// Lights a row in both the map and the table when either is pointed at.
function connectPointer(bands) {
  const nodesOfRow = Map.groupBy(bands.querySelectorAll(".cell, tbody tr"), (node) => rowOfNode.get(node));
  let lit = [];
  const light = (target) => {
    const node = target?.closest(".cell, tr");
    const row = rowOfNode.get(node);
    for (const other of lit) other.classList.remove("lit");
    lit = nodesOfRow.get(row) ?? [];
    for (const other of lit) other.classList.add("lit");
    if (node?.matches(".cell")) showTooltip(node, row);
    else hideTooltip();
  };
  // Not pointerover, which a resting pointer also gets when the keys scroll the map under it.
  for (const name of ["pointermove", "click"]) bands.addEventListener(name, (event) => light(event.target));
  bands.addEventListener("focusin", (event) => event.target.matches(":focus-visible") && light(event.target));
  bands.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && light(null));
  bands.addEventListener("focusout", () => light(null));
  bands.addEventListener("click", (event) => followLink(event.target.closest(".cell")));
}

// The maps of one drawing are one tab stop, and the arrow keys move within them.
function connectKeys(sides) {
  const cells = sides.flatMap((side) => [...side.querySelectorAll(".cell")]);
  let current = cells[0];
  if (current) current.tabIndex = 0;
  const onFocus = (event) => {
    current.tabIndex = -1;
    current = event.target;
    current.tabIndex = 0;
  };
  const onKey = (event) => {
    if (hasModifier(event)) return;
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
    if (event.key === "Enter") followLink(current);
    if (!(event.key in moves)) return;
    event.preventDefault();
    focusInView(moves[event.key]());
  };
  for (const side of sides) {
    const map = side.querySelector(".map");
    map.addEventListener("focusin", onFocus);
    map.addEventListener("keydown", onKey);
  }
}

// Focus alone would leave a node that lies under the toolbar there.
function focusInView(node) {
  node?.scrollIntoView({ block: "nearest" });
  node?.focus({ preventScroll: true });
}

// Shows the details of the cell under the pointer or with the focus.

const tooltip = byId("tooltip");
let tooltipCell;

function showTooltip(cell, row) {
  tooltip.replaceChildren(element("div", {},
    element("strong", {}, rowLabel(row)),
    !isBase(row) && row.type && element("code", {}, row.type),
    element("div", {}, row.name && row.name !== row.kind && `${kindWords(row.kind)}, `, rowPlace(row)),
    row.notes && element("div", { class: "faint" }, row.notes),
    markLabel(row.mark)));
  tooltipCell = cell;
  placeTooltip();
}

// Keeps the tooltip at its cell, for as long as that is in view.
function placeTooltip() {
  const GAP = 6;
  if (!tooltipCell?.checkVisibility()) return hideTooltip();
  const box = tooltipCell.getBoundingClientRect();
  const ceiling = tooltipCell.closest(".view").querySelector(".toolbar").getBoundingClientRect().bottom;
  tooltip.hidden = box.bottom <= ceiling || box.top >= innerHeight;
  tooltip.style.left = "0";
  const fitsBelow = box.bottom + GAP + tooltip.offsetHeight < innerHeight;
  const rightmost = document.documentElement.clientWidth - tooltip.offsetWidth - GAP;
  tooltip.style.left = `${Math.max(Math.min(box.left, rightmost), 0)}px`;
  tooltip.style.top = `${fitsBelow ? box.bottom + GAP : box.top - GAP - tooltip.offsetHeight}px`;
}

function hideTooltip() {
  tooltipCell = undefined;
  tooltip.hidden = true;
}

// Shows the details of the cell under the pointer or with the focus.

const tooltip = byId("tooltip");

function showTooltip(cell, row, mark) {
  const TOOLTIP_GAP = 6;
  tooltip.replaceChildren(element("div", {},
    element("strong", {}, rowLabel(row)),
    !isBase(row) && row.type && element("code", {}, row.type),
    element("div", {}, row.name && row.name !== row.kind && `${kindWords(row.kind)}, `, rowPlace(row)),
    row.notes && element("div", { class: "faint" }, row.notes),
    row.marked && element("div", { class: "mark" }, mark)));
  tooltip.hidden = false;
  tooltip.style.left = "0";
  const box = cell.getBoundingClientRect();
  const fitsBelow = box.bottom + TOOLTIP_GAP + tooltip.offsetHeight < innerHeight;
  const rightmost = document.documentElement.clientWidth - tooltip.offsetWidth - TOOLTIP_GAP;
  tooltip.style.left = `${Math.max(Math.min(box.left, rightmost), 0)}px`;
  tooltip.style.top = `${fitsBelow ? box.bottom + TOOLTIP_GAP : box.top - TOOLTIP_GAP - tooltip.offsetHeight}px`;
}

function hideTooltip() {
  tooltip.hidden = true;
}

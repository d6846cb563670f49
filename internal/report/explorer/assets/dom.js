// Builds elements. A string child becomes a text node, so a name is never markup.

function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child) node.append(child);
  }
  return node;
}

function byId(id) {
  return document.getElementById(id);
}

function badge(tag) {
  return element("span", { class: "badge", "data-tag": tag }, tag);
}

// Each pair is a label and its content.
function definitionList(pairs) {
  return element("dl", {}, pairs.map(([label, content], i) => [
    element("dt", {}, label !== pairs[i - 1]?.[0] && label),
    element("dd", {}, content),
  ]));
}

// Draws the first of many items, and the rest when asked.
function firstOf(items, limit, draw) {
  if (items.length <= limit) return items.map(draw);
  const more = element("button", { type: "button" }, `Show all ${items.length}`);
  more.addEventListener("click", () => more.replaceWith(element("div", {}, items.slice(limit).map(draw))));
  return [items.slice(0, limit).map(draw), more];
}

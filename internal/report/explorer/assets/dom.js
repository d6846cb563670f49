// Builds elements. A string child becomes a text node, so a name is never markup.

function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  return fill(node, children);
}

// Replaces the children of a node. Lists may nest, and whatever is false or empty is left out.
function fill(node, ...children) {
  node.replaceChildren();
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

function button(label, onClick, attributes = {}) {
  const node = element("button", { type: "button", ...attributes }, label);
  node.addEventListener("click", onClick);
  return node;
}

// Draws the first of many items, and the rest when asked.
function firstOf(items, limit, draw) {
  if (items.length <= limit + 1) return items.map(draw);
  const more = button(`Show all ${items.length}`, () => {
    const rest = element("div", { class: "rest", tabindex: -1 }, items.slice(limit).map(draw));
    const hadFocus = document.activeElement === more;
    more.replaceWith(rest);
    if (hadFocus) rest.focus({ preventScroll: true });
  }, { class: "more" });
  return [items.slice(0, limit).map(draw), more];
}

// Lets a name wrap between its words, before it has to within one.
function breakable(name) {
  return name.split(/(?<=[^_]_|::)/).flatMap((part, i) => i > 0 ? [element("wbr"), part] : part);
}

function hasModifier(event) {
  return event.altKey || event.ctrlKey || event.metaKey;
}

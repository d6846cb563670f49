// The list of types, with its search, filters and sorting. Only the items in view
// are in the document.

const ITEM_HEIGHT = 26; // pixels, as in page.css
const SPARE_ITEMS = 10;

const list = byId("list");
const search = byId("search");

const listState = {
  sorted: listedTypes, // at first as the command ranked them
  shown: [],
  tags: new Set(), // empty for all
  badges: new Set(), // likewise
  system: data.system,
  selected: undefined,
};

function passesFilters(type) {
  return [listState.tags, listState.badges].every((chosen) => chosen.size === 0 || [...chosen].some((label) => hasLabel(type, label)));
}

function filterList() {
  const query = parseQuery(search.value);
  const { sorted, system } = listState;
  const ranks = new Map(types.map((type) => [type, rankOf(type, query)]));
  // Whoever types a whole name wants that type, wherever it is from.
  const isNamed = (type) => ranks.get(type) <= NAMED;
  const candidates = sorted.concat(types.filter((type) => type.unlisted && isNamed(type)));
  const worstKept = sorted === listedTypes ? ELSEWHERE : IN_NAME; // a sorted column gives way to whole names only
  const order = (type) => Math.min(ranks.get(type), worstKept);
  const matches = candidates.filter((type) => ranks.get(type) !== NO_MATCH && passesFilters(type)).sort((a, b) => order(a) - order(b));
  const wanted = matches.filter((type) => system || !type.system || type.findings || isNamed(type));
  listState.shown = wanted.length > 0 ? wanted : matches;
  const hidden = matches.length - listState.shown.length;
  byId("count").textContent = `${listState.shown.length} of ${count(listedTypes.length, "type")}` + (hidden ? `; ${count(hidden, "system type")} hidden` : "");
  byId("items").style.height = `${listState.shown.length * ITEM_HEIGHT}px`;
  list.scrollTop = 0;
  drawItems();
}

// An item has room for one badge, and the usual tag needs none.
function itemBadge(type) {
  const label = data.badges.find((other) => type.badges.includes(other)) ?? (type.tag || type.keyword);
  return label !== data.usualTag && badge(label);
}

// Where a name does not fit, its scope gives way first.
function itemName(name) {
  const scope = scopeOf(name);
  return element("span", { class: "name" }, scope && element("span", { class: "scope" }, scope), element("span", {}, name.slice(scope.length)));
}

function drawItem(type, position) {
  const item = element("a", {
    id: `item-${position}`, class: "item", href: urlOf(type), title: `${type.name} ${type.label}`.trim(), role: "option", tabindex: -1,
    "aria-selected": type === listState.selected, "aria-posinset": position + 1, "aria-setsize": listState.shown.length,
  },
  element("span", { class: "title" },
    itemName(type.name), type.label && element("span", { class: "faint" }, type.label), itemBadge(type)),
  type.amounts?.map((bits) => element("span", { class: bits > 0 ? "number" : "number faint" }, bits === UNKNOWN ? "–" : sizeText(bits))));
  item.style.top = `${position * ITEM_HEIGHT}px`;
  return item;
}

function drawItems() {
  const first = Math.max(Math.floor(list.scrollTop / ITEM_HEIGHT) - SPARE_ITEMS, 0);
  const last = Math.ceil((list.scrollTop + list.clientHeight) / ITEM_HEIGHT) + SPARE_ITEMS;
  byId("items").replaceChildren(...listState.shown.slice(first, last).map((type, i) => drawItem(type, first + i)));
  const active = list.querySelector("[aria-selected=true]")?.id ?? "";
  for (const owner of [list, search]) owner.setAttribute("aria-activedescendant", active);
}

function selectInList(type) {
  listState.selected = type;
  const top = listState.shown.indexOf(type) * ITEM_HEIGHT;
  if (top >= 0) list.scrollTop = Math.min(Math.max(list.scrollTop, top + ITEM_HEIGHT - list.clientHeight), top);
  drawItems();
}

// On a narrow window the list is folded away, or covers the article.
function unfoldList(isOpen) {
  if (!byId("fold").checkVisibility()) return;
  byId("fold").setAttribute("aria-expanded", isOpen);
  if (isOpen) selectInList(listState.selected);
}

function isListInTheWay() {
  return byId("fold").checkVisibility() && list.checkVisibility();
}

// A column sorts one way, then the other, then gives back the ranking.
function sortButton(title, className, compare, firstWay) {
  const ways = [firstWay, firstWay === "up" ? "down" : "up", ""];
  const column = button(title, () => {
    const way = ways[(ways.indexOf(column.dataset.sort) + 1) % ways.length];
    for (const other of byId("columns").children) {
      other.dataset.sort = other === column ? way : "";
      other.setAttribute("aria-pressed", other.dataset.sort !== "");
    }
    listState.sorted = way ? listedTypes.toSorted(way === "up" ? compare : (a, b) => compare(b, a)) : listedTypes;
    filterList();
  }, { class: className });
  return column;
}

function filterButton(tag, n, pressed, set) {
  const filter = button([`${tag} `, element("span", { class: "faint" }, String(n))], () => {
    pressed = !pressed;
    filter.setAttribute("aria-pressed", pressed);
    set(pressed);
    filterList();
  }, { "data-tag": tag, "aria-pressed": pressed });
  return filter;
}

// Calls step with the type that a key moves to, and open with the one that Enter takes.
function onListKey(event, step, open) {
  if (hasModifier(event)) return;
  const { shown, selected } = listState;
  const at = shown.indexOf(selected);
  const page = Math.floor(list.clientHeight / ITEM_HEIGHT);
  const moves = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + page, PageUp: at - page };
  if (event.currentTarget === list) Object.assign(moves, { Home: 0, End: shown.length });
  if (shown.length === 0 || !(event.key in moves || event.key === "Enter")) return;
  event.preventDefault();
  if (event.key === "Enter") open(shown[Math.max(at, 0)]);
  else step(shown[Math.min(Math.max(moves[event.key], 0), shown.length - 1)]);
}

function startList(step, open) {
  const byName = (a, b) => (a.lowerName > b.lowerName) - (a.lowerName < b.lowerName);
  byId("columns").append(
    sortButton("type", "title", byName, "up"),
    ...data.columns.map((title, i) => sortButton(title, "number", (a, b) => a.amounts[i] - b.amounts[i], "down")));
  for (const [labels, chosen] of [[data.badges, listState.badges], [data.tags, listState.tags]]) {
    for (const [label, n] of countsOf(labels)) {
      byId("tags").append(filterButton(label, n, false, (on) => on ? chosen.add(label) : chosen.delete(label)));
    }
  }
  const system = listedTypes.filter((type) => type.system).length;
  if (system > 0) byId("tags").append(filterButton("with system types", system, listState.system, (on) => { listState.system = on; }));
  search.addEventListener("input", () => {
    listState.selected = undefined;
    filterList();
  });
  for (const owner of [list, search]) owner.addEventListener("keydown", (event) => onListKey(event, step, open));
  // Items come and go, so the list itself keeps the focus.
  list.addEventListener("focusin", () => list.focus());
  byId("fold").addEventListener("click", () => unfoldList(!isListInTheWay()));
  list.addEventListener("scroll", drawItems);
  new ResizeObserver(drawItems).observe(list);
  filterList();
}

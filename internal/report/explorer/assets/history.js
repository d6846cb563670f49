// Shows the article that the URL names. Each entry of the browser's history is a place,
// which keeps its article as it was left, with its scroll position and its focus.

const KEPT_PLACES = 50;

const main = byId("main");
const places = new Map(); // by the key that is an entry's state, the latest last
let here;

function newPlace(hash) {
  const { name, type, viewKey } = routeOf(hash);
  const article = type ? drawType(type, viewKey) : drawSummary();
  if (name !== null && !type) article.prepend(element("p", { class: "finding", role: "alert" }, `This page has no type named ${name}.`));
  return { key: Math.random(), type, article, scrollTop: 0 };
}

function showPlace(place) {
  const hadFocus = main.contains(document.activeElement);
  if (here) here.scrollTop = main.scrollTop;
  here = place;
  places.delete(place.key);
  places.set(place.key, place);
  if (places.size > KEPT_PLACES) places.delete(places.keys().next().value);
  hideTooltip();
  main.replaceChildren(place.article);
  main.scrollTop = place.scrollTop;
  document.title = `${place.type?.name ?? data.subject} – structlens ${data.command}`;
  selectInList(place.type);
  if (place.focus?.isConnected) place.focus.focus({ preventScroll: true });
  else if (hadFocus) focusArticle();
}

// Moves the focus to the first box if that is in view, and otherwise to the article.
function focusArticle() {
  const cell = [...main.querySelectorAll(".cell[tabindex='0']")].find((first) => first.checkVisibility());
  const box = cell?.getBoundingClientRect();
  const isInView = box && box.top >= main.getBoundingClientRect().top && box.bottom <= innerHeight;
  (isInView ? cell : main).focus({ preventScroll: true });
}

// Follows a link, Back or Forward.
function showCurrentEntry() {
  const place = places.get(history.state) ?? newPlace(location.hash);
  history.replaceState(place.key, "");
  if (here) here.isGlance = false;
  showPlace(place);
}

// Shows a type that the keys have moved to in the list. A run of such glances takes one
// entry of the history, after the one that it started from.
function glanceAt(type) {
  if (type === here.type) return selectInList(type);
  const place = { ...newPlace(urlOf(type)), isGlance: true };
  if (here.isGlance) {
    places.delete(here.key);
    history.replaceState(place.key, "", urlOf(type));
  } else {
    history.pushState(place.key, "", urlOf(type));
  }
  showPlace(place);
}

// Gives the current place another URL.
function renamePlace(url) {
  history.replaceState(here.key, "", url);
}

function startHistory() {
  const stay = () => { here.isGlance = false; };
  history.scrollRestoration = "manual";
  addEventListener("popstate", showCurrentEntry);
  search.addEventListener("input", stay);
  for (const name of ["focusin", "wheel", "pointerdown"]) main.addEventListener(name, stay, { passive: true });
  main.addEventListener("focusin", (event) => { here.focus = event.target; });
  showCurrentEntry();
}

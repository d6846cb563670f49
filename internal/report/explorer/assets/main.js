// Starts the page, and handles the events that belong to no one part of it.

function openType(type) {
  glanceAt(type);
  leaveList();
  focusArticle();
}

function leaveList() {
  if (!isListInTheWay()) return;
  unfoldList(false);
  focusArticle();
}

function onPageKey(event) {
  if (event.target === search || hasModifier(event)) return;
  if (event.key === "/") {
    event.preventDefault();
    unfoldList(true);
    search.focus();
    search.select();
  } else if (event.key === "Escape") {
    hideTooltip();
    unfoldList(true);
    list.focus();
  }
}

// The first click of a double click may bring another article, or fold the list away.
// The second must not act on whatever has come to lie under the pointer.
function guardDoubleClicks() {
  let first;
  const guard = (event) => {
    if (event.detail === 1) {
      first = { place: here, wasInList: list.contains(event.target) };
    } else if (event.detail > 1 && main.contains(event.target) && (first?.place !== here || first.wasInList)) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  for (const name of ["mousedown", "click"]) addEventListener(name, guard, { capture: true });
}

// Paper has no buttons, so it gets all that they would show.
function showEverything() {
  for (let more; (more = main.querySelector(".more"));) more.click();
}

byId("subject").textContent = `${data.command} ${data.subject}`;
startTheme();
startList(glanceAt, openType);
startHistory();
guardDoubleClicks();
addEventListener("keydown", onPageKey);
addEventListener("click", (event) => event.target.closest("a") && leaveList());
addEventListener("popstate", leaveList);
addEventListener("beforeprint", showEverything);
addEventListener("resize", placeTooltip);
main.addEventListener("scroll", placeTooltip);

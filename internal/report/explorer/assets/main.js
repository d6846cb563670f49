// Starts the page, and shows the view that the URL names.

const main = byId("main");
let shownHash;

function showRoute() {
  if (shownHash === location.hash) return;
  shownHash = location.hash;
  const { name, type } = currentRoute();
  const hadFocus = main.contains(document.activeElement);
  hideTooltip();
  main.replaceChildren(type ? drawType(type) : drawSummary());
  if (name !== null && !type) main.prepend(element("p", { class: "finding", role: "alert" }, `This page has no type named ${name}.`));
  main.scrollTop = 0;
  document.title = `${type ? type.name : data.subject} – structlens ${data.command}`;
  selectInList(type);
  if (hadFocus) focusView();
}

function focusView() {
  (main.querySelector(".cell[tabindex='0']") ?? main).focus({ preventScroll: true });
}

// Moving through the list adds nothing to the browser's history.
function stepTo(type) {
  location.replace(urlOf(type));
  showRoute();
}

function openType(type) {
  location.hash = urlOf(type);
  showRoute();
  focusView();
}

function onPageKey(event) {
  if (event.target === search || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "/") {
    event.preventDefault();
    search.focus();
    search.select();
  } else if (event.key === "Escape") {
    hideTooltip();
    list.focus();
  }
}

byId("subject").textContent = `${data.command} ${data.subject}`;
startTheme();
startList(stepTo, openType);
addEventListener("hashchange", showRoute);
addEventListener("keydown", onPageKey);
main.addEventListener("wheel", hideTooltip, { passive: true });
showRoute();

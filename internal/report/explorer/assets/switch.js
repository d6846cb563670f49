// The views of a type, under a toolbar that stays in sight and switches between them.

// Returns buttons of which one is pressed, and calls choose with the index of that one.
function drawSwitch(className, labels, first, choose) {
  const buttons = labels.map((label, i) => button(label, () => {
    for (const other of buttons) other.setAttribute("aria-pressed", other === buttons[i]);
    choose(i);
  }, { "aria-pressed": i === first }));
  return element("div", { class: `switch ${className}`, role: "group" }, buttons);
}

function copyButton(declaration) {
  const LABEL = "Copy declaration";
  const copy = button(LABEL, async () => {
    try {
      await navigator.clipboard.writeText(declaration.textContent);
      copy.textContent = "Copied";
    } catch {
      // A page that is served without TLS has no clipboard.
      getSelection().selectAllChildren(declaration);
      declaration.scrollIntoView();
      copy.textContent = "Selected";
    }
  }, { class: "copy", "aria-live": "polite" });
  copy.addEventListener("blur", () => { copy.textContent = LABEL; });
  return copy;
}

// A narrow window has room for only one side of a comparison, at first the later one.
function sideSwitch(titles, showSide) {
  showSide(titles.length - 1);
  return titles.length > 1 && drawSwitch("for-sides", titles, 1, showSide);
}

function drawLayoutView(type, view, showSide) {
  const drawings = view.drawings.map(unpackDrawing);
  const isComparison = drawings.length > 1;
  const bands = drawBands(drawings);
  const declaration = view.declaration && element("pre", {}, view.declaration);
  return {
    actions: [
      sideSwitch(drawings.map((drawing) => drawing.title), showSide),
      nextChangeButton(bands, isComparison),
      declaration && copyButton(declaration),
    ],
    title: drawTitles(type, drawings, bands),
    body: [bands, drawLegend(drawings), declaration && [element("h2", {}, "Declaration"), declaration]],
  };
}

function drawListingView({ listings }, showSide) {
  const sides = (className, draw) => element("div", { class: "sides" },
    listings.map((listing, side) => element("div", { class: className, "data-side": side }, draw(listing))));
  return {
    actions: sideSwitch(listings.map((listing) => texts[listing.title]), showSide),
    title: sides("heading", listingTitle),
    body: sides(undefined, drawListing),
  };
}

// Calls onShow with each view that comes to be shown, the first too.
function drawViews(type, viewKey, onShow) {
  const slots = { actions: element("div", { class: "actions" }), title: element("div"), body: element("div") };
  const section = element("section", { class: "view" });
  const show = (view) => {
    const showSide = (side) => { section.dataset.shownSide = side; };
    const parts = view.listings ? drawListingView(view, showSide) : drawLayoutView(type, view, showSide);
    for (const [name, slot] of Object.entries(slots)) fill(slot, parts[name]);
    section.classList.toggle("pair", view.drawings?.length === 2);
    hideTooltip();
    onShow(view);
  };

  const first = Math.max(type.views.findIndex((view) => view.key === viewKey), 0);
  const viewSwitch = type.views.length > 1 && drawSwitch("for-views", type.views.map((view) => texts[view.title]), first, (i) => {
    show(type.views[i]);
    // Two layouts are compared at the place that one has reached; a listing starts at its top.
    if (type.views[i].listings && section.getBoundingClientRect().top < toolbar.getBoundingClientRect().top) section.scrollIntoView();
    renamePlace(urlOf(type, i > 0 && type.views[i].key));
  });
  const toolbar = element("div", { class: "toolbar" }, element("div", { class: "controls" }, viewSwitch, slots.actions), slots.title);
  new ResizeObserver(() => section.style.setProperty("--toolbar", `${toolbar.offsetHeight}px`)).observe(toolbar);
  section.append(toolbar, slots.body);
  show(type.views[first]);
  return section;
}

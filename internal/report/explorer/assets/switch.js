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

// Returns the parts of a view of layouts. A narrow window has room for only one side of
// a comparison, which is the one that showSide is called with.
function drawLayoutView(type, view, showSide) {
  const drawings = view.drawings.map(unpackDrawing);
  const isComparison = drawings.length > 1;
  const bands = drawBands(drawings);
  const declaration = view.declaration && element("pre", {}, view.declaration);
  showSide(drawings.length - 1);
  return {
    actions: [
      isComparison && drawSwitch("for-sides", drawings.map((drawing) => drawing.title), 1, showSide),
      nextChangeButton(bands, isComparison),
      declaration && copyButton(declaration),
    ],
    title: drawTitles(type, drawings, bands),
    body: [bands, drawLegend(drawings), declaration && [element("h2", {}, "Declaration"), declaration]],
  };
}

function drawListingView({ listing }) {
  return { title: element("div", { class: "heading" }, listingTitle(listing)), body: drawListing(listing) };
}

// Calls onShow with each view that comes to be shown, the first too.
function drawViews(type, viewKey, onShow) {
  const slots = { actions: element("div", { class: "actions" }), title: element("div"), body: element("div") };
  const section = element("section", { class: "view" });
  const show = (view) => {
    const parts = view.listing ? drawListingView(view) : drawLayoutView(type, view, (side) => { section.dataset.shownSide = side; });
    for (const [name, slot] of Object.entries(slots)) fill(slot, parts[name]);
    section.classList.toggle("pair", view.drawings?.length === 2);
    hideTooltip();
    onShow(view);
  };

  const first = Math.max(type.views.findIndex((view) => view.key === viewKey), 0);
  const viewSwitch = type.views.length > 1 && drawSwitch("for-views", type.views.map((view) => texts[view.title]), first, (i) => {
    show(type.views[i]);
    renamePlace(urlOf(type, i > 0 && type.views[i].key));
  });
  const toolbar = element("div", { class: "toolbar" }, element("div", { class: "controls" }, viewSwitch, slots.actions), slots.title);
  new ResizeObserver(() => section.style.setProperty("--toolbar", `${toolbar.offsetHeight}px`)).observe(toolbar);
  section.append(toolbar, slots.body);
  show(type.views[first]);
  return section;
}

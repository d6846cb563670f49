// The article about one type: its facts, findings and views.

function linkList(links) {
  const LISTED_LINKS = 12;
  return element("div", { class: "links" }, firstOf(links, LISTED_LINKS, ([type, label]) => [element("span", {}, linkTo(type, label)), " "]));
}

function drawType(type, viewKey) {
  const facts = unpackFacts(type.facts);
  const namesakes = typesByName.get(type.name).filter((other) => other !== type);
  if (namesakes.length > 0) facts.push(["same name", linkList(namesakes.map((other) => [other, other.label || `variant ${other.variant}`]))]);
  if (type.related) facts.push(["changes with", linkList(type.related.map((id) => [types[id], types[id].name]))]);

  // A finding about two layouts is shown with those two.
  const own = (type.findings ?? []).map((id) => findings[id]);
  const viewKeys = new Set(type.views.map((view) => view.key).filter(Boolean));
  const findingsBox = element("div");
  const showFindings = (view) => {
    const isOfOtherPair = (finding) => view?.drawings?.length === 2 && finding.view !== view.key && viewKeys.has(finding.view);
    fill(findingsBox, own.filter((finding) => !isOfOtherPair(finding)).map(drawFinding));
  };
  if (type.views.length === 0) showFindings();

  return element("article", {},
    element("h1", {},
      type.keyword && [element("span", { class: "faint" }, type.keyword), " "], element("span", { class: "name" }, type.name),
      type.label && [" ", element("span", { class: "faint" }, type.label)],
      [type.tag, ...type.badges].filter(Boolean).map((tag) => [" ", badge(tag)])),
    definitionList(facts),
    findingsBox,
    type.views.length > 0 && drawViews(type, viewKey, showFindings));
}

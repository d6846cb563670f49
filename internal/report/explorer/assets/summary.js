// The first view: what was read, how its types divide, and the findings.

function drawFinding(finding) {
  const LISTED_LINES = 12;
  return element("div", { class: "finding", "data-tag": finding.tag },
    element("div", {},
      badge(finding.tag), " ",
      element("span", { class: "name" }, linkTo(types[finding.link], texts[finding.type])), " ",
      element("span", { class: "faint" }, finding.location, finding.rule && ` [${finding.rule}]`)),
    firstOf(finding.lines ?? [], LISTED_LINES, (line) => element("p", {}, line)));
}

// Returns each tag that a listed type has, with how many have it.
function tagCounts() {
  const byTag = Map.groupBy(listedTypes, (type) => type.tag);
  return data.tags.filter((tag) => byTag.has(tag)).map((tag) => [tag, byTag.get(tag).length]);
}

function drawSummary() {
  const LISTED_FINDINGS = 100;
  const keys = [["/", "search"], ["↑ ↓", "move in the list"], ["Enter", "open"], ["← →", "move in a byte map"], ["Esc", "back to the list"]];
  return element("article", {},
    element("h1", { "data-tone": data.tone }, data.headline),
    definitionList(data.facts.map(([label, phrase]) => [texts[label], texts[phrase]])),
    element("ul", { class: "tiles" }, tagCounts().map(([tag, n]) => element("li", { "data-tag": tag }, element("strong", {}, String(n)), tag))),
    element("h2", {}, data.command === "diff" ? "Root causes" : "Findings", " ", element("span", { class: "faint" }, String(findings.length))),
    findings.length === 0 && element("p", { class: "faint" }, "None."),
    firstOf(findings, LISTED_FINDINGS, drawFinding),
    element("h2", {}, "Keys"),
    definitionList(keys.map(([key, action]) => [element("kbd", {}, key), action])));
}

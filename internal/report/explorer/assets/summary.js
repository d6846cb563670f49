// The first article: what was read, how its types divide, and the findings.

function drawFinding(finding) {
  const LISTED_LINES = 12;
  const named = ({ label, to }) => element("span", { class: "name" }, linkTo(types[to], texts[label], finding.view));
  const faint = (...words) => element("span", { class: "faint" }, words);
  return element("div", { class: "finding", "data-tag": finding.tag, "data-rule": finding.rule },
    element("div", {}, badge(finding.tag), " ", named(finding.subject), " ", faint(finding.location, finding.rule && ` [${finding.rule}]`)),
    firstOf(finding.lines ?? [], LISTED_LINES, (line) => element("p", {}, line)),
    firstOf(finding.victims ?? [], LISTED_LINES, ({ subject, phrase, location }) =>
      element("p", { class: "victim" }, named(subject), phrase, " ", faint(location))),
    finding.path && element("p", { class: "path" }, "reached by ", finding.path.map((step, i) => [i > 0 && " → ", named(step)])));
}

// Returns those of some tags or badges that listed types have, with how many have each.
function countsOf(labels) {
  const counts = labels.map((label) => [label, listedTypes.filter((type) => hasLabel(type, label)).length]);
  return counts.filter(([, n]) => n > 0);
}

function hasLabel(type, label) {
  return type.tag === label || type.badges.includes(label);
}

function drawGroup(title, i) {
  const LISTED_FINDINGS = 100;
  const members = findings.filter((finding) => finding.group === title);
  return (members.length > 0 || i === 0 && findings.every((finding) => !finding.group)) && [
    element("h2", {}, title, " ", element("span", { class: "faint" }, String(members.length))),
    members.length === 0 && element("p", { class: "faint" }, "None."),
    firstOf(members, LISTED_FINDINGS, drawFinding),
  ];
}

function drawSummary() {
  const keys = [["/", "search"], ["↑ ↓", "move in the list"], ["Enter", "open"], ["← →", "move in a byte map"], ["Esc", "back to the list"]];
  return element("article", {},
    element("h1", { "data-tone": data.tone }, data.headline),
    definitionList(unpackFacts(data.facts)),
    element("ul", { class: "tiles" }, countsOf(data.tags).map(([tag, n]) => element("li", { "data-tag": tag }, element("strong", {}, String(n)), tag))),
    data.groups?.map(drawGroup),
    data.listings?.map((listing) => [listingTitle(listing), drawListing(listing)]),
    element("section", { class: "keys" },
      element("h2", {}, "Keys"),
      definitionList(keys.map(([key, action]) => [element("kbd", {}, key), action]))));
}

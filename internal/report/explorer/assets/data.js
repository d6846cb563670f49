// Unpacks the data that data.go describes. Offsets and sizes of rows are in bits.

const UNKNOWN = -1;

const data = JSON.parse(document.getElementById("data").textContent);
const texts = data.texts;
const findings = data.findings ?? [];

const typesByName = new Map();
const types = (data.types ?? []).map((entry) => {
  const type = { badges: [], views: [], ...entry, name: texts[entry.name], label: texts[entry.label ?? 0], keyword: texts[entry.keyword], tag: texts[entry.tag] };
  if (!typesByName.has(type.name)) typesByName.set(type.name, []);
  type.variant = typesByName.get(type.name).push(type);
  return type;
});
const listedTypes = types.filter((type) => !type.unlisted);

function unpackRow([kind, depth, offset, size, name, type, notes, link, mark]) {
  return {
    kind: data.kinds[kind], depth, offset, size, end: offset + size,
    name: texts[name], type: texts[type], notes: texts[notes], link: types[link], mark: data.marks[mark],
  };
}

function unpackDrawing({ title, size, rows }) {
  return { title: texts[title], bits: size * 8, rows: rows.map(unpackRow) };
}

function unpackFacts(facts) {
  return (facts ?? []).map(([label, phrase]) => [texts[label], texts[phrase]]);
}

function isBase(row) {
  return row.kind === "base" || row.kind === "virtual-base";
}

function isPadding(row) {
  return row.kind === "hole" || row.kind === "tail";
}

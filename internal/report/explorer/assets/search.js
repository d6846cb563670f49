// Tells how well a type answers what was typed into the search box.

// The ranks, the best first.
const [EXACT, NAMED, IN_NAME, ELSEWHERE, NO_MATCH] = [0, 1, 2, 3, 4];

for (const type of types) {
  type.lowerName = type.name.toLowerCase();
}

// A type may be pasted as source has it: "const struct inode *" looks for inode.
function parseQuery(text) {
  const name = text.trim().replace(/^((const|volatile|struct|class|union|enum)\s+)+/, "").replace(/(?<=\w|>)[\s*&;{]+$/, "");
  const lower = name.toLowerCase();
  return { name, lower, words: lower.split(/\s+/) };
}

function rankOf(type, { name, lower, words }) {
  if (name === "") return IN_NAME;
  if (type.name === name) return EXACT;
  const aliases = texts[type.aliases].toLowerCase();
  const isNamed = (other) => other === lower || other.endsWith(`::${lower}`);
  if (isNamed(type.lowerName) || aliases.includes(lower) && aliases.split("\n").some(isNamed)) return NAMED;
  if (words.every((word) => type.lowerName.includes(word))) return IN_NAME;
  const haystack = `${type.lowerName} ${type.label.toLowerCase()} ${aliases} ${texts[type.file].toLowerCase()}`;
  return words.every((word) => haystack.includes(word)) ? ELSEWHERE : NO_MATCH;
}

// Words for numbers and rows.

const KIND_WORDS = {
  "anonymous": "anonymous member",
  "virtual-base": "virtual base",
  "tail": "tail padding",
  "inner-padding": "padding inside a member",
  "omitted": "more rows than the page draws; use structlens show",
};

function kindWords(kind) {
  return KIND_WORDS[kind] ?? kind;
}

function count(n, noun) {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

// "12", or "12:3" for bit 3 of that byte.
function offsetText(bits) {
  if (bits === UNKNOWN) return "?";
  return Math.floor(bits / 8) + (bits % 8 ? `:${bits % 8}` : "");
}

// "6", "3b" or "6+3b".
function sizeText(bits) {
  if (bits === UNKNOWN) return "?";
  if (bits % 8 === 0) return String(bits / 8);
  return (bits > 8 ? `${Math.floor(bits / 8)}+` : "") + `${bits % 8}b`;
}

function rowSizeText(row) {
  return row.kind === "bit-field" ? `${row.size}b` : sizeText(row.size);
}

function rowPlace(row) {
  const size = row.kind === "bit-field" || row.size % 8 ? count(row.size, "bit") : count(row.size / 8, "byte");
  return `${size} at ${offsetText(row.offset)}`;
}

function rowLabel(row) {
  return row.name || kindWords(row.kind);
}

// "cache line 2, from 128", or "cache lines 2–5, from 128".
function linesText(from, to) {
  const first = from / LINE_BITS;
  const last = Math.ceil(to / LINE_BITS) - 1;
  return (last > first ? `cache lines ${first}–${last}` : `cache line ${first}`) + `, from ${offsetText(from)}`;
}

// "std::map<a::b>::" for "std::map<a::b>::iterator". An anonymous type is known by its
// scope alone, which therefore counts as its name.
function scopeOf(name) {
  let depth = 0;
  let end = 0;
  for (const { 0: token, index } of name.matchAll(/::|[<>()]/g)) {
    if (token !== "::") depth += "<(".includes(token) ? 1 : -1;
    else if (depth === 0) end = index + token.length;
  }
  return name[end] === "(" ? "" : name.slice(0, end);
}

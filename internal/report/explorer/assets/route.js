// Gives each view a URL: #type=net::Header, with &variant=2 for the second of a name
// and &view=reordered for any but its first view.

function urlOf(type, viewKey) {
  const name = encodeURIComponent(type.name).replaceAll("%3A", ":");
  return `#type=${name}` + (type.variant > 1 ? `&variant=${type.variant}` : "") + (viewKey ? `&view=${viewKey}` : "");
}

// The name is null on the summary; the type is undefined if the page lacks it.
function routeOf(hash) {
  const query = new URLSearchParams(hash.slice(1));
  const name = query.get("type");
  return { name, type: typesByName.get(name)?.[(query.get("variant") ?? 1) - 1], viewKey: query.get("view") };
}

function linkTo(type, label, viewKey) {
  return type ? element("a", { href: urlOf(type, viewKey) }, label) : label;
}

// Gives each type a URL: #type=net::Header, with &variant=2 for the second of a name.

function urlOf(type) {
  const name = encodeURIComponent(type.name).replaceAll("%3A", ":");
  return `#type=${name}` + (type.variant > 1 ? `&variant=${type.variant}` : "");
}

// The name is null on the summary; the type is undefined if the page lacks it.
function currentRoute() {
  const query = new URLSearchParams(location.hash.slice(1));
  const name = query.get("type");
  return { name, type: typesByName.get(name)?.[(query.get("variant") ?? 1) - 1] };
}

function linkTo(type, label = type.name) {
  return type ? element("a", { href: urlOf(type) }, label) : label;
}

// Follows the system's theme until the button picks one, and remembers that.

const THEME_KEY = "structlens-theme";

// A browser may refuse a local file its storage. The choice then lasts for this visit.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function startTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = withStorage((storage) => storage.getItem(THEME_KEY));
  const isDark = () => chosen ? chosen === "dark" : system.matches;
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    byId("theme").textContent = isDark() ? "Light theme" : "Dark theme";
  };
  byId("theme").addEventListener("click", () => {
    chosen = isDark() ? "light" : "dark";
    withStorage((storage) => storage.setItem(THEME_KEY, chosen));
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}

// Follows the system's theme until the button picks the other.

function startTheme() {
  const button = byId("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const setDark = (dark) => {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    button.textContent = dark ? "Light theme" : "Dark theme";
  };
  button.addEventListener("click", () => setDark(document.documentElement.dataset.theme !== "dark"));
  system.addEventListener("change", () => setDark(system.matches));
  setDark(system.matches);
}

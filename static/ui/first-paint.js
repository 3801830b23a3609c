// A blocking script, so that a light page is never painted dark first. Modules run too late for that.
try {
  if (localStorage.getItem("pentacade.v1.light") === "true") document.documentElement.dataset.theme = "light";
} catch {
  // Storage is blocked, so the default theme stands.
}

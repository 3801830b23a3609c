"""Accessibility, as axe-core judges it."""

from tests.support.command import ROOT

_IN_BOTH_THEMES = """async () => {
  const faults = [];
  for (const theme of ["dark", "light"]) {
    document.documentElement.dataset.theme = theme;
    // Only the colours differ between themes.
    const only = theme === "light" ? {runOnly: ["color-contrast", "link-in-text-block"]} : {};
    const {violations} = await axe.run({resultTypes: ["violations"], ...only});
    for (const {id, impact, nodes} of violations) {
      const places = nodes.map((node) => node.target);
      if (["serious", "critical"].includes(impact)) faults.push(`${theme}: ${id}: ${places}`);
    }
  }
  document.documentElement.dataset.theme = "dark";
  return faults;
}"""


def serious_faults(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8") + ";null")
    return page.evaluate(_IN_BOTH_THEMES)


def assert_accessible(page):
    assert serious_faults(page) == [], page.url

"""A race of three snakes in a real browser: frames that reach each lane, and pictures drawn, in a second."""

from playwright.sync_api import expect

from benchmarks.page_rig import browser_and_address, new_laptop

SECONDS = 15
LANES = "agent=hamiltonian&agent=q-learning&agent=neuroevolution"

_COUNT = """
window.counts = {};
const count = (name) => (counts[name] = (counts[name] ?? 0) + 1);
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({data}) => data.match(/lane\\d/g)?.forEach(count));
  }
};
const clear = CanvasRenderingContext2D.prototype.clearRect;
CanvasRenderingContext2D.prototype.clearRect = function (...given) {
  const lane = this.canvas.closest(".lane");
  if (lane) count("drawn" + [...lane.parentElement.children].indexOf(lane));
  clear.apply(this, given);
};
requestAnimationFrame(function again() { count("display"); requestAnimationFrame(again); });
"""
_RATES = """async (seconds) => {
  const began = performance.now();
  counts = {};
  await new Promise((done) => setTimeout(done, seconds * 1000));
  const passed = (performance.now() - began) / 1000;
  return Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, count / passed]));
}"""


def main() -> None:
    print("| Board | Frames received a second, by lane | Drawn a second, by lane | The display's rate |")
    print("|---|---|---|---|")
    with browser_and_address() as (browser, address):
        for board in ("Standard", "Tall"):
            page = new_laptop(browser, address)
            page.add_init_script(_COUNT)
            page.goto(f"/race/snake?seed=1&board={board}&{LANES}")
            expect(page.get_by_test_id("lane-score").nth(1)).not_to_have_text("0")
            rates = page.evaluate(_RATES, SECONDS)
            received, drawn = (
                ", ".join(f"{rates[f'{kind}{lane}']:.1f}" for lane in range(3)) for kind in ("lane", "drawn")
            )
            print(f"| {board} | {received} | {drawn} | {rates['display']:.1f} |")
            page.close()


if __name__ == "__main__":
    main()

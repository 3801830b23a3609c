"""A real browser on the arcade's pages.

game = Play.open(page, "2048", seed=1)
game.press("ArrowLeft")
game.until(lambda frame: frame["moves"] == 1)
"""

import json
import re
import time
from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.support.server import PATIENCE

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SMALL_PHONE = {**PHONE, "viewport": {"width": 375, "height": 553}}
PHONE_ON_ITS_SIDE = {**PHONE, "viewport": {"width": 844, "height": 390}}
WITH_MOTION = {"reduced_motion": "no-preference"}

KEEP_STATIC_FILES = """
import flask, server.launch

def create_app(config, create=server.launch.create_app):
    def allow_keeping(response):
        if flask.request.endpoint == "static":
            response.headers["Cache-Control"] = "max-age=3600"
        return response

    app = create(config)
    app.after_request(allow_keeping)
    return app

server.launch.create_app = create_app
"""
"""A `prelude` for a Server, without which each page asks whether any of its hundred files has changed."""

_SHORTEST_WAIT_MS, _LONGEST_WAIT_MS = 10, 100

# Listens in on the page's socket, so that a test can see the frames that the page was sent.
_TAP = """
window.heard = {frame: {}, frames: [], room: null, sent: [], held: new Set(), page: Math.random()};
addEventListener("keydown", ({code, isTrusted}) => isTrusted && heard.held.add(code), true);
addEventListener("keyup", ({code}) => heard.held.delete(code), true);
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    heard.socket = this;
    this.addEventListener("message", ({data}) => {
      if (!data.startsWith("42[")) return;
      const [event, message] = JSON.parse(data.slice(2));
      const {position, thought} = heard.frame;
      if (event === "frame") heard.frames.push((heard.frame = {position, thought, ...message}));
      if (event === "room") heard.room = message;
    });
  }
  send(data) {
    if (/^42\\d*\\["(?!ack)/.test(data)) heard.sent.push(JSON.parse(data.slice(data.indexOf("["))));
    super.send(data);
  }
};
"""
# Without a GPU, sixty frames a second take most of a core. A test of motion gets them all.
_SLOW_DISPLAY = """
if (matchMedia("(prefers-reduced-motion)").matches) {
  const request = requestAnimationFrame, waiting = new Map();
  let count = 0, isDue = false;
  const draw = (now) => {
    isDue = false;
    for (const [id, callback] of [...waiting]) if (waiting.delete(id)) callback(now);
  };
  window.requestAnimationFrame = (callback) => {
    if (!isDue) setTimeout(request, 100 - (performance.now() % 100), draw);
    isDue = true;
    waiting.set(++count, callback);
    return count;
  };
  window.cancelAnimationFrame = (id) => waiting.delete(id);
}
"""
_FRAMES_SINCE = """([page, count]) =>
  JSON.stringify([heard.page, heard.frames.length, heard.frames.slice(page === heard.page ? count : -1)])"""
_KEYS_AT_ONCE = """(events) => events.forEach(([type, code]) =>
  document.body.dispatchEvent(new KeyboardEvent(type, {code, key: code, bubbles: true, cancelable: true})))"""
FAULTS_OF_LAYOUT = """() => {
  const faults = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth || root.scrollHeight > root.clientHeight) faults.push("it scrolls");
  for (const control of document.querySelectorAll("button:not(.target), select")) {
    if (!control.checkVisibility()) continue;
    const {left, top, width, height} = control.getBoundingClientRect();
    const name = control.ariaLabel || control.textContent;
    if (Math.min(width, height) < 43.9) faults.push(`${name} is ${width} by ${height}`);
    const onTop = document.elementFromPoint(left + width / 2, top + height / 2);
    if (!control.matches(":disabled") && !control.contains(onTop)) faults.push(`${name} is covered`);
  }
  return faults;
}"""
_IS_UNCOVERED = """(element) => {
  const {left, top, width, height} = element.getBoundingClientRect();
  const before = element.style.pointerEvents;
  element.style.pointerEvents = "auto";
  const onTop = document.elementFromPoint(left + width / 2, top + height / 2);
  element.style.pointerEvents = before;
  return element.contains(onTop);
}"""


def new_visitor(browser, url, **options):
    """A browser context with cookies of its own, whose pages take a path.

    Motion is reduced unless a test asks for it, because without a GPU each frame is dear.
    """
    context = browser.new_context(**{"base_url": url, "reduced_motion": "reduce", **LAPTOP, **options})
    context.set_default_timeout(PATIENCE * 1000)
    expect.set_options(timeout=PATIENCE * 1000)
    context.add_init_script(_TAP + _SLOW_DISPLAY)
    return context


def wait_until(page, condition):
    """The first true value of `condition()`. Playwright's own wait needs an eval that the pages forbid."""
    deadline, wait = time.monotonic() + PATIENCE, _SHORTEST_WAIT_MS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out on {page.url}"
        page.wait_for_timeout(wait)  # Unlike a sleep, it lets Playwright hand over the page's events.
        wait = min(1.5 * wait, _LONGEST_WAIT_MS)
    return value


def next_paint(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


class Console:
    """Collects the pages' errors, and at its end fails on any that the test did not `allow`."""

    def __init__(self):
        self._errors, self._allowed = [], []

    @contextmanager
    def listening(self, context):
        listeners = {
            "console": lambda line: line.type == "error" and self._errors.append(line.text),
            "weberror": lambda fault: self._errors.append(f"{fault.error}\n{fault.error.stack}"),
        }
        for event, listener in listeners.items():
            context.on(event, listener)
        try:
            yield
        finally:
            for event, listener in listeners.items():
                context.remove_listener(event, listener)

    def allow(self, pattern):
        """Chromium reports each refused request as an error, such as "status of 400"."""
        self._allowed.append(pattern)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        errors = [text for text in self._errors if not any(re.search(each, text) for each in self._allowed)]
        assert not errors, errors


class Play:
    """A page that plays, watches or replays a game."""

    def __init__(self, page):
        self.page = page
        self.switch = page.get_by_role("switch", name="AI plays")
        self.score = page.get_by_test_id("score")
        self.moves = page.get_by_test_id("moves")
        self.board = page.locator(".board")
        self.cells = page.locator(".target")
        self.banner = page.locator("#banner")
        self.tag = page.locator(".tag")
        self.lines = page.get_by_test_id("variation")
        self.tally = page.locator("#counters > div").nth(1)

    @classmethod
    def open(cls, page, game, position=None, **query):
        """`position` is a position as JSON values. It returns once the board is on show."""
        if position:
            stored = page.request.post("/app/positions", data={"game": game, "position": position})
            assert stored.ok, stored.text()
            query["position"] = stored.json()["id"]
        return cls.visit(page, f"/play/{game}?{urlencode(query)}".rstrip("?"))

    @classmethod
    def visit(cls, page, address):
        page.goto(address)
        return cls(page).ready()

    def ready(self):
        expect(self.board).to_be_visible()
        return self

    @property
    def frame(self):
        """The latest frame, with what it left out filled in."""
        return json.loads(self.page.evaluate("JSON.stringify(heard.frame)"))

    @property
    def room(self):
        return self.page.evaluate("heard.room")

    def picture(self):
        return self.board.locator("canvas").evaluate("canvas => canvas.toDataURL()")

    def sent(self, event):
        """Every message of that event which the page has sent."""
        return [message for name, message in self.page.evaluate("heard.sent") if name == event]

    def pressed(self):
        """The game's keys that the page has sent as going down."""
        return [key["key"] for key in self.sent("key") if key["down"]]

    def until(self, condition):
        """The first frame, from the latest on, that meets the condition."""
        seen = [None, 0]

        def look():
            *seen[:], frames = json.loads(self.page.evaluate(_FRAMES_SINCE, seen))
            return next(filter(condition, frames), None)

        return wait_until(self.page, look)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def press_at_once(self, *keys, hold=None):
        """No tick comes between these keys, however busy the machine is. `hold` goes down last, and stays."""
        events = [(event, key) for key in keys for event in ("keydown", "keyup")]
        self.page.evaluate(_KEYS_AT_ONCE, events + [("keydown", hold)] * bool(hold))

    def play_keys(self, *keys):
        """Presses them, and gives the frame in which the last has been applied."""
        self.press(*keys)
        last = [key["seq"] for key in self.sent("key") if key["down"]][-1]
        return self.until(lambda frame: frame["input"] == last)

    def mark(self, *cells):
        """Clicks each cell, and waits for its move."""
        for cell in cells:
            index = self.frame["index"]
            self.cells.nth(cell).click()
            self.until(lambda frame, index=index: frame["index"] > index)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def set_speed(self, speed):
        stop = [0.25, 0.5, 1, 2, 4, 8, 16, "turbo"].index(speed)
        self.page.get_by_label("Speed").evaluate(
            "(slider, stop) => { slider.value = stop; slider.dispatchEvent(new Event('input')); }", stop
        )
        wait_until(self.page, lambda: self.room["speed"] == speed)

    def touch(self, phase, *points):
        """A real touch: "Start", "Move" or "End", with the (x, y) of each finger that is down."""
        if not hasattr(self, "_devtools"):
            self._devtools = self.page.context.new_cdp_session(self.page)
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        self._devtools.send("Input.dispatchTouchEvent", {"type": f"touch{phase}", "touchPoints": fingers})

    def swipe(self, direction, lift=True):
        across, down = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}[direction]
        x, y = centre(self.board)
        self.touch("Start", (x, y))
        for distance in (20, 50):
            self.touch("Move", (x + across * distance, y + down * distance))
        if lift:
            self.touch("End")


def expect_on_screen(locator):
    """The element is wholly in the window, and nothing lies over its middle."""
    expect(locator).to_be_in_viewport(ratio=0.99)
    wait_until(locator.page, lambda: locator.evaluate(_IS_UNCOVERED))


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

"""Browser tabs that serve one visitor after another, since a used tab loads a page for half the CPU."""

from collections import defaultdict
from contextlib import ExitStack, contextmanager

from tests.support.browser import LAPTOP, new_visitor

_EMPTY_PAGE = "/healthz"


class Tabs:
    """The tabs on one server."""

    def __init__(self, browser, url):
        self._browser, self._url = browser, url
        self._spare = defaultdict(list)

    @contextmanager
    def visit(self, console, viewport=LAPTOP["viewport"], reduced_motion="reduce", script=None, **device):
        """Gives the page of a new visitor. `device` has the options of a Playwright context.

        `script` runs before each page's own. One that a test added by itself would outlast the visit.
        """
        spare = self._spare[repr(sorted(device.items()))]
        page = spare.pop() if spare else new_visitor(self._browser, self._url, **device).new_page()
        page.set_viewport_size(viewport)
        page.emulate_media(reduced_motion=reduced_motion)
        with ExitStack() as visit:
            visit.callback(self._take_back, page, spare)
            visit.enter_context(console.listening(page.context))
            if script:
                visit.enter_context(page.context.add_init_script(script))
            yield page

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for pages in self._spare.values():
            for page in pages:
                page.context.close()

    def _take_back(self, page, spare):
        context = page.context
        if page.is_closed():
            context.close()
            return
        for other in context.pages:
            if other is not page:
                other.close()
        context.set_offline(False)
        context.clear_permissions()
        page.unroute_all()
        held = page.evaluate("[...(window.heard?.held ?? [])]")
        page.goto(_EMPTY_PAGE)
        page.evaluate("localStorage.clear()")
        context.clear_cookies()
        for key in held:
            page.keyboard.up(key)
        page.mouse.move(0, 0)
        spare.append(page)

"""The main flows in Firefox. Playwright drives only its own build of it, so these use Selenium."""

import shutil

import pytest
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select

from scripts.firefox import installed_firefox
from tests.support.server import PATIENCE, wait_for

PREFERENCES = {
    "network.dns.disabled": True,  # The arcade is at a number, and Firefox has no business elsewhere.
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtab.preload": False,
    "ui.prefersReducedMotion": 1,
}


class Tab:
    def __init__(self, driver, url):
        self.driver, self._url = driver, url

    def play(self, address):
        self.driver.get(f"{self._url}/play/{address}")
        wait_for(self.find("#switch").is_enabled, address)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def press(self, *keys):
        ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def wait_for_text(self, selector, text):
        wait_for(lambda: text in self.find(selector).text, f"{text!r} in {selector}")

    def moves(self):
        return int(self.find("#moves").get_property("textContent"))

    def is_drawn(self, selector=".board canvas"):
        script = """const [canvas] = arguments;
        const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return new Set(new Uint32Array(data.buffer)).size > 10;"""
        return self.driver.execute_script(script, self.find(selector))


@pytest.fixture(scope="module")
def firefox():
    options = FirefoxOptions()
    options.binary_location, options.enable_bidi = installed_firefox(), True
    options.add_argument("--headless")
    for name, value in PREFERENCES.items():
        options.set_preference(name, value)
    geckodriver = shutil.which("geckodriver")
    assert geckodriver, "Selenium would go and download one"
    with Firefox(options, FirefoxService(geckodriver)) as driver:
        driver.implicitly_wait(PATIENCE)
        driver.set_window_size(1000, 700)
        yield driver


@pytest.fixture
def tab(firefox, arcade):
    errors = []
    handler = firefox.script.add_javascript_error_handler(errors.append)
    yield Tab(firefox, arcade.url)
    firefox.script.remove_javascript_error_handler(handler)
    assert not errors


def test_tetris_takes_keys_after_a_click_and_is_finished_by_an_agent(tab):
    tab.play("tetris?agent=random&height=8")
    tab.find("#overlay").click()
    tab.press(Keys.LEFT, Keys.SPACE)
    wait_for(lambda: tab.moves() == 1)
    assert not tab.find("#overlay").is_selected()
    assert tab.is_drawn()

    tab.find("#speed").send_keys(Keys.END)
    tab.press("m")
    tab.wait_for_text("#banner", "Play again")


def test_cells_are_played_by_click_and_by_key_and_survive_a_reload(tab):
    tab.play("tictactoe?opponent=person")
    tab.find(".target").click()
    tab.wait_for_text(".tag", "O TO MOVE")
    tab.press(Keys.RIGHT, Keys.ENTER)
    tab.wait_for_text(".tag", "X TO MOVE")
    tab.driver.refresh()
    wait_for(lambda: tab.moves() == 2)
    assert tab.find(".target:nth-child(2)").get_attribute("aria-label").endswith("O")


def test_a_maze_is_previewed_and_played(tab):
    tab.play("pacman?rules=classroom")
    tab.find("#open-setup").click()
    Select(tab.find("[name=layout]")).select_by_visible_text("your own")
    tab.find("#own-text").send_keys("%%%%%\n%P..%\n%%%%%")
    wait_for(lambda: tab.find(".own-preview").is_displayed() and tab.is_drawn(".own-preview canvas"))
    tab.find(".setup-bar button").click()
    tab.wait_for_text("#stats", "Unranked")
    wait_for(lambda: not tab.find("#setup").is_displayed())  # Until then, keys go to the dialog.
    tab.press(Keys.RIGHT)
    tab.wait_for_text("#banner", "You win!")

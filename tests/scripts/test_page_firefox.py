"""A smoke test of the page in Firefox, which Playwright cannot drive."""

import gc
import shutil

import pytest

from igroteka.hdl.machines import Knight
from igroteka.scripts.web import shelf_to_html
from tests.support import needs

# Marionette imports telnetlib, and leaves sockets and its log open. It is imported and collected under this filter.
pytestmark = [
    needs("firefox-esr"),
    pytest.mark.filterwarnings("ignore:'telnetlib' is deprecated", "ignore::ResourceWarning"),
]


@pytest.fixture
def firefox(tmp_path):
    """Marionette's own preferences turn off the background traffic. With no DNS there can be none at all."""
    from marionette_driver.marionette import Marionette

    driver = Marionette(
        app="fxdesktop",
        bin=shutil.which("firefox-esr"),
        port=0,
        headless=True,
        prefs={"network.dns.disabled": True},
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "gecko.log"),
    )
    try:
        driver.start_session()
        driver.timeout.implicit = 60
        yield driver
    finally:
        driver.cleanup()
        del driver
        gc.collect()


def test_a_game_by_clicks_and_keys(firefox, tmp_path):
    from marionette_driver import By, Wait

    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def await_text(selector, text):
        Wait(firefox, timeout=60).until(lambda _: text in find(selector).text)

    (tmp_path / "page.html").write_text(shelf_to_html({"knight": Knight()}, language="ru"), encoding="utf-8")
    firefox.navigate((tmp_path / "page.html").as_uri())
    find(".card").click()
    await_text(".status", "Ваш ход")
    find("[aria-label=d2]").click()
    await_text(".status", "нажмите кнопку")
    find(".chief").click()
    firefox.actions.sequence("key", "keyboard").send_keys("у3 f4 ").perform()
    await_text(".status", "Вы проиграли")
    assert find(".schematic .relay.fed.live") and find(".schematic .collector")
    find("canvas").click()
    await_text(".cursors", "A = ")
    assert find(".trouble").text == ""

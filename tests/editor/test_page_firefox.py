"""The main job in Firefox, through its own Marionette protocol."""

import pytest
from editor.client import GUARD

import unity_bridge as ub

from support import program

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture
def firefox(tmp_path):
    path = program("firefox-esr", "firefox")
    from marionette_driver.marionette import Marionette

    driver = Marionette(bin=path, port=0, headless=True, workspace=str(tmp_path), gecko_log=str(tmp_path / "gecko.log"))
    driver.instance.profile.restore = False  # It would do so too late, while Python exits.
    try:
        driver.start_session()
        driver.set_window_rect(width=1400, height=900)
        driver.timeout.implicit = 20
        yield driver
    finally:
        driver.cleanup()


def test_a_machine_is_edited_and_saved(firefox, server, project):
    from marionette_driver.keys import Keys

    def wait_for(selector):
        return firefox.find_element("css selector", selector)

    def spot(title, across):
        area = firefox.find_element("xpath", f"//*[*[name()='title']='{title}']/*[@class='body']").rect
        return round(area["x"] + across * area["width"]), round(area["y"] + area["height"] / 2)

    def drag(start, end):
        mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*start).pointer_down().pointer_move(*end, duration=50).pointer_up().perform()

    def keys(text, held=None):
        keyboard = firefox.actions.sequence("key", "keyboard")
        (keyboard.key_down(held).send_keys(text).key_up(held) if held else keyboard.send_keys(text)).perform()

    firefox.navigate(f"{server.url}?asset={GUARD}")
    wait_for("#tally:not([hidden])")
    drag(spot("Any", 1), (500, 650))
    wait_for("#picker [role=option]")
    keys(f"state{Keys.ENTER}")
    wait_for("#inspector input:focus")
    keys(f"Flee{Keys.ENTER}")
    drag(spot("Flee", 0.5), (700, 700))
    wait_for("#canvas[aria-busy=false]")
    drag(spot("Flee", 1), spot("Patrol", 0.5))
    firefox.find_element("xpath", "//h1[.='Flee → Patrol']")
    keys("e")
    wait_for("#inspector input:focus")
    keys("ammo > 2")
    keys("s", held=Keys.CONTROL)
    wait_for("#saving[open] .primary").click()
    wait_for("#save:not(.primary)")
    outline = ub.show(project / GUARD)
    assert "Any\n  -> Flee always" in outline and "Flee\n  -> Patrol when ammo > 2" in outline

"""Debian's three browser engines, driven alike: by WebDriver's scripts and input actions."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

KEYS = {
    "Tab": "\ue004", "Enter": "\ue006", "Space": " ", "PageUp": "\ue00e", "PageDown": "\ue00f",
    "End": "\ue010", "Home": "\ue011", "Left": "\ue012", "Up": "\ue013", "Right": "\ue014",
    "Down": "\ue015", "Escape": "\ue00c", "Delete": "\ue017", "Ctrl": "\ue009", "Alt": "\ue00a",
}  # fmt: skip
PATIENCE = 20  # seconds


class Page:
    """A tab, as a user sees and handles it.

    Subclasses give `go`, `run`, `perform` and `driver_error`.
    """

    def js(self, expression, *arguments):
        return self.run(f"return {expression}", arguments)

    def wait(self, expression, *arguments):
        deadline = time.monotonic() + PATIENCE
        while not self.js(f"Boolean({expression})", *arguments):
            assert time.monotonic() < deadline, f"never true: {expression}"
            time.sleep(0.02)

    @contextmanager
    def loading_another_page(self):
        """Do something that leaves this page, and then wait until the next one has loaded.

        The old page is marked on its `document`. As a page goes, its scripts may already find
        the next page under `window`.
        """
        self.wait("document.isOld = true")
        yield
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return self.wait("!document.isOld && document.readyState === 'complete'")
            except self.driver_error:  # a script that is running as the page goes gets no answer
                if time.monotonic() > deadline:
                    raise

    def all(self, selector, expression="it"):
        found = "[...document.querySelectorAll(arguments[0])]"
        return self.js(f"{found}.map((it) => {expression})", selector)

    def one(self, selector, expression):
        return self.js(f"((it) => {expression})(document.querySelector(arguments[0]))", selector)

    def text(self, selector):
        return self.one(selector, "it.textContent")

    @property
    def fragment(self):
        return self.js("location.hash.slice(1)")

    def press(self, *names):
        keys = [KEYS.get(name, name) for name in names]
        steps = [{"type": move, "value": key} for key in keys for move in ("keyDown", "keyUp")]
        self.perform([{"type": "key", "id": "keys", "actions": steps}])

    def chord(self, *names):
        keys = [KEYS.get(name, name) for name in names]
        steps = [{"type": "keyDown", "value": key} for key in keys]
        steps += [{"type": "keyUp", "value": key} for key in reversed(keys)]
        self.perform([{"type": "key", "id": "keys", "actions": steps}])

    def focus(self, selector):
        self.one(selector, "it.focus()")

    def centre(self, selector):
        seen = "(it.scrollIntoView({block: 'nearest'}), it.getBoundingClientRect().toJSON())"
        box = self.one(selector, seen)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def point(self, kind, *steps):
        """Each step is a place to move to, or "Down" or "Up"."""
        actions = [
            {"type": f"pointer{step}", "button": 0}
            if isinstance(step, str)
            else {"type": "pointerMove", "x": int(step[0]), "y": int(step[1]), "duration": 0}
            for step in steps
        ]
        source = {"type": "pointer", "id": kind, "parameters": {"pointerType": kind}}
        self.perform([source | {"actions": actions}])

    def click(self, *selectors):
        for selector in selectors:
            self.point("mouse", self.centre(selector), "Down", "Up")


class Selenium(Page):
    def __init__(self, driver):
        from selenium.common import WebDriverException

        self.driver, self.go, self.driver_error = driver, driver.get, WebDriverException

    def run(self, script, arguments):
        return self.driver.execute_script(script, *arguments)

    def perform(self, actions):
        self.driver.execute("actions", {"actions": actions})


class Chromium(Selenium):
    """It can also pass for a phone, a printer, or a system with other settings."""

    def devtools(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def phone(self, width=390, height=760):
        size = {"width": width, "height": height, "deviceScaleFactor": 1}
        self.devtools("Emulation.setDeviceMetricsOverride", mobile=True, **size)
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=True)

    def resize(self, width, height, scale=1):
        size = {"width": width, "height": height, "deviceScaleFactor": scale}
        self.devtools("Emulation.setDeviceMetricsOverride", mobile=False, **size)

    def prefer(self, name, value):
        self.devtools("Emulation.setEmulatedMedia", features=[{"name": name, "value": value}])

    def touch(self, start, *moves):
        for kind, places in [("Start", [start]), *(("Move", [m]) for m in moves), ("End", [])]:
            points = [{"x": x, "y": y} for x, y in places]
            self.devtools("Input.dispatchTouchEvent", type=f"touch{kind}", touchPoints=points)
        self.js("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")

    def be_a_laptop(self):
        self.devtools("Emulation.setPageScaleFactor", pageScaleFactor=1)
        self.devtools("Emulation.clearDeviceMetricsOverride")
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=False)
        self.devtools("Emulation.setEmulatedMedia", features=[])


class Firefox(Page):
    def __init__(self, client):
        from marionette_driver.errors import MarionetteException

        self.client, self.perform = client, client.actions.perform
        self.driver_error = MarionetteException

    def go(self, address):
        if self.fragment == address.partition("#")[2]:
            self.client.navigate("about:blank")  # or Marionette would not wait for the load
        self.client.navigate(address)

    def run(self, script, arguments):
        # Only an indirect eval sees the page's own constants.
        in_page = "return window.eval(`(function () { ${arguments[0]} })`)(...arguments[1])"
        return self.client.execute_script(in_page, [script, arguments], sandbox=None)


@contextmanager
def chromium(folder):
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    # Root can have no sandbox, and a GPU in software is slower than none.
    for flag in ("--headless", "--no-sandbox", "--disable-gpu", "--window-size=1000,740"):
        options.add_argument(flag)
    options.add_argument("--disable-features=BackForwardCache")  # it takes a process a page
    service = webdriver.ChromeService(program("chromedriver"))
    with webdriver.Chrome(options, service) as driver:
        yield Chromium(driver)


@contextmanager
def firefox(folder):
    """Debian has no geckodriver, so this speaks the protocol that geckodriver would."""
    from marionette_driver.marionette import Marionette

    files = {"workspace": str(folder), "gecko_log": str(folder / "gecko.log")}
    # Marionette may go on talking to a page that is kept for the Back button, and then gives null.
    prefs = {"browser.sessionhistory.max_total_viewers": 0}
    # On its usual port. Another browser's connection can take a "free" one while Firefox starts.
    client = Marionette(
        bin=program("firefox-esr"), app="fxdesktop", headless=True, prefs=prefs, **files
    )
    try:
        client.start_session()
        client.set_window_rect(width=1000, height=680)
        yield Firefox(client)
    finally:
        client.cleanup()


@contextmanager
def webkit(folder):
    from selenium import webdriver

    with display() as name:
        service = webdriver.WebKitGTKService(
            program("WebKitWebDriver"), env=os.environ | {"DISPLAY": name}
        )
        with webdriver.WebKitGTK(service=service) as driver:
            driver.set_window_size(1000, 680)
            yield Selenium(driver)


@contextmanager
def display():
    """WebKitGTK has no headless mode."""
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x800x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def program(name):
    path = shutil.which(name)
    assert path, f"{name} is missing: `make test-browser` installs it."
    return path


BROWSERS = {"chromium": chromium, "firefox": firefox, "webkit": webkit}

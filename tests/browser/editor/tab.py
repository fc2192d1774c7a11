"""The editor's page in a browser, with the things that its tests do there again and again."""

import base64
import time
import tomllib

import pytest

from tests.browser import browsers

SHIFT = "\ue008"
PICTURE = "document.querySelector('#slide[aria-busy=false] img')?.src"
NOTE_TROUBLE = """(
    window.trouble = [],
    addEventListener("error", (event) => trouble.push(event.message)),
    addEventListener("unhandledrejection", (event) => trouble.push(String(event.reason))),
    addEventListener("securitypolicyviolation", (event) => trouble.push(event.violatedDirective)),
    null
)"""


def field(name):
    return f'[id="{name}"]'


class Tab(browsers.Page):
    def __init__(self, browser, editor, file):
        self.perform = browser.perform
        self.editor, self.file = editor, file
        self._firefox = getattr(browser, "client", None)
        self._driver = getattr(browser, "driver", None)

    def go(self, address):
        (self._firefox.navigate if self._firefox else self._driver.get)(address)

    def run(self, script, arguments):
        """The deck's tests reach Firefox through eval, which the editor's page does not allow."""
        if self._firefox:
            return self._firefox.execute_script(script, arguments, sandbox=None)
        return self._driver.execute_script(script, *arguments)

    def load(self):
        self.go("about:blank")
        self.go(self.editor.address)
        self.js(NOTE_TROUBLE)
        self.shows("#bar")

    def leave(self, screenshot):
        """The page must have thrown no error, fetched from nowhere else, and kept to its window."""
        self.screenshot(screenshot)
        trouble = self.js("trouble")
        fetched = self.js("performance.getEntriesByType('resource').map((it) => it.name)")
        spills = self.all(
            "html, .groups, .below, #bar, nav footer", "it.scrollWidth > it.clientWidth"
        )
        scrolls = self.one("html", "it.scrollHeight > it.clientHeight")
        self.go("about:blank")
        assert trouble == []
        assert [
            name for name in fetched if not name.startswith((self.editor.address, "data:"))
        ] == []
        assert not (any(spills) or scrolls), (spills, scrolls)

    def screenshot(self, path):
        if self._firefox:
            path.write_bytes(base64.b64decode(self._firefox.screenshot(full=False)))
        else:
            self._driver.save_screenshot(path)

    def in_another_tab(self, act):
        """Open the editor a second time, act there, and come back."""
        driver = self._firefox or self._driver
        first = driver.current_window_handle
        if self._firefox:
            driver.switch_to_window(driver.open(type="tab", focus=True)["handle"])
        else:
            driver.switch_to.new_window("tab")
        try:
            self.load()
            act()
        finally:
            driver.close()
            (driver.switch_to_window if self._firefox else driver.switch_to.window)(first)

    def shows(self, selector, text=""):
        found = "[...document.querySelectorAll(arguments[0])]"
        self.wait(f"{found}.some((it) => it.textContent.includes(arguments[1]))", selector, text)

    def lacks(self, selector):
        self.wait("!document.querySelector(arguments[0])", selector)

    def is_saved(self):
        self.wait("document.getElementById('saved').textContent === 'saved'")

    def saved(self, key, expected):
        """Wait until the file has this value at this dotted key. Of `heads`, the first is meant."""
        deadline = time.monotonic() + browsers.PATIENCE
        while True:
            found = tomllib.loads(self.file.read_text("utf-8"))
            for part in key.split("."):
                found = found[0] if isinstance(found, list) else found
                found = (found or {}).get(part)
            if found == expected or time.monotonic() > deadline:
                break
            time.sleep(0.05)
        assert found == expected

    def tab_to(self, selector, backwards=False):
        for _ in range(80):
            if self.js("document.activeElement.matches(arguments[0])", selector):
                return
            self.chord(*[SHIFT] * backwards, "Tab")
        pytest.fail(f"Tab never reaches {selector}")

    def retype(self, name, text, *keys):
        self.focus(field(name))
        self.chord("Ctrl", "a")
        self.press(*text, *keys)

    def paste(self, name, text):
        """Copy the text from a box of its own, so that it passes through the real clipboard."""
        box = (
            "Object.assign(document.createElement('textarea'), {id: 'copied', value: arguments[0]})"
        )
        self.js(f"document.documentElement.append({box})", text)
        self.one("#copied", "(it.focus(), it.select())")
        self.chord("Ctrl", "c")
        self.one("#copied", "it.remove()")
        self.focus(field(name))
        self.chord("Ctrl", "v")

    def double_click(self, selector):
        """With a pause between the clicks, in which the editor may well have answered the first."""
        x, y = self.centre(selector)
        move = {"type": "pointerMove", "x": int(x), "y": int(y), "duration": 0}
        click = [{"type": f"pointer{it}", "button": 0} for it in ("Down", "Up")]
        actions = [move, *click, {"type": "pause", "duration": 120}, *click]
        mouse = {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}}
        self.perform([mouse | {"actions": actions}])

    def choose_file(self, name, path):
        """Stand in for the system's dialog. Firefox fills only an input that is shown."""
        self.one(field(name), "it.hidden = false")
        (self._firefox or self._driver).find_element("css selector", field(name)).send_keys(
            str(path)
        )
        self.one(field(name), "it.hidden = true")

"""Opens pages in headless Chromium or Firefox."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service

from marionette import Marionette


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 *["no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def start_firefox():
    return webdriver.Remote(command_executor=Marionette())


class Browser:
    def __init__(self, name):
        self.driver = {"chromium": start_chromium, "firefox": start_firefox}[name]()
        self.width = None

    def open(self, file, view="", width=1280):
        if width != self.width:
            self.driver.set_window_rect(width=width, height=900)
            self.width = width
        self.driver.get("about:blank")
        self.driver.get(f"file://{os.path.abspath(file)}{view}")
        self.watch()

    def reload(self):
        self.address()
        self.driver.refresh()
        self.watch()

    def back(self):
        self.driver.back()
        self.settle()

    def watch(self):
        self.script("document.body.dataset.errors = '';"
                    "addEventListener('error', e => document.body.dataset.errors += e.message)")
        self.settle()

    def address(self):
        """Waits out the pause between two changes of it."""
        return self.driver.execute_async_script(
            "setTimeout(() => arguments[0](location.hash), 150)")

    def settle(self):
        """Waits for what resizing and scrolling draw."""
        self.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def texts(self, selector):
        """Of the elements that are shown."""
        return self.script("return [...document.querySelectorAll(arguments[0])]"
                           ".filter(e => e.checkVisibility()).map(e => e.textContent)", selector)

    def find(self, selector, text=""):
        """The first element that is shown and whose text starts with `text`."""
        found = self.script("return [...document.querySelectorAll(arguments[0])].find("
                            "e => e.checkVisibility() && e.textContent.startsWith(arguments[1]))",
                            selector, text)
        assert found, f"no {selector} starts with {text!r} among {self.texts(selector)}"
        return found

    def click(self, selector, text=""):
        self.find(selector, text).click()
        self.settle()

    def double_click(self, selector, text=""):
        ActionChains(self.driver, duration=0).double_click(self.find(selector, text)).perform()
        self.settle()

    def point(self, selector, text=""):
        ActionChains(self.driver, duration=0).move_to_element(self.find(selector, text)).perform()
        self.settle()

    def press(self, *keys, holding=None):
        actions = ActionChains(self.driver)
        if holding:
            actions.key_down(holding).send_keys(*keys).key_up(holding)
        else:
            actions.send_keys(*keys)
        actions.perform()
        self.settle()

    def focus(self, selector):
        self.script("arguments[0].focus()", self.find(selector))

    def table(self, selector=".table"):
        """The rows in sight, by heading. The first column is also under "name"."""
        headings = self.texts(f"{selector} .head button")
        cells = self.texts(f"{selector} [role=gridcell]")
        return [dict(zip(headings, cells[at:]), name=cells[at])
                for at in range(0, len(cells), len(headings))]

    def details(self):
        """What the foot of the page says."""
        return dict(zip(self.texts("footer dt"), self.texts("footer dd")),
                    name=self.texts("footer strong")[0])

    def in_sight(self, selector):
        """The texts of the elements that nothing covers, and that are not scrolled away."""
        return self.script("""return [...document.querySelectorAll(arguments[0])].filter(e => {
            const {x, y, width, height} = e.getBoundingClientRect();
            return width && e.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }).map(e => e.textContent)""", selector)

    def cut_off(self, selector):
        """The texts of the elements that are too narrow for them."""
        return self.script("return [...document.querySelectorAll(arguments[0])].filter("
                           "e => e.scrollWidth > e.clientWidth).map(e => e.textContent)", selector)

    def errors(self):
        return self.script("return document.body.dataset.errors")

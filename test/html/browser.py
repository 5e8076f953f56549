"""Opens pages in headless Chromium."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                     "disable-background-networking", "disable-component-update",
                     "window-size=1280,900", *["no-sandbox"] * (os.geteuid() == 0)):
            options.add_argument(f"--{flag}")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                       options=options)

    def open(self, file):
        self.driver.get(f"file://{os.path.abspath(file)}")
        self.settle()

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

    def press(self, *keys):
        for key in keys:
            self.driver.switch_to.active_element.send_keys(key)
        self.settle()

    def focus(self, selector):
        self.script("arguments[0].focus()", self.find(selector))

    def table(self):
        """The rows in sight, by heading. The first column is also under "name"."""
        headings = self.texts(".head button")
        cells = self.texts("[role=gridcell]")
        return [dict(zip(headings, cells[at:]), name=cells[at])
                for at in range(0, len(cells), len(headings))]

    def details(self):
        """What the foot of the page says."""
        return dict(zip(self.texts("dt"), self.texts("dd")),
                    name=self.driver.find_element(By.CSS_SELECTOR, "footer strong").text)

    def errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser")]

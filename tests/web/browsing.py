"""Chromium, driven as a user would: by the words on the page."""

import os
import shutil
from contextlib import suppress

from selenium import webdriver
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from tests.servers import until
from tests.support import missing

DESKTOP, PHONE = (1280, 900), (360, 740)
ARGUMENTS = (
    "--headless=new",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    # No test needs the address bar's pop-ups, or a process kept ready for the next site.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


class Browser:
    def __init__(self):
        program, driver = shutil.which("chromium"), shutil.which("chromedriver")
        if not (program and driver):
            missing("chromium with chromedriver")
        options = webdriver.ChromeOptions()
        options.binary_location = program
        options.accept_insecure_certs = True  # the tests' proxy signs its own
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        for argument in ARGUMENTS + ("--no-sandbox",) * (os.geteuid() == 0):
            options.add_argument(argument)
        self.driver = webdriver.Chrome(options, Service(driver))
        self.run = self.driver.execute_script

    def open(self, url, size=DESKTOP):
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.driver.get(url)

    def errors(self):
        """Of scripts and of the content policy. A refusal by the server is not one."""
        return [e["message"] for e in self.driver.get_log("browser") if e["source"] != "network"]

    def find(self, selector):
        return self._eventually(
            lambda: self.driver.find_element(By.CSS_SELECTOR, selector), selector
        )

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)"
        return self.run(script, selector)

    def see(self, text, within="body"):
        until(lambda: any(text in seen for seen in self.texts(within)), what=f"{text!r} to show")

    def click(self, words, within=""):
        named = f"normalize-space()='{words}' or starts-with(@aria-label, '{words}')"
        path = f"{within}//*[self::a or self::button or self::summary][{named}][not(@disabled)]"
        self._eventually(lambda: self.driver.find_element(By.XPATH, path).click() or True, words)

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def picture(self):
        return self.run("return document.querySelector('canvas').toDataURL()")

    def _eventually(self, action, what):
        def attempt():
            with suppress(NoSuchElementException, StaleElementReferenceException):
                return action()

        return until(attempt, what=what)

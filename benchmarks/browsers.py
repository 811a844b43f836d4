"""Chromium and Firefox with one face, each as narrow as a phone and with the network off."""

import base64
import json
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

WIDTH = 360
HEIGHT = 640
PATIENCE_SECONDS = 900

FIREFOX_SETTINGS = {
    "marionette.port": 0,  # any free one, which it then writes in the profile
    "network.dns.disabled": True,
    "network.manage-offline-status": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.disabledForTesting": True,
    "app.normandy.enabled": False,
    "extensions.update.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
    "toolkit.legacyUserProfileCustomizations.stylesheets": True,
}
NARROW_WINDOW = "* { min-width: 0 !important; } #navigator-toolbox { display: none !important; }"


class Chromium:
    def __init__(self, page):
        self.page = page

    def open(self, file):
        self.page.goto(file.as_uri())

    def run(self, function, *given):
        """What an async JavaScript function gives."""
        return self.page.evaluate(f"(given) => ({function})(...given)", given)

    def save_picture(self, path):
        self.page.screenshot(path=path)


class Firefox:
    """Playwright drives only its own build, so this speaks Marionette: JSON, with its length and a colon before it."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()  # its greeting
        self._command("NewSession")
        self._command("SetTimeouts", script=1000 * PATIENCE_SECONDS)
        self._command("SetWindowRect", width=WIDTH, height=HEIGHT)

    def open(self, file):
        self._command("Navigate", url=file.as_uri())

    def run(self, function, *given):
        return self._command("ExecuteScript", script=f"return ({function})(...arguments)", args=given)["value"]

    def save_picture(self, path):
        Path(path).write_bytes(base64.b64decode(self._command("TakeScreenshot", full=False)["value"]))

    def _command(self, name, **parameters):
        data = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(data), data))
        self._stream.flush()
        _, _, error, result = self._receive()
        if error:
            raise RuntimeError(error["message"])
        return result

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        return json.loads(self._stream.read(int(length)))


@contextmanager
def chromium():
    flags = [f"--disable-{flag}" for flag in ("gpu", "background-networking", "component-update", "sync")]
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield Chromium(browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, offline=True))
        browser.close()


@contextmanager
def firefox():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        profile = _fresh_profile(Path(folder))
        words = ["firefox-esr", "--headless", "--marionette", "--offline", "--no-remote", "--profile", profile]
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            with socket.create_connection(("127.0.0.1", _port_of(process, profile))) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()
            process.wait()


def _fresh_profile(folder):
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in FIREFOX_SETTINGS.items()]
    (folder / "user.js").write_text("\n".join(lines), encoding="utf-8")
    (folder / "chrome").mkdir()
    (folder / "chrome" / "userChrome.css").write_text(NARROW_WINDOW, encoding="utf-8")
    return folder


def _port_of(process, profile):
    file = profile / "MarionetteActivePort"
    while not (file.exists() and file.stat().st_size):
        if process.poll() is not None:
            raise RuntimeError("Firefox did not start")
        time.sleep(0.1)
    return int(file.read_bytes())

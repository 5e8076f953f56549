"""Lets Selenium drive Firefox over its own protocol, since Debian packages no geckodriver."""

import json
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from selenium.webdriver.remote.command import Command

# Marionette has WebDriver's commands and parameters, under other names.
COMMANDS = {
    Command.NEW_SESSION: "NewSession",
    Command.GET: "Navigate",
    Command.GO_BACK: "Back",
    Command.REFRESH: "Refresh",
    Command.SET_WINDOW_RECT: "SetWindowRect",
    Command.W3C_EXECUTE_SCRIPT: "ExecuteScript",
    Command.W3C_EXECUTE_SCRIPT_ASYNC: "ExecuteAsyncScript",
    Command.W3C_ACTIONS: "PerformActions",
    Command.GET_ELEMENT_RECT: "GetElementRect",
    Command.CLICK_ELEMENT: "ElementClick",
    Command.QUIT: "DeleteSession",
}


class Marionette:
    def __init__(self):
        self.home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        home = Path(self.home.name)
        (home / "user.js").write_text('user_pref("marionette.port", 0);\n'
                                      'user_pref("app.shield.optoutstudies.enabled", false);\n')
        self.process = subprocess.Popen(
            ["env", f"HOME={home}", "firefox-esr", "--headless", "--marionette", "--offline",
             "--no-remote", "--profile", home],
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        port = home / "MarionetteActivePort"
        while not (port.exists() and port.read_text()):
            assert self.process.poll() is None, "Firefox did not start"
            time.sleep(0.1)
        self.stream = socket.create_connection(("127.0.0.1", int(port.read_text()))).makefile("rwb")
        self.receive()

    def receive(self):
        length = b""
        while (byte := self.stream.read(1)).isdigit():
            length += byte
        return json.loads(self.stream.read(int(length)))

    def execute(self, command, parameters):
        message = json.dumps([0, 0, f"WebDriver:{COMMANDS[command]}", parameters]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result if "value" in result else {"value": result}

    def close(self):
        self.process.terminate()
        self.process.wait()
        self.home.cleanup()

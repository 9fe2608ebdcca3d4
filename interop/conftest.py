"""The `rulemint` command, its server and a browser, for the tests that use other people's code as the client."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parent.parent
BINARY = os.environ.get("RULEMINT", str(ROOT / "target/debug/rulemint"))
SWELL = ROOT / "tests/cli/swell.yaml"
QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


def rulemint(*arguments, stdin=""):
    return subprocess.run([BINARY, *map(str, arguments)], input=stdin, capture_output=True, text=True, check=False)


@pytest.fixture(scope="session")
def start_server():
    started = []

    def start(*options):
        started.append(subprocess.Popen([BINARY, "serve", "--port", "0", *options], stderr=subprocess.PIPE, text=True))
        return started[-1].stderr.readline().split()[2].rstrip(",")

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def server(start_server):
    return start_server()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_BROWSER)


@pytest.fixture
def page(browser):
    """It fails the test on a script error, or a request that leaves this machine."""
    opened = browser.new_page()
    opened.set_default_timeout(10_000)
    faults = []
    opened.on("pageerror", faults.append)
    opened.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    local = ("http://127.0.0.1:", "blob:", "file:")
    opened.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield opened
    opened.close()
    assert faults == []

"""Drives the dashboard in headless Chromium, against the real program and against the rig."""

import contextlib
import json
import math
import os
import pty
import re
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

from selenium import webdriver

PATIENCE_S = 60
HOSTILE_NAME = "<img src=x onerror=alert(1)>"

# For each outline, where the page shows it: how much brighter the picture is just outside each side
# than just inside it. A tag's black border is an eighth of its side.
EDGE_CONTRASTS = """
const canvas = document.querySelector("canvas");
const box = canvas.getBoundingClientRect();
const { width, height } = canvas;
const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
const level = (x, y) => x < box.left || x >= box.right || y < box.top || y >= box.bottom ? NaN :
  data[4 * (Math.floor((y - box.top) * height / box.height) * width +
            Math.floor((x - box.left) * width / box.width))];
return [...document.querySelectorAll(".outline:not(.doubtful)")].map((outline) => {
  const corners = [...outline.points].map((p) => p.matrixTransform(outline.getScreenCTM()));
  const [cx, cy] = ["x", "y"].map((axis) => corners.reduce((sum, p) => sum + p[axis], 0) / 4);
  return corners.map((p, i) => {
    const q = corners[(i + 1) % 4];
    const at = (k) => level(cx + k * ((p.x + q.x) / 2 - cx), cy + k * ((p.y + q.y) / 2 - cy));
    return at(9 / 8) - at(7 / 8);
  });
}).filter((sides) => !sides.some(Number.isNaN));
"""

browser: Any = None


def setUpModule() -> None:
    global browser
    home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    unittest.addModuleCleanup(home.cleanup)
    options = webdriver.ChromeOptions()
    options.binary_location = "/usr/bin/chromium"
    for argument in (
        "--headless",
        "--no-sandbox",  # It refuses to run as root with one.
        "--disable-dev-shm-usage",
        "--disable-gpu",
        "--window-size=1280,900",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    environment = {"HOME": home.name, "PATH": os.environ["PATH"]}
    browser = webdriver.Chrome(
        options, webdriver.ChromeService("/usr/bin/chromedriver", env=environment)
    )
    unittest.addModuleCleanup(browser.quit)


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"the page says: {text_of('body')}")
        time.sleep(0.05)


def texts_of(selector: str) -> list[str]:
    """Of the elements that can be seen. In one step, since the page replaces them as it goes."""
    script = """return [...document.querySelectorAll(arguments[0])]
        .filter((e) => e.checkVisibility()).map((e) => e.innerText ?? e.textContent)"""
    return list(browser.execute_script(script, selector))


def text_of(selector: str) -> str:
    return " ".join(texts_of(selector))


def element(selector: str) -> Any:
    return browser.find_element("css selector", selector)


def wait_for_new_frame() -> None:
    script = "return document.querySelector('.overlay')?.innerHTML"
    before = browser.execute_script(script)
    wait_for(lambda: browser.execute_script(script) not in (before, "", None))


class DashboardTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        browser.get_log("browser")
        browser.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": folder.name}
        )

    def tearDown(self) -> None:
        browser.get("about:blank")
        # An exception, or something that the Content-Security-Policy stopped.
        faults = [entry for entry in browser.get_log("browser") if entry["source"] != "network"]
        self.assertEqual(faults, [])

    def start(self, *command: str, stdout: int = subprocess.DEVNULL) -> str:
        """Returns the address that it prints."""
        log = self.folder / "log"
        environment = os.environ | {"STATE_DIRECTORY": str(self.folder / "state")}
        with log.open("w") as file:
            self.daemon = subprocess.Popen(command, stdout=stdout, stderr=file, env=environment)
        self.addCleanup(self.daemon.wait)
        self.addCleanup(self.daemon.kill)
        wait_for(lambda: "dashboard is at" in log.read_text() or self.daemon.poll() is not None)
        self.assertIsNone(self.daemon.poll(), log.read_text())
        return str(re.findall(r"dashboard is at (\S+)", log.read_text())[0])

    def start_rig(self, name: str = "front", **more: str) -> str:
        settings = {
            "cameras": [{"name": name, "source": "/dev/front", "hung_after_ms": 60000, "gain": 5}],
            "detector": {"backend": "cpu", "threads": 1},
            "listen": "127.0.0.1:0",
            "state_folder": "state",
        } | more
        (self.folder / "tagd.yaml").write_text(json.dumps(settings))
        return self.start(os.environ["RIG"], str(self.folder / "tagd.yaml"))

    def open(self, address: str) -> None:
        browser.get(address)
        wait_for(lambda: texts_of(".outline") and not texts_of(".cover"))

    def saved_overrides(self) -> object:
        path = self.folder / "state/overrides.json"
        return json.loads(path.read_text()) if path.exists() else None

    def test_the_simulated_robot_moves_with_overlays_on_its_tags(self) -> None:
        terminal, output = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, output)
        self.open(self.start(os.environ["TAGD"], "run", "--listen=127.0.0.1:0", stdout=output))

        for width in (1280, 500):
            browser.set_window_size(width, 900)
            tags: list[list[int]] = []
            while len(tags) < 15:
                wait_for_new_frame()
                tags += browser.execute_script(EDGE_CONTRASTS)
            self.assertGreater(min(map(min, tags)), 60, tags)
        browser.set_window_size(1280, 900)

        wait_for(lambda: texts_of(".overlay .axis-z"))
        self.assertEqual(len(texts_of("#map .tag")), 24)
        self.assertEqual(len(texts_of("#map .ellipse")), 1)
        wait_for(lambda: re.search(r"\d\.\d\d m ± \d", text_of("#tags")))
        wait_for(lambda: "m" in text_of("#pose dd"))
        first = texts_of("#pose dd")
        self.assertLess(math.hypot(*(float(text.split()[0]) for text in first[:3])), 1.2)
        wait_for(lambda: texts_of("#pose dd") != first)
        self.assertEqual(texts_of(".warnings li"), [])

        os.set_blocking(terminal, False)
        with contextlib.suppress(BlockingIOError):
            self.fail(f"results bury the address in a terminal: {os.read(terminal, 80)!r}")

    def test_warns_of_blur_and_clipping(self) -> None:
        row = bytes(min(255, round(170 + 130 * math.sin(x / 10))) for x in range(320))
        picture = self.folder / "glare.pgm"
        picture.write_bytes(b"P5 320 240 255\n" + row * 240)
        flags = ("--listen=127.0.0.1:0", f"--source={picture}", "--loop")
        browser.get(self.start(os.environ["TAGD"], "run", *flags))
        wait_for(lambda: re.search("clipped.*Blurred", text_of(".warnings li")))
        self.assertIn("With a layout", text_of(".map"))

    def test_a_lost_camera_shows_within_two_seconds(self) -> None:
        self.open(self.start_rig())
        delays_s: list[float] = []
        # A swamped machine gets more tries.
        while len(delays_s) < 5 and min(delays_s, default=math.inf) >= 2:
            start = time.monotonic()
            (self.folder / "unplugged").touch()
            wait_for(lambda: "unplugged" in text_of(".cover"))
            delays_s.append(time.monotonic() - start)
            self.assertEqual(texts_of(".pill"), ["Camera down", "Down"])
            self.assertEqual(texts_of("#tags tr"), [])
            (self.folder / "unplugged").unlink()
            wait_for(lambda: text_of("#health") == "Healthy")
        print(f"a lost camera showed after {min(delays_s):.2f} s")
        self.assertLess(min(delays_s), 2)

    def test_a_restarted_daemon_is_picked_up(self) -> None:
        address = self.start_rig()
        self.open(address)
        self.daemon.kill()
        self.daemon.wait()
        wait_for(lambda: text_of("#health") == "Offline")
        self.start_rig("renamed", listen=address.split("/")[2])
        wait_for(lambda: text_of(".camera h2") == "renamed" and text_of("#health") == "Healthy")
        wait_for_new_frame()

    def test_a_name_stays_text(self) -> None:
        (self.folder / "state").mkdir()
        overrides = {"version": 1, "cameras": {HOSTILE_NAME: {"gain": 9}}}
        (self.folder / "state/overrides.json").write_text(json.dumps(overrides))
        self.open(self.start_rig(HOSTILE_NAME))
        self.assertEqual(text_of(".camera h2"), HOSTILE_NAME)
        self.assertIn(HOSTILE_NAME, text_of("#overrides"))
        self.assertEqual(browser.find_elements("css selector", "main img"), [])
        element(".snapshot").click()
        wait_for(lambda: list(self.folder.glob("_img_src_x*.png")))

    def test_a_change_needs_the_token_and_can_be_undone(self) -> None:
        (self.folder / "token").write_text("open-sesame\n")
        self.open(self.start_rig(token_file="token"))
        gain = element("[data-key=gain] [type=number]")
        self.assertFalse(gain.is_enabled() or element("#record").is_enabled())
        browser.execute_script("document.querySelector('#record').onclick()")
        wait_for(lambda: "needs the token" in text_of("#alerts"))
        self.assertIsNone(self.saved_overrides())

        element("#unlock").click()
        element("#token").send_keys("open-barley\n")
        wait_for(lambda: "not the token" in text_of("#token-problem"))
        element("#token").send_keys("open-sesame\n")
        wait_for(gain.is_enabled)
        gain.send_keys("0\t")
        wait_for(lambda: "gain: 50" in text_of("#overrides") and self.saved_overrides())
        self.assertEqual(self.saved_overrides(), {"version": 1, "cameras": {"front": {"gain": 50}}})
        element("#overrides button").click()
        wait_for(lambda: gain.get_property("value") == "5" and not texts_of("#overrides"))

    def test_records_and_downloads(self) -> None:
        self.open(self.start_rig())
        element("#record").click()
        wait_for(lambda: text_of("#record") == "Recording" and texts_of("#recordings a"))
        element("#record").click()
        wait_for(lambda: text_of("#record") == "Record")
        browser.execute_script("document.querySelector('#recordings a').click()")
        copy = self.folder / "tagd-00000001.mcap"
        original = self.folder / "state/recordings" / copy.name
        wait_for(lambda: copy.exists() and copy.read_bytes() == original.read_bytes())

        element("#recordings .keep").click()
        wait_for(lambda: text_of("#recordings .keep") == "Protected")

    def test_the_pit_names_each_fault_with_its_cure(self) -> None:
        self.open(self.start_rig())
        element("nav [href='pit.html']").click()
        wait_for(lambda: any("front gives" in text for text in texts_of(".check")))
        self.assertEqual(len(texts_of(".check")), 7)
        self.assertEqual(text_of("#verdict"), "Not ready")
        self.assertIn("Calibrate it. Open the set-up", texts_of(".cure"))
        (self.folder / "unplugged").touch()
        wait_for(lambda: any("Check its cable" in text for text in texts_of(".cure")))


if __name__ == "__main__":
    unittest.main()

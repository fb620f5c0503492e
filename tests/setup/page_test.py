"""Sets a robot up in headless Chromium, from the shipped settings to a pose on WPILib's server.

With SCREENSHOTS=FOLDER, it saves each screen at a laptop's and a phone's width.
"""

import base64
import math
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from robot import clock_lead_us, enter_private_network

enter_private_network()

import browser_test as page  # noqa: E402
import ntcore  # noqa: E402
from browser_test import element, setUpModule, text_of, texts_of, wait_for  # noqa: E402, F401
from selenium.webdriver.support.select import Select  # noqa: E402
from wpimath.geometry import Pose2d  # noqa: E402

SHIPPED = Path(__file__).parents[2] / "config/tagd.yaml"
FRONT, REAR = '[data-source*=":2.1:"]', '[data-source*=":2.3:"]'
ODD_NAME = "<b>rear</b> & #2"

SERVER = ntcore.NetworkTableInstance.create()
SERVER.startServer(persist_filename="/dev/null", listen_address="127.0.0.1")
POSES = SERVER.getStructTopic("/tagd/robot/pose2d", Pose2d).subscribe(
    Pose2d(), ntcore.PubSubOptions(sendAll=True, pollStorage=1000)
)
LEAD_US = clock_lead_us(ntcore._now)


def true_place(time_us: float) -> tuple[float, float]:
    """As in rig.cc, at the frame that is nearest."""
    angle = round((time_us - LEAD_US) / 1e5) % 80 / 80 * math.tau
    return 0.7 * math.cos(angle), 0.5 * math.sin(2 * angle)


def median_error_m() -> float:
    """Of the next poses that the robot gets."""
    POSES.readQueue()
    errors: list[float] = []

    def has_enough() -> bool:
        for pose in POSES.readQueue():
            errors.append(math.dist((pose.value.x, pose.value.y), true_place(pose.time)))
        return len(errors) >= 30

    wait_for(has_enough)
    return sorted(errors)[len(errors) // 2]


def settle() -> None:
    wait_for(lambda: element("body").get_attribute("aria-busy") != "true")


def click(selector: str) -> None:
    """In one step, since the page replaces elements as it goes."""
    script = """const target = document.querySelector(arguments[0]);
        const is_ready = target?.checkVisibility() && !target.matches(":disabled");
        if (is_ready) target.click();
        return is_ready"""
    wait_for(lambda: page.browser.execute_script(script, selector))
    settle()


def fill(form: str, **values: object) -> None:
    wait_for(lambda: texts_of(form))
    for name, value in values.items():
        field = element(f"{form} [name={name}]")
        if field.tag_name == "select":
            Select(field).select_by_value(value)
        else:
            field.clear()
            field.send_keys(str(value))


def submit(form: str, **values: object) -> None:
    fill(form, **values)
    click(f"{form} button.primary")


def upload(selector: str, file: Path) -> None:
    wait_for(lambda: texts_of(selector))
    page.browser.execute_script("document.querySelector('#message p').replaceChildren()")
    element(selector).send_keys(str(file))
    wait_for(message)
    settle()


def message() -> str:
    return str(element("#message p").get_attribute("textContent"))


def expect(selector: str, text: str) -> None:
    wait_for(lambda: text in text_of(selector))


def look(name: str) -> None:
    """No screen may be wider than a phone's."""
    folder = os.environ.get("SCREENSHOTS")
    for device, width, height in (("phone", 390, 844), ("laptop", 1280, 720)):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        wide, tall = (element("html").get_property(key) for key in ("scrollWidth", "scrollHeight"))
        assert wide <= width, f"{name} is {wide} pixels wide"
        if folder:
            page.browser.execute_cdp_cmd(
                "Emulation.setDeviceMetricsOverride", metrics | {"height": tall}
            )
            picture = page.browser.execute_cdp_cmd("Page.captureScreenshot", {})["data"]
            Path(folder, f"{name}-{device}.png").write_bytes(base64.b64decode(picture))


class SetupTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        # Only the disk differs from a fresh install's.
        self.settings = SHIPPED.read_text().replace("/var/lib/tagd", folder.name)
        (self.folder / "tagd.yaml").write_text(self.settings)
        page.browser.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": folder.name}
        )

    def tearDown(self) -> None:
        page.browser.get("about:blank")
        faults = [one for one in page.browser.get_log("browser") if one["source"] != "network"]
        self.assertEqual(faults, [])

    def start(self, state: str, *flags: str) -> None:
        """With flags it is the real program, and otherwise the rig."""
        log, settings, tagd = self.folder / "log", self.folder / "tagd.yaml", os.environ["TAGD"]
        command = [os.environ["RIG"], settings, tagd]
        if flags:
            command = [tagd, "run", f"--config={settings}", *flags]
        environment = os.environ | {"STATE_DIRECTORY": str(self.folder / state)}
        with log.open("w") as file:
            self.daemon = subprocess.Popen(command, stderr=file, env=environment)
        self.addCleanup(self.daemon.wait)
        self.addCleanup(self.daemon.kill)
        for _ in range(10):  # Rendering its pictures is slow under a sanitizer.
            try:
                wait_for(lambda: "dashboard is at" in log.read_text() or self.daemon.poll())
                break
            except TimeoutError:
                continue
        self.assertIsNone(self.daemon.poll(), log.read_text())

    def test_from_a_fresh_install_to_a_pose_on_the_robot(self) -> None:
        self.start("state")
        page.browser.get("http://127.0.0.1:5800/setup")
        self.add_and_calibrate_the_front_camera()
        self.add_the_rear_camera_from_a_file()
        self.choose_a_field_and_a_robot()
        by_tape_m = median_error_m()
        self.survey()
        surveyed_m = median_error_m()
        self.assertLess(surveyed_m, min(0.015, by_tape_m / 2))

        self.daemon.kill()
        expect("#alerts", "tagd does not answer")
        self.start("state")
        restarted_m = median_error_m()
        self.assertLess(restarted_m, 0.015)
        print(f"Errors: {by_tape_m=:.4f}, {surveyed_m=:.4f}, {restarted_m=:.4f}")
        self.restore_on_a_spare()

        self.assertEqual((self.folder / "tagd.yaml").read_text(), self.settings)
        self.assertEqual(texts_of("main b"), [])
        self.daemon.terminate()
        self.assertEqual(self.daemon.wait(), 0, (self.folder / "log").read_text())

    def test_changes_need_the_token_and_show_in_another_browser(self) -> None:
        (self.folder / "token").write_text("0123456789")
        self.start("state", f"--token_file={self.folder}/token")
        address = "http://127.0.0.1:5800/setup/#field"
        page.browser.get(address)
        submit("#unlock", token="9876543210")
        self.assertIn("not the token", message())
        self.assertTrue(texts_of("#field-form button:disabled"))
        look("17-locked")
        submit("#unlock", token="0123456789")
        click("[name=on_floor]")

        page.browser.switch_to.new_window("window")
        page.browser.get(address)
        submit("#unlock", token="0123456789")
        submit("#field-form", layout="frc2023")
        page.browser.close()
        page.browser.switch_to.window(page.browser.window_handles[0])
        wait_for(lambda: "changed elsewhere" in message())
        self.assertEqual(element("[name=layout]").get_property("value"), "frc2023")
        self.assertEqual(element("[name=family]").get_property("value"), "tag16h5")

    def add_and_calibrate_the_front_camera(self) -> None:
        wait_for(lambda: len(texts_of("#free-cameras form")) == 2 and not texts_of(".cover"))
        look("1-fresh")
        submit(FRONT, name="front")
        wait_for(lambda: texts_of(".outline"))
        look("2-lens")
        click('[href$="paper=letter"]')
        wait_for((self.folder / "board.pdf").exists)

        click("#calibrate-form button")
        expect("#lens-advice", "No board in sight")
        (self.folder / "glimpse").touch()
        wait_for(lambda: texts_of(".coverage rect"))
        (self.folder / "unplugged").touch()
        expect("#lens-advice", "The camera is lost")
        look("3-unplugged")
        self.assertFalse(text_of("#lens-figures").startswith("0 views"))
        (self.folder / "unplugged").unlink()
        wait_for(lambda: not texts_of(".cover"))
        look("4-calibrating")
        (self.folder / "glimpse").rename(self.folder / "board")
        expect("#lens-verdict", "A good calibration")
        wait_for(lambda: element("#lens-errors img").get_property("naturalWidth"))
        look("5-verdict")
        (self.folder / "board").unlink()
        click("#use-calibration")
        focal_px = re.findall(r"focal length of (\d+)", text_of("#lens-now"))[0]
        self.assertAlmostEqual(int(focal_px), 320 / math.tan(math.radians(35)), delta=2)

        click('#parts [data-part="mount"]')
        fill("#mount-form", x_m=0.3, z_m=0.6, pitch_deg=-5)
        expect("#gaze", "It looks forward, 5° up.")
        look("5-unsaved-mount")
        fill("#mount-form", x_m=0.35)  # The tape has slipped.
        click('#mount-form .next [href="#cameras"]')  # Which saves it.

    def add_the_rear_camera_from_a_file(self) -> None:
        submit(REAR, name="front")
        self.assertIn("two cameras are named 'front'", message())
        submit(REAR, name="back")
        upload("#calibration-file", self.folder / "board.pdf")
        self.assertIn("board.pdf is not a calibration", message())
        look("6-wrong-upload")
        upload("#calibration-file", self.folder / "lens.yaml")
        expect("#lens-now", "Calibrated for 640")

        click('#parts [data-part="mode"]')
        submit("#mode-form", name=ODD_NAME, exposure_ms=2)
        expect("#camera-name", ODD_NAME)
        wait_for(lambda: texts_of(".outline"))
        look("7-mode")
        click('#parts [data-part="mount"]')
        submit("#mount-form", x_m=-0.25, y_m=0.1, z_m=0.7, yaw_deg=173)
        look("8-mount")
        click('#steps [href="#cameras"]')
        expect("#no-free", "No other camera")
        wait_for(lambda: not texts_of(".cover"))
        look("9-cameras")

    def choose_a_field_and_a_robot(self) -> None:
        click('#steps [href="#field"]')
        submit("#field-form", layout="frc2026-welded")
        wait_for(lambda: len(texts_of("#map .tag")) == 32)
        look("10-field")
        click("#undo")
        wait_for(lambda: texts_of("#no-map"))
        upload("#layout-file", self.folder / "room.json")
        click("[name=on_floor]")
        submit("#field-form", tag_size=0.1651)
        wait_for(lambda: texts_of("#map .robot"))
        look("11-own-field")

        click('#steps [href="#robot"]')
        submit("#robot-form", server="127.0.0.1")
        expect("#to-do", "Connected to 127.0.0.1")
        self.assertEqual(len(texts_of("#steps .done")), 3)
        look("12-robot")

    def survey(self) -> None:
        click('#steps [href="#survey"]')
        click("#lap")
        wait_for(lambda: re.search(r"(1[4-9]\d|[2-9]\d\d) frames", text_of("#lap-state")))
        look("13-lap")
        click("#lap")
        click("#run-survey")
        while "Running" in (state := text_of("#survey-state")):
            wait_for(lambda: text_of("#survey-state") != state)
        self.assertEqual(state, "Done.")
        expect("#survey-fit", "good")
        self.assertIn(ODD_NAME, text_of("#survey-mounts"))
        look("14-report")

        page.browser.switch_to.new_window()
        page.browser.get("http://127.0.0.1:5800/api/setup/survey/report")
        self.assertIn(ODD_NAME, element("body").text)
        look("15-whole-report")
        page.browser.close()
        page.browser.switch_to.window(page.browser.window_handles[0])
        click("#apply-survey")
        self.assertIn("Applied", message())

    def restore_on_a_spare(self) -> None:
        click('#steps [href="#backup"]')
        expect("#about-file", "cameras")
        look("16-backup")
        click("#backup")
        backup = self.folder / "tagd-backup.json"
        wait_for(backup.exists)
        self.daemon.kill()
        self.daemon.wait()
        self.start("spare")
        expect("#about-file", "All settings are as")
        upload("#backup-file", backup)
        self.assertEqual(message(), "Restored.")
        self.assertLess(median_error_m(), 0.015)


if __name__ == "__main__":
    unittest.main()

"""The commands of 0.1.0: their flags, the ways to spell them, and the exit statuses."""

import itertools
import os
import signal
import unittest
from pathlib import Path

from harness import ReleaseTest, json_lines

TRUE = ["", "=1", "=t", "=true", "=y", "=yes", "=True"]
FALSE = ["=0", "=f", "=false", "=n", "=no", "=FALSE"]

# Each list of flags is valid as a whole. Those with no value, or `false`, are booleans.
SEARCH = """family=tag36h11,tag16h5 ids=0,1,10-23 mode=fast decimate=1 max_hamming=1 backend=cpu
    threads=2 gpu_wait=spin log_level=info calibration=rear.yaml calibration_camera=cam1
    tag_size=0.1651,tag16h5=0.1524,7=0.05,tag25h9:3=0.2 layout=layout.json exclude_tags=1,2
    mount=-0.2,0,0.8,0,0,180 on_floor lens_sigma_percent=2 lens_sigma_px=0.1 layout_sigma_m=0.02
    layout_sigma_deg=2 mount_sigma_m=0.01 mount_sigma_deg=1"""
DETECT = f"{SEARCH} annotate=tags debug_stages=stages repeat=2"
REPLAY = f"""{SEARCH} config=robot.yaml name=rear source=recording.mcap topic=rear pace=fast
    loop=false networktables=off photonlib=2026 udp=off jsonl=out.jsonl record=recordings
    listen=127.0.0.1:0 token_file=token state_folder=state"""
CAMERA = "format=mjpeg width=1280 height=800 fps=120 exposure_ms=2.5 gain=30"
MISSING_CAMERA = "/dev/tagd-test-none"
SHEET = "paper=a3 output=sheet.pdf overwrite log_level=error"
FIT = "model=fisheye output=lens.yaml overwrite keep_poor log_level=error"
GRID = "board=aprilgrid columns=4 rows=3 family=tag36h11 tag_size=0.03 tag_spacing=0.2 first_id=5"
CHARUCO = """board=charuco columns=6 rows=4 square_size=0.03 marker_size=0.02 dictionary=5x5_100
    legacy_pattern first_id=5"""

needs_aruco = unittest.skipIf("TAGD_WITHOUT_ARUCO" in os.environ, "this build has no ArUco")
needs_no_camera = unittest.skipIf(any(Path("/dev").glob("video*")), "check would judge the cameras")


def spellings(flags):
    """The arguments for these flags, once in each way that 0.1.0 takes."""
    for dashes, joint, is_split in [
        ("--", "_", False),
        ("--", "-", True),
        ("-", "-", False),
        ("-", "_", True),
    ]:
        arguments = []
        for flag in flags.split():
            name, equals, value = flag.partition("=")
            name = dashes + name.replace("_", joint)
            is_boolean = value in ("", "false")
            arguments += [name, value] if is_split and not is_boolean else [name + equals + value]
        yield arguments


class Commands(ReleaseTest):
    def setUp(self):
        super().setUp()
        (self.folder / "blank.pgm").write_bytes(b"P5 368 180 255\n" + bytes(368 * 180))

    def accepts(self, command, flags, *inputs, status=0):
        for arguments in spellings(flags):
            self.tagd(command, *arguments, *inputs, status=status)

    def test_flags_of_detect(self):
        self.accepts("detect", DETECT, "blank.pgm")
        self.assertTrue((self.folder / "tags/blank.000000.tags.png").exists())
        self.assertTrue(any(self.folder.glob("stages/blank.000000.*.png")))

    def test_flags_of_run(self):
        self.accepts("run", REPLAY)
        self.assertEqual(len(json_lines((self.folder / "out.jsonl").read_text())), 3)
        self.assertTrue((self.folder / "recordings/tagd-00000004.mcap").exists())

    def test_flags_for_a_camera_and_the_signals_that_end_run(self):
        signals = itertools.cycle([signal.SIGTERM, signal.SIGINT])
        for arguments in spellings(f"{CAMERA} source={MISSING_CAMERA} listen=127.0.0.1:0"):
            process = self.start(*arguments).process
            process.send_signal(next(signals))
            self.assertEqual(process.wait(), 0)

    @needs_no_camera
    def test_flags_of_check(self):
        self.accepts("check", REPLAY)
        self.accepts("check", f"{CAMERA} source={MISSING_CAMERA} listen=off", status=1)

    def test_flags_of_print(self):
        self.accepts("print", f"{SHEET} ids=1,3-4 family=tag25h9 tag_size=0.1")
        self.accepts("print", f"{SHEET} {GRID}")
        self.assertEqual((self.folder / "sheet.pdf").read_bytes()[:5], b"%PDF-")

    # With no board in view the status is 1, while a flag that is refused gives 2.
    def test_flags_of_calibrate(self):
        self.accepts("calibrate", f"{FIT} {GRID} topic=rear", "recording.mcap", status=1)
        self.accepts("calibrate", f"{CAMERA} board=chessboard", MISSING_CAMERA, status=1)

    @needs_aruco
    def test_flags_of_a_charuco_board(self):
        self.accepts("print", f"{SHEET} {CHARUCO}")
        self.accepts("calibrate", f"{FIT} {CHARUCO}", "blank.pgm", status=1)

    def test_values_of_booleans(self):
        sheet = self.folder / "tag.svg"
        for value in TRUE + FALSE:
            sheet.write_text("old")
            flags = ["--ids=1", "--output=tag.svg", f"--overwrite{value}"]
            self.tagd("print", *flags, status=0 if value in TRUE else 2)
            self.assertEqual("<svg" in sheet.read_text(), value in TRUE)

    def test_values_of_a_boolean_that_is_also_a_setting(self):
        replay = ["--config=robot.yaml", "--name=rear", "--source=recording.mcap", "--pace=fast"]
        for value, no in zip(TRUE + FALSE, itertools.cycle(FALSE)):
            results = self.results("run", *replay, "--jsonl=-", f"--on_floor{value}", f"--loop{no}")
            self.assertEqual(results[0]["robot_pose"]["floor_used"], value in TRUE)

    def test_flags_go_on_either_side_of_the_inputs_until_two_dashes(self):
        (self.folder / "-h").symlink_to("blank.pgm")
        results = self.results("detect", "blank.pgm", "--mode", "best", "--", "-h")
        self.assertEqual([result["source"] for result in results], ["blank.pgm", "-h"])
        self.assert_includes(results[1], {"frame": 0, "capture_ns": 0, "detections": []})

    def test_help_and_version(self):
        for arguments in ["--help", "-h", "help", "detect -h", "run --help", "--version"]:
            self.assertTrue(self.tagd(*arguments.split()))

    def test_a_failure_gives_1(self):
        output = self.tagd("detect", "missing.png", "blank.pgm", status=1)
        self.assertEqual(len(json_lines(output)), 1)
        self.tagd("detect", "--backend=cuda", "blank.pgm", status=1)
        self.tagd("run", "--source=blank.pgm", "--listen=off", "--jsonl=/dev/full", status=1)
        self.tagd("check", "--config=missing.yaml", status=1)

    def test_a_wrong_command_line_or_setting_gives_2(self):
        self.edit("robot.yaml", "on_floor", "no_such_key")
        for arguments in [
            "",
            "no_such_command",
            "detect",
            "detect --no_such_flag blank.pgm",
            "detect --mode=no_such_mode blank.pgm",
            "run --config=missing.yaml",
            "run --config=robot.yaml --source=recording.mcap",
            "check --no_such_flag",
            "calibrate --no_such_flag blank.pgm",
            "print",
        ]:
            self.tagd(*arguments.split(), status=2)


if __name__ == "__main__":
    unittest.main()

"""pymavlink plays ArduPilot and PX4, over UDP and over a pseudo-terminal."""

import itertools
import math
import os
import select
import socket
import subprocess
import threading
import time
import tty
import unittest
from collections import defaultdict

import numpy as np
from harness import ReleaseTest, eventually, json_lines
from pymavlink.dialects.v20 import common as mavlink

ARDUPILOT, PX4 = mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA, mavlink.MAV_AUTOPILOT_PX4
SYSTEM = 7
BOOT_NS = time.monotonic_ns() - 1234 * 10**9
CALIBRATION = """image_width: 1280
image_height: 800
camera_matrix: {rows: 3, cols: 3, data: [900, 0, 639.5, 0, 900, 399.5, 0, 0, 1]}
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [0, 0, 0, 0, 0]}
"""


class Udp:
    def __init__(self):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.address = f"udp:127.0.0.1:{self.socket.getsockname()[1]}"
        self.fileno, self.close = self.socket.fileno, self.socket.close
        self.peer = None

    def read(self):
        content, self.peer = self.socket.recvfrom(9000)
        return content

    def write(self, content):
        if self.peer:
            self.socket.sendto(content, self.peer)


class Terminal:
    def __init__(self):
        self.own, self.other = os.openpty()
        tty.setraw(self.other)
        self.address = f"serial:{os.ttyname(self.other)}:921600"
        self.is_open = False

    def fileno(self):
        return self.own

    def read(self):
        self.is_open = True
        return os.read(self.own, 9000)

    def write(self, content):
        if self.is_open:
            os.write(self.own, content)

    def close(self):
        os.close(self.own)
        os.close(self.other)


def vehicle_at(time_ns):
    """It faces east, and flies north at 2 m/s."""
    return np.array([2 * (time_ns - BOOT_NS - 1234 * 10**9) / 1e9, 20, -3])


class Autopilot(threading.Thread):
    def __init__(self, link, firmware):
        super().__init__()
        self.link, self.firmware = link, firmware
        self.mav = mavlink.MAVLink(link, SYSTEM, 1)
        self.mav.robust_parsing = True
        self.heard = defaultdict(list)
        self.is_running = True
        self.start()

    def run(self):
        for turn in itertools.takewhile(lambda _: self.is_running, itertools.count()):
            if select.select([self.link], [], [], 0.02)[0]:
                for message in self.mav.parse_buffer(self.link.read()) or []:
                    self.take(message)
            if turn % 10 == 0:
                self.mav.heartbeat_send(mavlink.MAV_TYPE_QUADROTOR, self.firmware, 0, 0, 4)
                self.mav.timesync_send(0, time.monotonic_ns() - BOOT_NS)
                self.mav.statustext_send(6, b"which tagd does not know")
            asked = {command.param1 for command in self.heard["COMMAND_LONG"]}
            # As a real one's, its state is a little old when it is sent.
            boot_ms = (time.monotonic_ns() - BOOT_NS) // 10**6 - 40
            if mavlink.MAVLINK_MSG_ID_LOCAL_POSITION_NED in asked:
                self.mav.local_position_ned_send(
                    boot_ms, *vehicle_at(BOOT_NS + boot_ms * 10**6), 2, 0, 0
                )
            if mavlink.MAVLINK_MSG_ID_ATTITUDE_QUATERNION in asked:
                self.mav.attitude_quaternion_send(boot_ms, 0.5**0.5, 0, 0, 0.5**0.5, 0, 0, 0)

    def take(self, message):
        if message.get_type() == "TIMESYNC" and message.tc1 == 0:
            self.mav.timesync_send(time.monotonic_ns() - BOOT_NS, message.ts1)
        self.heard[message.get_type()].append(message)

    def stop(self):
        self.is_running = False
        self.join()

    def next_ones(self, kind, count):
        start = len(self.heard[kind])
        eventually(lambda: len(self.heard[kind]) >= start + count)
        return self.heard[kind][start : start + count]


class MavlinkTest(ReleaseTest):
    def fly(self, link, firmware, *flags):
        self.addCleanup(link.close)
        autopilot = Autopilot(link, firmware)
        self.addCleanup(autopilot.stop)
        self.name = f"mavlink {link.address}"
        usual = "--listen=127.0.0.1:0", "--jsonl=results", "--mode=fast"
        daemon = self.start(*usual, f"--mavlink={link.address}", *flags)
        state = f"{'PX4' if firmware == PX4 else 'ArduPilot'}, system {SYSTEM}"
        eventually(lambda: daemon.status_of("outputs", self.name)["state"] == state)
        return autopilot, daemon

    def draw_pad(self):
        """From 2.25 m, with its middle 0.25 m towards the picture's top and 0.5 m to its right."""
        self.tagd("print", "--pad=inside", "--tag_size=0.3")
        page = subprocess.check_output(
            ["pdftoppm", "-gray", "-r", "101.6", "pad.pdf"], cwd=self.folder
        )
        _, size, _, content = page.split(b"\n", 3)
        page = np.frombuffer(content, np.uint8).reshape(-1, int(size.split()[0]))
        top, left = (np.flatnonzero((page[:2000] < 128).any(axis))[0] for axis in (1, 0))
        frame = np.full((800, 1280), 255, np.uint8)
        frame[200:400, 740:940] = (
            page[top : top + 2000, left : left + 2000].reshape(200, 10, 200, 10).mean((1, 3))
        )
        (self.folder / "frame.pgm").write_bytes(b"P5 1280 800 255\n" + frame.tobytes())
        (self.folder / "lens.yaml").write_text(CALIBRATION)
        return "--source=frame.pgm", "--loop", "--calibration=lens.yaml", "--bundle=pad=pad.json"

    def test_a_target_that_is_ahead_right_and_below_comes_out_so(self):
        camera = *self.draw_pad(), "--mount=0.1,0,-0.05,0,90,0"
        for link, firmware in itertools.product((Udp, Terminal), (ARDUPILOT, PX4)):
            target = "--landing_target=" + ("pad" if link is Udp else "0")
            with self.subTest(link=link, firmware=firmware):
                autopilot, daemon = self.fly(link(), firmware, *camera, target)
                autopilot.next_ones("LANDING_TARGET", 15)
                for message in autopilot.next_ones("LANDING_TARGET", 5):
                    self.check_target(message, firmware)
                self.check_manners(autopilot, daemon)

    def check_target(self, message, firmware):
        ahead, right, below = 0.35, 0.5, 2.3
        place = np.array([message.x, message.y, message.z])
        if firmware == PX4:
            self.assertEqual(message.frame, mavlink.MAV_FRAME_LOCAL_NED)
            expected = vehicle_at(message.time_usec * 1000) + np.array([-right, ahead, below])
            np.testing.assert_allclose(place, expected, atol=0.04)
        else:
            self.assertEqual(message.frame, mavlink.MAV_FRAME_BODY_FRD)
            np.testing.assert_allclose(place, [ahead, right, below], atol=0.01)
            self.assertAlmostEqual(message.distance, np.linalg.norm(place), places=5)
        self.assertEqual(message.position_valid, 1)
        self.assertAlmostEqual(message.angle_x, math.atan2(right, below), places=2)
        self.assertAlmostEqual(message.angle_y, math.atan2(-ahead, below), places=2)
        turn = [0.5**0.5, 0, 0, 0.5**0.5] if firmware == PX4 else [1, 0, 0, 0]
        np.testing.assert_allclose(message.q, turn, atol=0.03)

    def check_manners(self, autopilot, daemon):
        self.assertEqual(autopilot.heard["BAD_DATA"], [])
        beat = autopilot.heard["HEARTBEAT"][-1]
        self.assertEqual((beat.get_srcSystem(), beat.get_srcComponent()), (SYSTEM, 197))
        self.assertEqual(beat.autopilot, mavlink.MAV_AUTOPILOT_INVALID)
        answers = [sync for sync in autopilot.heard["TIMESYNC"] if sync.tc1 != 0]
        self.assertTrue(answers)
        for answer in answers:
            self.assertTrue(BOOT_NS + answer.ts1 <= answer.tc1 <= time.monotonic_ns())
        self.assertEqual(daemon.status_of("outputs", self.name)["malformed"], 0)
        daemon.process.terminate()
        self.assertEqual(daemon.process.wait(), 0)

    def test_odometry_is_the_robots_pose_with_z_down(self):
        for link, firmware in itertools.product((Udp, Terminal), (ARDUPILOT, PX4)):
            with self.subTest(link=link, firmware=firmware):
                autopilot, daemon = self.fly(link(), firmware, "--source=sim")
                messages = autopilot.next_ones("ODOMETRY", 12)
                self.check_manners(autopilot, daemon)
                results = json_lines((self.folder / "results").read_text())
                poses = {result["capture_ns"] // 1000: result["robot_pose"] for result in results}
                for message in messages:
                    self.check_odometry(message, poses[message.time_usec])
                # The simulated robot turns to its right.
                self.assertGreater(np.median([message.yawspeed for message in messages]), 0)

    def check_odometry(self, message, pose):
        self.assertEqual((message.frame_id, message.child_frame_id), (20, 12))
        self.assertEqual(message.estimator_type, mavlink.MAV_ESTIMATOR_TYPE_VISION)
        flip = np.array([1, -1, -1])
        np.testing.assert_allclose(
            [message.x, message.y, message.z], flip * pose["translation"], 1e-6
        )
        np.testing.assert_allclose(message.q, np.r_[1, flip] * pose["rotation"], atol=1e-6)
        covariance = np.reshape(pose["covariance"], (6, 6)) * np.outer(
            np.r_[flip, flip], np.r_[flip, flip]
        )
        np.testing.assert_allclose(
            message.pose_covariance, covariance[np.triu_indices(6)], atol=1e-9
        )

    def test_garbage_and_silence_are_counted_and_named(self):
        link = Udp()
        autopilot, daemon = self.fly(link, ARDUPILOT, "--source=sim")
        for content in b"hello", b"\xfd\x09\0\0\0\x07\x01\0\0\0" + bytes(11), bytes(20_000):
            link.write(content)
        eventually(lambda: daemon.status_of("outputs", self.name)["malformed"] == 3)
        self.assertIn("malformed", daemon.status_of("outputs", self.name)["problem"])
        autopilot.stop()
        eventually(
            lambda: "fallen silent" in (daemon.status_of("outputs", self.name)["problem"] or "")
        )
        self.assertEqual(daemon.status_of("outputs", self.name)["peers_lost"], 1)
        again = Autopilot(link, ARDUPILOT)
        self.addCleanup(again.stop)
        eventually(lambda: daemon.status_of("outputs", self.name)["problem"] is None)

    def test_a_serial_port_may_come_late_and_go(self):
        name = self.folder / "autopilot"
        address = f"serial:{name}:57600"
        daemon = self.start("--listen=127.0.0.1:0", "--source=sim", f"--mavlink={address}")
        for _ in range(2):
            eventually(
                lambda: "No such file"
                in (daemon.status_of("outputs", f"mavlink {address}")["problem"] or "")
            )
            link = Terminal()
            name.symlink_to(os.ttyname(link.other))
            autopilot = Autopilot(link, PX4)
            self.addCleanup(autopilot.stop)
            autopilot.next_ones("ODOMETRY", 2)
            eventually(lambda: daemon.status_of("outputs", f"mavlink {address}")["problem"] is None)
            autopilot.stop()
            name.unlink()
            link.close()


if __name__ == "__main__":
    unittest.main()

"""A robot on WPILib's own server plays a match, and sends its layout and a turret's mount."""

import json
import math
import os
import statistics
import subprocess
import unittest
from typing import Any

from robot import Daemon, clock_lead_us, enter_private_network, eventually, simulated_robot

enter_private_network()

import hal  # noqa: E402
import ntcore  # noqa: E402
import wpilib  # noqa: E402
from wpilib.simulation import DriverStationSim  # noqa: E402
from wpimath.geometry import Rotation3d, Transform3d  # noqa: E402

EVERY_VALUE = ntcore.PubSubOptions(sendAll=True, keepDuplicates=True, pollStorage=10_000)
OUTPUTS = "networktables: {server: 127.0.0.1, photonlib: off}\n"
TURRET = "{name: turret, source: sim, turret_rad_per_s: 3, mount: {x_m: 0.3, z_m: 0.7}}"

hal.initialize(500, 0)
SERVER = ntcore.NetworkTableInstance.getDefault()
SERVER.startServer(persist_filename="/dev/null")
TOPIC_NAMES = ntcore.MultiSubscriber(SERVER, [""], ntcore.PubSubOptions(topicsOnly=True))
LEAD_US = clock_lead_us(ntcore._now)


def drive_station(*, enabled: bool, autonomous: bool = False, on_field: bool = True) -> None:
    DriverStationSim.setDsAttached(True)
    DriverStationSim.setFmsAttached(on_field)
    DriverStationSim.setEnabled(enabled)
    DriverStationSim.setAutonomous(autonomous)
    DriverStationSim.notifyNewData()
    wpilib.DriverStation.refreshData()
    SERVER.flush()


def recorded(daemon: Daemon, start: bytes) -> list[Any]:
    """The JSON messages of its recordings that start so."""
    data = b"".join(file.read_bytes() for file in sorted((daemon.folder / "kept").glob("*.mcap")))
    return [json.loads(start + rest[: rest.index(0)]) for rest in data.split(start)[1:]]


def replayed(daemon: Daemon) -> list[Any]:
    command = [os.environ["TAGD"], "detect", "--config=tagd.yaml", "--threads=1", "kept"]
    lines = subprocess.check_output(command, cwd=daemon.folder).splitlines()
    return [json.loads(line) for line in lines]


def wait_for_frames(daemon: Daemon, count: int) -> None:
    def results() -> int:
        return int(daemon.get("/api/status")["cameras"][0]["results"])

    before = results()
    eventually(lambda: results() > before + count)


class MatchDayTest(unittest.TestCase):
    def test_a_match_is_named_and_has_the_stamps_that_the_robot_got(self) -> None:
        stamps = SERVER.getIntegerArrayTopic("/tagd/cameras/front/tag_ids").subscribe(
            [], EVERY_VALUE
        )
        DriverStationSim.setEventName("CA/SJ <b>")
        DriverStationSim.setMatchType(wpilib.DriverStation.MatchType.kQualification)
        DriverStationSim.setMatchNumber(12)
        DriverStationSim.setReplayNumber(1)
        drive_station(enabled=False)
        daemon = Daemon(
            self,
            f"cameras: [{{name: front, source: sim}}]\n{OUTPUTS}record: {{folder: kept,"
            " while_enabled: true, before_s: 3, after_s: 0, picture_fps: 2, compress: true}",
        )
        eventually(lambda: stamps.getAtomic().time)
        wait_for_frames(daemon, 5)
        self.assertEqual(daemon.get("/api/recordings"), [])
        drive_station(enabled=True, autonomous=True)
        eventually(lambda: daemon.output("record")["match"] == "Qualification 12")
        for enabled in (False, True, False):
            drive_station(enabled=enabled)
            wait_for_frames(daemon, 10)
        eventually(lambda: daemon.output("record")["state"] == "waiting")
        self.assertGreater(eventually(lambda: daemon.get("/api/status")["minutes_left"]), 1)
        (entry,) = daemon.get("/api/recordings")
        self.assertEqual(entry["name"], "tagd-00000001.CASJb-qualification-12.mcap")
        self.assertEqual((entry["match"], entry["protected"]), ("Qualification 12", False))
        daemon.stop()

        states = recorded(daemon, b'{"robot_time_us":')
        match = {"event": "CA/SJ <b>", "type": "qualification", "number": 12, "replay": 1}
        self.assertEqual(states[-1]["match"], match)
        modes = {(one.get("enabled"), one.get("autonomous")) for one in states}
        self.assertLessEqual({(False, False), (True, True), (True, False)}, modes)
        received = {one.time for one in stamps.readQueue()}
        self.assertLessEqual({one["robot_time_us"] for one in states}, received)

    def test_a_turret_at_3_rad_a_second_gives_poses_within_20_mm(self) -> None:
        mount = SERVER.getStructTopic("/tagd/inputs/mounts/turret", Transform3d).publish(
            EVERY_VALUE
        )
        self.addCleanup(mount.close)

        def robot_periodic() -> None:
            now_us = ntcore._now()
            angle = 3 * (now_us - LEAD_US) / 1e6
            x, y = 0.3 * math.cos(angle), 0.3 * math.sin(angle)
            mount.set(Transform3d(x, y, 0.7, Rotation3d(0, 0, angle)), now_us)
            SERVER.flush()

        loop = wpilib.Notifier(robot_periodic)
        self.addCleanup(loop.stop)
        loop.startPeriodic(0.02)
        daemon = Daemon(self, f"cameras: [{TURRET}]\n{OUTPUTS}record: {{folder: kept}}")
        eventually(lambda: daemon.output("networktables")["written"] > 20)
        first = len(daemon.results())
        wait_for_frames(daemon, 130)
        turning = daemon.results()[first:]
        loop.stop()
        eventually(lambda: "its mount moves" in str(daemon.get("/api/status")["warnings"]))
        eventually(lambda: not daemon.results()[-1].get("robot_pose"))
        self.assertEqual(daemon.get("/api/status")["doubts"], [])
        daemon.stop()

        errors_m = [
            math.dist(one["robot_pose"]["translation"], (*simulated_robot(one["frame"])[:2], 0))
            for one in turning
            if one.get("robot_pose")
        ]
        p95_m = statistics.quantiles(errors_m, n=20)[-1]
        print(f"{len(errors_m)} poses in {len(turning)} frames; p95 {p95_m * 1e3:.1f} mm")
        self.assertGreater(len(errors_m), len(turning) / 2)
        self.assertLess(p95_m, 0.02)
        self.assert_same_replay(daemon)

    def test_the_robots_layout_and_fixed_mount_take_the_place_of_the_settings(self) -> None:
        daemon = Daemon(
            self, f"cameras: [{{name: front, source: sim}}]\n{OUTPUTS}record: {{folder: kept}}"
        )
        layout = daemon.get("/api/layout")
        for tag in layout["tags"]:
            tag["pose"]["translation"]["z"] += 2
            tag["pose"]["rotation"]["quaternion"]["W"] *= 1.0001
            del tag["size_m"]

        def wait_for_height(z_m: float) -> None:
            eventually(daemon.results)
            eventually(
                lambda: abs(daemon.results()[-1]["robot_pose"]["translation"][2] - z_m) < 0.1
            )

        wait_for_height(0)
        text = SERVER.getStringTopic("/tagd/inputs/layout").publish()
        text.set(json.dumps(layout))
        wait_for_height(2)
        mount = SERVER.getStructTopic("/tagd/inputs/mounts/front", Transform3d).publish()
        mount.set(Transform3d(0, 0, 0.3, Rotation3d()))
        wait_for_height(2.5)
        text.close()
        wait_for_height(0.5)
        mount.close()
        wait_for_height(0)
        daemon.stop()
        self.assert_same_replay(daemon)

    def assert_same_replay(self, daemon: Daemon) -> None:
        live = {one["frame"]: one.get("robot_pose") for one in daemon.results()}
        replay = replayed(daemon)
        self.assertGreater(len(replay), len(live) / 2)
        for one in replay:
            self.assertEqual(one.get("robot_pose"), live[one["frame"]])

    def test_dashboards_find_each_stream(self) -> None:
        table = SERVER.getTable("/CameraPublisher/front_left & up")
        streams = table.getStringArrayTopic("streams").subscribe([])
        connected = table.getBooleanTopic("connected").subscribe(False)
        Daemon(self, f"cameras: [{{name: front/left & up, source: sim}}]\n{OUTPUTS}")
        self.assertEqual(
            eventually(streams.get),
            ["mjpg:http://127.0.0.1:5800/api/stream?camera=front%2Fleft%20%26%20up"],
        )
        eventually(connected.get)


if __name__ == "__main__":
    unittest.main()

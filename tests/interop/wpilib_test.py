"""WPILib's own server, structs and PhotonLib, from PyPI, read what tagd publishes."""

import hashlib
import json
import math
import struct
import time
import unittest
from typing import Any

from robot import Daemon, clock_lead_us, enter_private_network, eventually, simulated_robot

enter_private_network()  # Importing photonlibpy is enough to open a port.

import hal  # noqa: E402
import ntcore  # noqa: E402
from photonlibpy import PhotonCamera, PhotonPoseEstimator  # noqa: E402
from robotpy_apriltag import AprilTagFieldLayout  # noqa: E402
from wpimath import geometry  # noqa: E402

SIMULATOR = """
cameras:
  - {name: front, source: sim, mount: {x_m: 0.3, y_m: 0.1, z_m: 0.7, yaw_deg: 10}}
"""
MOUNT = geometry.Transform3d(0.3, 0.1, 0.7, geometry.Rotation3d(0, 0, math.radians(10)))
EVERY_VALUE = ntcore.PubSubOptions(sendAll=True, keepDuplicates=True, pollStorage=1000)

hal.initialize(500, 0)
SERVER = ntcore.NetworkTableInstance.getDefault()
SERVER.startServer(persist_filename="/dev/null")
SCHEMAS = ntcore.MultiSubscriber(SERVER, ["/.schema/"])
# If a topic ends after its last subscriber has closed, ntcore 2026 still counts it as announced,
# and may then never announce a new one. This subscriber outlasts every topic, and takes no values.
TOPIC_NAMES = ntcore.MultiSubscriber(SERVER, [""], ntcore.PubSubOptions(topicsOnly=True))
LEAD_US = clock_lead_us(ntcore._now)


def pose_of(described: Any) -> Any:
    rotation = geometry.Rotation3d(geometry.Quaternion(*described["rotation"]))
    return geometry.Pose3d(*described["translation"], rotation)


class RobotTest(unittest.TestCase):
    def result_at(self, daemon: Daemon, server_time_us: float) -> Any:
        """The JSON line of the frame that was captured then, to within a millisecond."""

        def error_us(result: Any) -> float:
            return float(abs(result["capture_ns"] / 1e3 + LEAD_US - server_time_us))

        result = min(daemon.results(), key=error_us)
        self.assertLess(error_us(result), 1000)
        self.worst_us = max(getattr(self, "worst_us", 0.0), error_us(result))
        return result

    def assert_same_pose(self, one: Any, other: Any) -> None:
        self.assertLess(one.translation().distance(other.translation()), 1e-7)
        # A quaternion and its negative are one rotation, and a whole turn apart.
        turn = math.remainder((one.rotation() - other.rotation()).angle, math.tau)
        self.assertLess(abs(turn), 1e-6)

    def test_structs_hold_the_poses_of_the_json_lines(self) -> None:
        def queue_of(topic: Any, empty: Any) -> Any:
            return topic.subscribe(empty, EVERY_VALUE)

        pose3d, front = geometry.Pose3d, "/tagd/cameras/front/"
        queues = [
            queue_of(SERVER.getStructTopic("/tagd/robot/pose", pose3d), pose3d()),
            queue_of(
                SERVER.getStructTopic("/tagd/robot/pose2d", geometry.Pose2d), geometry.Pose2d()
            ),
            queue_of(SERVER.getDoubleArrayTopic("/tagd/robot/measurement"), []),
            queue_of(SERVER.getStructTopic(front + "pose", pose3d), pose3d()),
            queue_of(SERVER.getIntegerArrayTopic(front + "tag_ids"), []),
            queue_of(SERVER.getStructArrayTopic(front + "tag_poses", geometry.Transform3d), []),
            queue_of(SERVER.getStructArrayTopic(front + "tags_in_layout", pose3d), []),
        ]
        daemon = Daemon(self, SIMULATOR + "networktables: {server: localhost}")
        eventually(lambda: queues[0].getAtomic().time and len(daemon.results()) > 40)
        self.assertTrue(eventually(lambda: SERVER.getEntry(front + "streaming").getBoolean(False)))
        layout = {
            tag["ID"]: tag["pose"]["translation"] for tag in daemon.get("/api/layout")["tags"]
        }
        daemon.stop()

        frames = list(zip(*(queue.readQueue() for queue in queues), strict=False))
        self.assertGreater(len(frames), 5)
        for robot, flat, measurement, camera, ids, tags, in_layout in frames:
            result = self.result_at(daemon, robot.time)
            self.assert_same_pose(robot.value, pose_of(result["robot_pose"]))
            self.assertEqual(flat.value, robot.value.toPose2d())
            self.assert_same_pose(camera.value, pose_of(result["camera_pose"]))
            sigmas = [math.sqrt(result["robot_pose"]["covariance"][i]) for i in (0, 7, 35)]
            expected = [flat.value.x, flat.value.y, flat.value.rotation().radians(), *sigmas]
            self.assertLess(math.dist(measurement.value, expected), 1e-7)
            self.assertEqual(ids.value, [tag["id"] for tag in result["detections"]])
            for tag, seen, placed in zip(
                result["detections"], tags.value, in_layout.value, strict=True
            ):
                right, down, forward = tag["pose"]["translation"]
                self.assertLess(math.dist(seen.translation(), (forward, -right, -down)), 1e-7)
                self.assert_same_pose(placed, camera.value.transformBy(seen))
                self.assertLess(math.dist(placed.translation(), layout[tag["id"]].values()), 0.05)

    def test_schemas_are_wpilibs_and_photonlibs(self) -> None:
        for version, tick_us in (("2026", 1), ("2027", 1e-3)):
            name = f"/photonvision/v{version}/rawBytes"
            packets = SERVER.getTopic(name).genericSubscribe(EVERY_VALUE)
            daemon = Daemon(
                self,
                f"cameras: [{{name: v{version}, source: sim}}]\nnetworktables:"
                f" {{server: 127.0.0.1, photonlib: {version}, photonlib_latency: false}}",
            )
            packet = eventually(lambda: packets.get().time() and packets.get())  # noqa: B023
            uuid = SERVER.getTopic(name).getProperty("message_uuid")
            self.assertEqual(uuid[:4], {"2026": "4b2f", "2027": "fd35"}[version])
            eventually(SERVER.getTopic(f"/.schema/photonstruct:PhotonPipelineResult:{uuid}").exists)
            _, captured, published = struct.unpack_from("<qqq", packet.getRaw())
            self.assertEqual((round(captured * tick_us), published), (packet.time(), captured))
            daemon.stop()

        schemas = {
            topic.getName(): SERVER.getEntry(topic.getName()).getRaw(b"")
            for topic in SERVER.getTopics("/.schema/")
        }
        photon = {name: text for name, text in schemas.items() if "photonstruct" in name}
        self.assertEqual(len(photon), 8)
        for name, text in photon.items():
            self.assertEqual(hashlib.md5(text).hexdigest(), name.split(":")[-1])
        self.assertEqual(
            schemas["/.schema/struct:Pose3d"], b"Translation3d translation;Rotation3d rotation"
        )

    def test_photonlib_finds_the_simulated_robot(self) -> None:
        camera = PhotonCamera("front")
        daemon = Daemon(self, SIMULATOR + "networktables: {server: 127.0.0.1}")

        (daemon.folder / "layout.json").write_text(json.dumps(daemon.get("/api/layout")))
        estimator = PhotonPoseEstimator(
            AprilTagFieldLayout(str(daemon.folder / "layout.json")), MOUNT
        )
        packets: list[Any] = []
        eventually(lambda: packets.extend(camera.getAllUnreadResults()) or len(packets) > 90)
        self.assertTrue(eventually(camera.isConnected))
        silences = [packet.metadata.timeSinceLastPong for packet in packets]
        self.assertLess(max(silences), 5e6)
        self.assertNotEqual(silences, sorted(silences), "no pong ever came")
        intrinsics = SERVER.getEntry("/photonvision/front/cameraIntrinsics")
        self.assertAlmostEqual(eventually(lambda: intrinsics.getDoubleArray([]))[2], 640)
        daemon.stop()
        eventually(lambda: not camera.isConnected())

        for strategy in (
            estimator.estimateCoprocMultiTagPose,
            estimator.estimateLowestAmbiguityPose,
        ):
            errors_m = []
            for packet in packets:
                estimate = strategy(packet)
                result = self.result_at(daemon, estimate.timestampSeconds * 1e6)
                self.assertEqual(
                    result["frame"],
                    self.result_at(daemon, packet.metadata.captureTimestampMicros)["frame"],
                )
                x, y, _ = simulated_robot(result["frame"])
                errors_m.append(math.dist(estimate.estimatedPose.translation(), (x, y, 0)))
            print(f"{strategy.__name__}: {len(errors_m)} poses, worst {max(errors_m):.4f} m")
            self.assertLess(max(errors_m), 0.03)
        print(f"worst timestamp: {self.worst_us:.0f} us")

    def test_the_robot_steers_the_daemon(self) -> None:
        heading = SERVER.getDoubleTopic("/tagd/inputs/heading").publish(EVERY_VALUE)
        excluded = SERVER.getIntegerArrayTopic("/tagd/inputs/excluded_tags").publish()
        recording = SERVER.getBooleanTopic("/tagd/inputs/recording").publish()
        excluded.set([0, 23])
        daemon = Daemon(
            self,
            SIMULATOR
            + "networktables: {server: 127.0.0.1}\nrecord: {folder: recordings, enabled: false}",
        )
        eventually(daemon.results)

        def heading_is_used() -> bool:
            latest = daemon.results()[-1]
            heading.set(simulated_robot(latest["frame"] + 1)[2])
            SERVER.flush()
            return bool(latest["robot_pose"]["heading_used"])

        eventually(heading_is_used)
        self.assertEqual(daemon.get("/api/status")["excluded_tags"], [0, 23])
        excluded.close()
        eventually(lambda: daemon.get("/api/status")["excluded_tags"] == [])

        self.assertEqual(daemon.output("record")["written"], 0)
        recording.set(True)
        eventually(lambda: daemon.output("record")["written"])
        recording.set(False)
        eventually(lambda: daemon.output("record")["state"] == "paused")
        self.assertEqual(daemon.output("networktables")["malformed"], 0)
        heading.close()
        recording.close()

    def test_every_measurement_of_four_cameras_arrives_with_its_own_time(self) -> None:
        options = ntcore.PubSubOptions(sendAll=True, keepDuplicates=True, pollStorage=10_000)
        queue = SERVER.getDoubleArrayTopic("/tagd/robot/measurement").subscribe([], options)
        # The modes differ in speed, so that a later frame often ends before an earlier one.
        cameras = [
            {"name": f"c{i}", "source": "sim", "mount": {"z_m": 0.7, "yaw_deg": 90 * i}}
            | {"detector": {"mode": ("best", "fast")[i % 2]}}
            for i in range(4)
        ]
        daemon = Daemon(
            self, f"cameras: {json.dumps(cameras)}\nnetworktables: {{server: localhost}}"
        )
        samples: list[Any] = []
        eventually(lambda: samples.extend(queue.readQueue()) or len(samples) > 1100)
        overtaken = daemon.output("networktables")["overtaken"]
        daemon.stop()

        arrived = [(round(one.value[0], 6), one.time) for one in samples]
        captures = [
            (one["robot_pose"]["translation"][0], one["capture_ns"] / 1e3 + LEAD_US)
            for one in daemon.results()
            if one.get("robot_pose")
        ]
        sent = [one for one in captures if one[1] > samples[50].time][:1000]
        self.assertNotEqual(sent, sorted(sent, key=lambda one: one[1]), "none was out of step")
        found = [
            any(abs(x - sent_x) < 2e-6 and abs(time_us - sent_us) < 1000 for x, time_us in arrived)
            for sent_x, sent_us in sent
        ]
        # A machine that starves one camera for long enough loses a pose, but must count it.
        print(f"{sum(found)} of 1000 measurements arrived; overtaken: {overtaken}")
        self.assertGreaterEqual(sum(found), 1000 - min(overtaken, 10))

    def test_a_heading_that_is_sent_once_holds_until_its_topic_ends(self) -> None:
        heading = SERVER.getDoubleTopic("/tagd/inputs/heading").publish()
        heading.set(0.25)
        daemon = Daemon(
            self, SIMULATOR + "networktables: {server: 127.0.0.1}\nrecord: {folder: kept}"
        )

        def recorded_headings() -> int:
            files = (daemon.folder / "kept").glob("*.mcap")
            return sum(file.read_bytes().count(b'"heading_rad":0.25,') for file in files)

        eventually(lambda: recorded_headings() > 20)
        heading.close()

        def has_lapsed() -> bool:
            before, results = recorded_headings(), len(daemon.results())
            eventually(lambda: len(daemon.results()) > results + 5)
            return recorded_headings() == before

        eventually(has_lapsed)

    def test_odometry_is_recorded_with_its_own_time(self) -> None:
        poses = SERVER.getStructTopic("/a/inputs/odometry", geometry.Pose2d).publish()
        lists = SERVER.getDoubleArrayTopic("/b/inputs/odometry").publish()
        for table, send in (
            ("/a", lambda: poses.set(geometry.Pose2d(1.5, -2.25, geometry.Rotation2d()))),
            ("/b", lambda: lists.set([1.5, -2.25, 0])),
        ):
            outputs = f"networktables: {{server: 127.0.0.1, table: {table}}}\n"
            daemon = Daemon(self, SIMULATOR + outputs + "record: {folder: kept}")
            eventually(daemon.results)
            sent_s = time.monotonic()
            send()

            def stamp(folder: Any = daemon.folder / "kept") -> Any:
                data = b"".join(file.read_bytes() for file in folder.glob("*.mcap"))
                at = data.find(struct.pack("<2d", 1.5, -2.25))
                return at > 0 and struct.unpack_from("<iI", data, data.rfind(b"odom\0", 0, at) - 12)

            seconds, nanoseconds = eventually(stamp)
            self.assertAlmostEqual(seconds + nanoseconds / 1e9, sent_s, delta=0.05)
            daemon.stop()

    def test_photonlibs_clock_is_asked_on_its_own_port(self) -> None:
        camera = PhotonCamera("moved")
        other = ntcore.NetworkTableInstance.create()
        self.addCleanup(ntcore.NetworkTableInstance.destroy, other)
        other.startServer(persist_filename="/dev/null", port3=0, port4=5999)
        queue = other.getTopic("/photonvision/moved/rawBytes").genericSubscribe(EVERY_VALUE)
        Daemon(
            self, "cameras: [{name: moved, source: sim}]\nnetworktables: {server: '127.0.0.1:5999'}"
        )
        silences: list[int] = []

        def has_heard_a_pong() -> bool:
            packets = [one.getRaw() for one in queue.readQueue() if one.isRaw()]
            silences.extend(struct.unpack_from("<q", packet, 24)[0] for packet in packets)
            return silences != sorted(silences)

        self.assertTrue(eventually(has_heard_a_pong), camera.getName())

    def test_photonlibs_requests_are_answered(self) -> None:
        camera = PhotonCamera("asked")
        Daemon(self, "cameras: [{name: asked, source: sim}]\nnetworktables: {server: 127.0.0.1}")
        table = SERVER.getTable("/photonvision/asked")
        eventually(lambda: any(one.hasTargets() for one in camera.getAllUnreadResults()))
        camera.setPipelineIndex(2)
        camera.setFPSLimit(5)
        eventually(lambda: (camera.getPipelineIndex(), camera.getFPSLimit()) == (2, 5))
        camera.getAllUnreadResults()
        packets: list[Any] = []
        eventually(lambda: packets.extend(camera.getAllUnreadResults()) or len(packets) > 6)
        times = [one.metadata.captureTimestampMicros for one in packets]
        self.assertGreater(times[-1] - times[1], 0.15e6 * (len(times) - 2))

        for request, value in (("driverMode", True), ("enabled", False)):
            publisher = table.getBooleanTopic(request + "Request").publish()
            publisher.set(value)
            state = table.getBooleanTopic(request).subscribe(not value)
            eventually(lambda: state.get() == value)  # noqa: B023
            eventually(lambda: any(not one.hasTargets() for one in camera.getAllUnreadResults()))
            publisher.set(not value)
            eventually(lambda: any(one.hasTargets() for one in camera.getAllUnreadResults()))

    def test_a_wrong_heading_raises_an_alert_and_the_tags_yaw_is_published(self) -> None:
        errors = SERVER.getStringArrayTopic("/SmartDashboard/doubt/errors").subscribe([])
        by_tags, tags = (
            SERVER.getDoubleArrayTopic("/doubt/robot/measurement_" + name).subscribe([])
            for name in ("without_heading", "tags")
        )
        heading = SERVER.getDoubleTopic("/doubt/inputs/heading").publish()
        daemon = Daemon(self, SIMULATOR + "networktables: {server: 127.0.0.1, table: /doubt}")

        def is_alerted() -> bool:
            if by_tags.get():
                heading.set(by_tags.get()[2] + math.radians(30))
            return any("reset the gyro" in one for one in errors.get())

        eventually(is_alerted)
        kind = SERVER.getEntry("/SmartDashboard/doubt/.type")
        self.assertEqual(eventually(lambda: kind.getString("")), "Alerts")
        self.assertEqual([one["cause"] for one in daemon.get("/api/status")["doubts"]], ["heading"])
        self.assertLess(by_tags.get()[5], 0.1)
        count, distance_m = tags.get()
        self.assertTrue(count >= 1 and 1 < distance_m < 6, tags.get())

    def test_a_camera_that_is_down_says_why_and_has_no_heartbeat(self) -> None:
        camera = PhotonCamera("rear")
        Daemon(
            self,
            "cameras: [{name: rear, source: /dev/tagd-test-none}]\n"
            "networktables: {server: 127.0.0.1}",
        )
        problem = SERVER.getEntry("/tagd/cameras/rear/problem")
        self.assertIn("tagd-test-none", eventually(lambda: problem.getString("")))
        self.assertTrue(SERVER.getTopic("/photonvision/rear/heartbeat").exists())
        camera.isConnected()
        time.sleep(0.6)
        self.assertFalse(camera.isConnected())


if __name__ == "__main__":
    unittest.main()

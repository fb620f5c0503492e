"""tagd among nodes that run on Fast DDS, ROS 2's default."""

import json
import math
import signal
import subprocess
import threading
import time
import unittest
from pathlib import Path

import numpy as np
from harness import TAGD, Daemon, ReleaseTest, eventually, json_lines
from mcap.reader import make_reader
from ros_peer import (
    DOMAIN,
    TYPES,
    Peer,
    camera_info,
    full_name,
    header,
    image,
    make,
    require_fast_dds,
    stamp_of,
)
from rosbags.typesys import Stores, get_typestore

ROS2 = f"--ros2={DOMAIN}"
FOCAL_PX = 640 / math.tan(math.radians(35))  # The simulator's.
MOUNTS = {"front": "{x_m: 0.2, z_m: 0.5}", "rear": "{x_m: -0.2, z_m: 0.5, yaw_deg: 180}"}


def place_of(part):
    """Of a Pose or a Transform: its translation, and its rotation as tagd writes one."""
    shift, turn = list(vars(part).values())[:2]
    return [shift.x, shift.y, shift.z], [turn.w, turn.x, turn.y, turn.z]


class Ros2Test(ReleaseTest):
    def setUp(self):
        super().setUp()
        self.options["env"] |= {"ROS_LOCALHOST_ONLY": "1", "ROS_DOMAIN_ID": str(DOMAIN)}
        for name in "ROS_DISTRO", "CYCLONEDDS_URI":
            self.options["env"].pop(name, None)

    def peer(self, **options):
        peer = Peer(**options)
        self.addCleanup(peer.close)
        self.addCleanup(peer.process.kill)
        return peer

    def daemon(self, name, *flags):
        log = self.folder / f"{name}.log"
        usual = "--listen=127.0.0.1:0", f"--jsonl={name}.jsonl", "--mode=fast"
        with log.open("w") as file:
            process = subprocess.Popen([TAGD, "run", *usual, *flags], stderr=file, **self.options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return Daemon(process, log)

    def lines(self, name):
        path = self.folder / f"{name}.jsonl"
        return json_lines(path.read_text().rpartition("\n")[0]) if path.exists() else []

    def settings(self, name, sources, rest=""):
        cameras = [f"{{name: {c}, source: '{s}', mount: {MOUNTS[c]}}}" for c, s in sources.items()]
        (self.folder / name).write_text(f"cameras: [{', '.join(cameras)}]\n{rest}")
        return f"--config={name}"

    def simulate(self, count):
        """Gives each camera's frames, and writes the room's layout."""
        config = self.settings("sim.yaml", {"front": "sim", "rear": "sim"})
        daemon = self.daemon("sim", config, "--record=sim")
        eventually(lambda: all(c["results"] > count for c in daemon.get("/api/status")["cameras"]))
        daemon.process.terminate()
        daemon.process.wait()
        frames = {name: [] for name in MOUNTS}
        for path in sorted((self.folder / "sim").glob("*.mcap")):
            with path.open("rb") as file:
                reader = make_reader(file)
                for schema, channel, message in reader.iter_messages():
                    if channel.topic.endswith("/image"):
                        pixels = TYPES.deserialize_cdr(message.data, schema.name).data
                        frames[channel.topic.split("/")[1]].append(pixels.reshape(800, 1280))
                layout = next(a for a in reader.iter_attachments() if a.name == "layout.json")
                (self.folder / "room.json").write_bytes(layout.data)
        return {name: pictures[:count] for name, pictures in frames.items()}

    def keep_calling(self, step, interval_s=0.05):
        """Returns what stops it."""
        stop = threading.Event()

        def run():
            while not stop.wait(interval_s):
                step()

        thread = threading.Thread(target=run)
        thread.start()

        def end():
            stop.set()
            thread.join()

        self.addCleanup(end)
        return end


class Publishing(Ros2Test):
    def test_every_topic_says_what_the_result_does(self):
        room = {"tags": [{"ID": 0, "pose": {"translation": {"x": 0, "y": 0, "z": 0}}}]}
        room["tags"][0]["pose"]["rotation"] = {"quaternion": {"W": 1, "X": 0, "Y": 0, "Z": 0}}
        (self.folder / "dock.json").write_text(json.dumps(room))
        peer = self.peer()
        kinds = {
            "/front/detections": "AprilTagDetectionArray",
            "/front/result": "String",
            "/front/camera_info": "CameraInfo",
            "/front/image/compressed": "CompressedImage",
            "/tagd/robot_pose": "PoseWithCovarianceStamped",
            "/tf": "TFMessage",
            "/diagnostics": "DiagnosticArray",
        }
        for topic, kind in kinds.items():
            peer.subscribe(topic, kind)
        start_ns = time.time_ns()
        self.daemon("a", "--source=sim", "--name=front", "--bundle=dock=dock.json", ROS2)
        for topic, kind in kinds.items():
            peer.messages(topic, 2 if topic == "/diagnostics" else 12)
            note = f"typehash={TYPES.hash_rihs01(full_name(kind))};"
            self.assertEqual(peer.events["writer", topic][0].decode(), note)

        result = json.loads(peer.messages("/front/result")[8].data)
        origin = result.pop("origin")
        self.assertIn(result, self.lines("a"))
        self.assertTrue(start_ns < origin["stamp_ns"] < time.time_ns())

        def of_that_frame(messages):
            return [one for one in messages if stamp_of(one) == origin["stamp_ns"]]

        (tags,) = of_that_frame(peer.messages("/front/detections"))
        self.assertEqual(tags.header.frame_id, "front")
        self.assertGreater(len(tags.detections), 2)
        all_transforms = [one for message in peer.messages("/tf") for one in message.transforms]
        transforms = {one.child_frame_id: one for one in of_that_frame(all_transforms)}
        for tag, own in zip(tags.detections, result["detections"], strict=True):
            self.check_tag(tag, own, transforms[f"tag36h11:{tag.id}"])
        dock = result["bundles"][0]["pose"]
        np.testing.assert_allclose(place_of(transforms["dock"].transform)[0], dock["translation"])

        (robot,) = of_that_frame(peer.messages("/tagd/robot_pose"))
        self.assertEqual(robot.header.frame_id, "map")
        for part, key in zip(place_of(robot.pose.pose), ("translation", "rotation"), strict=True):
            np.testing.assert_allclose(part, result["robot_pose"][key])
        np.testing.assert_allclose(robot.pose.covariance, result["robot_pose"]["covariance"])
        self.assertAlmostEqual(of_that_frame(peer.messages("/front/camera_info"))[0].k[0], FOCAL_PX)

        picture = peer.messages("/front/image/compressed")[0]
        (self.folder / "picture.jpg").write_bytes(picture.data.tobytes())
        self.assertGreater(len(self.results("detect", "picture.jpg")[0]["detections"]), 2)
        camera = peer.messages("/diagnostics")[-1].status[0]
        self.assertEqual(
            (camera.level, camera.name, camera.message), (0, "tagd: front", "streaming")
        )

        peer.subscribe("/tf_static", "TFMessage", "latched")
        (mount,) = peer.messages("/tf_static")[0].transforms
        self.assertEqual((mount.header.frame_id, mount.child_frame_id), ("base_link", "front"))
        np.testing.assert_allclose(place_of(mount.transform)[1], [0.5, -0.5, 0.5, -0.5])

    def check_tag(self, tag, own, transform):
        self.assertEqual((tag.family, tag.id), (own["family"], own["id"]))
        corners = np.array([[corner.x, corner.y] for corner in tag.corners])
        np.testing.assert_allclose(corners, np.add(own["corners"], 0.5), atol=1e-4)
        mapped = tag.homography.reshape(3, 3) @ [[-1, 1, 1, -1], [1, 1, -1, -1], [1, 1, 1, 1]]
        np.testing.assert_allclose((mapped[:2] / mapped[2]).T, corners, atol=1e-6)

        # With x right and y up, the third corner is at the top right.
        shift, (w, *axis) = place_of(transform.transform)
        corner = np.array([1, 1, 0]) * 0.1651 / 2
        corner = corner + 2 * np.cross(axis, np.cross(axis, corner) + w * corner) + shift
        np.testing.assert_allclose(
            FOCAL_PX * corner[:2] / corner[2] + [640, 400], corners[2], atol=1
        )

    def test_names_and_reliability_can_be_set(self):
        peer = self.peer()
        peer.subscribe("/detections", "AprilTagDetectionArray", "best_effort")
        peer.subscribe("/sim/result", "String")
        peer.subscribe("/tf", "TFMessage")
        renames = "--ros2_topics=/sim/detections:=detections", "--ros2_frames=sim:=eye,map:=hall"
        flags = "--ros2_frames=tag36h11:0:=dock", "--ros2_best_effort", "--ros2_robot_transform"
        self.daemon("a", "--source=sim", ROS2, *renames, *flags)
        self.assertEqual(peer.messages("/detections", 5)[0].header.frame_id, "eye")
        links = {
            (one.header.frame_id, one.child_frame_id)
            for message in peer.messages("/tf", 10)
            for one in message.transforms
        }
        self.assertLessEqual({("eye", "dock"), ("hall", "base_link")}, links)
        self.assertEqual(peer.events["message", "/sim/result"], [])

    def test_the_node_is_listed_in_the_form_of_the_others(self):
        topic = "ros_discovery_info"
        for store, size in (Stores.ROS2_HUMBLE, 24), (Stores.ROS2_JAZZY, 16):
            peer = self.peer(types=get_typestore(store))
            peer.subscribe(topic, "ParticipantEntitiesInfo", "latched")
            daemon = self.daemon("a", "--source=sim", ROS2, "--ros2_node=/robot/eyes")
            eventually(
                lambda d=daemon: "not listed" in (d.status_of("outputs", "ros2")["state"] or "")
            )
            self.assertEqual(peer.events["message", topic], [])

            peer.advertise(topic, "ParticipantEntitiesInfo", "latched")
            gid = make("Gid", np.arange(size, dtype=np.uint8) * (np.arange(size) < 16))
            other = make("NodeEntitiesInfo", "/", "_ros2cli", [gid], [])
            peer.publish(topic, make("ParticipantEntitiesInfo", gid, [other]))
            nodes = [entry.node_entities_info_seq[0] for entry in peer.messages(topic, 2)]
            (own,) = (node for node in nodes if node.node_name == "eyes")
            self.assertEqual((own.node_namespace, len(own.writer_gid_seq)), ("/robot", 8))
            daemon.process.kill()
            peer.close()

    def test_a_subscriber_that_freezes_or_goes_is_named_and_costs_no_frame(self):
        peer = self.peer()
        peer.subscribe("/sim/image/compressed", "CompressedImage")
        daemon = self.daemon("a", "--source=sim", ROS2)
        peer.messages("/sim/image/compressed", 75)
        self.assertIsNone(daemon.status_of("outputs", "ros2")["problem"])
        peer.process.send_signal(signal.SIGSTOP)
        problem = eventually(lambda: daemon.status_of("outputs", "ros2")["problem"])
        self.assertIn("a subscriber of /sim/image/compressed acknowledges nothing", problem)
        peer.process.send_signal(signal.SIGCONT)
        peer.close()
        eventually(lambda: daemon.status_of("outputs", "ros2")["peers_lost"] == 1)
        self.assertEqual(daemon.status_of("outputs", "ros2")["dropped"], 0)

    def test_with_ros2_off_there_is_no_udp_socket(self):
        for flags, is_expected in ([], False), ([ROS2], True):
            daemon = self.daemon("a", "--source=sim", *flags)
            eventually(lambda d=daemon: d.status_of("cameras", "sim")["results"] > 5)
            sockets = Path("/proc/net/udp").read_text().splitlines()[1:]
            udp = {f"socket:[{line.split()[9]}]" for line in sockets}
            files = Path(f"/proc/{daemon.process.pid}/fd").iterdir()
            own = {file.resolve().name for file in files}
            self.assertEqual(bool(udp & own), is_expected)


class Subscribing(Ros2Test):
    def test_images_give_the_tags_of_detect_with_their_stamps(self):
        pixels = self.simulate(1)["front"][0]
        (self.folder / "frame.pgm").write_bytes(b"P5 1280 800 255\n" + pixels.tobytes())
        (expected,) = self.results("detect", "--mode=fast", "frame.pgm")
        for qos in "reliable", "best_effort":
            peer = self.peer()
            peer.advertise("/cam/image_raw", "Image", qos)
            peer.subscribe("/front/detections", "AprilTagDetectionArray")
            daemon = self.daemon("a", "--source=ros2:/cam/image_raw", "--name=front", ROS2)
            stamps = []

            def send(peer=peer, stamps=stamps):
                stamps.append(time.time_ns() - 20_000_000)
                peer.publish("/cam/image_raw", image(stamps[-1], pixels))

            stop = self.keep_calling(send)
            for tags in peer.messages("/front/detections", 3):
                self.assertIn(stamp_of(tags), stamps)
                self.assertEqual(tags.header.frame_id, "optical")
            self.assertEqual(self.lines("a")[0]["detections"], expected["detections"])
            self.assertEqual(daemon.status_of("cameras", "front")["clock"], "stamp")
            self.assertEqual(peer.events["writer", "/front/camera_info"], [])

            stop()
            peer.close()
            gone = f"nothing publishes /cam/image_raw (domain {DOMAIN})"
            eventually(
                lambda d=daemon, gone=gone: d.status_of("cameras", "front")["problem"] == gone
            )
            daemon.process.kill()

    def test_a_topic_that_is_only_compressed_is_named(self):
        self.peer().advertise("/cam/image_raw/compressed", "CompressedImage", "reliable")
        daemon = self.daemon("a", "--source=ros2:/cam/image_raw", "--name=front", ROS2)
        hint = "but there is /cam/image_raw/compressed"
        eventually(lambda: hint in (daemon.status_of("cameras", "front")["problem"] or ""))

    def test_a_jpeg_takes_its_lens_from_a_latched_camera_info(self):
        sim = self.peer()
        sim.subscribe("/sim/image/compressed", "CompressedImage")
        daemon = self.daemon("sim", "--source=sim", ROS2)
        picture = sim.messages("/sim/image/compressed")[0]
        daemon.process.kill()

        peer = self.peer()
        peer.advertise("/cam/image_raw/compressed", "CompressedImage", "best_effort")
        daemon = self.daemon("a", "--source=ros2:/cam/image_raw/compressed", "--tag_size=0.1651")
        picture.header = header(0)
        self.keep_calling(lambda: peer.publish("/cam/image_raw/compressed", picture))

        def warnings():
            return " ".join(daemon.get("/api/status")["cameras"][0]["warnings"])

        eventually(lambda: "without a good CameraInfo on /cam/camera_info" in warnings())
        self.assertIn("timed by its arrival", warnings())
        driver = self.peer()
        driver.advertise("/cam/camera_info", "CameraInfo", "latched")
        driver.publish("/cam/camera_info", camera_info(1280, 800, FOCAL_PX))
        pose = eventually(lambda: self.lines("a")[-1]["detections"][0].get("pose"))
        self.assertAlmostEqual(np.linalg.norm(pose["translation"]), 2.5, delta=0.5)

    def test_bad_images_are_counted_and_named(self):
        peer = self.peer()
        peer.advertise("/image", "Image")
        daemon = self.daemon("a", "--source=ros2:/image", "--name=front")
        grey = np.full((48, 64), 128, np.uint8)
        good = TYPES.serialize_cdr(image(0, grey), full_name("Image")).tobytes()
        lying = image(0, grey)
        lying.height = 4000
        for cause, send in {
            "does not read the encoding 'xyz9'": lambda: peer.publish(
                "/image", image(0, grey, "xyz9")
            ),
            "a field runs past the end": lambda: peer.forge("/image", good[:100]),
            "not in little-endian CDR": lambda: peer.forge("/image", b"\0\0\0\0" + good[4:]),
            "do not make a frame": lambda: peer.publish("/image", lying),
        }.items():
            stop = self.keep_calling(send)
            eventually(lambda c=cause: c in (daemon.status_of("cameras", "front")["problem"] or ""))
            stop()
            stop = self.keep_calling(lambda: peer.forge("/image", good))
            eventually(lambda: daemon.status_of("cameras", "front")["state"] == "streaming")
            stop()
        self.assertGreater(daemon.status_of("cameras", "front")["drops"]["corrupt"], 3)

    def test_headings_and_odometry_come_from_topics(self):
        pixels = self.simulate(1)["front"][0]
        peer = self.peer()
        for topic, kind in ("/image", "Image"), ("/imu", "Imu"), ("/odom", "Odometry"):
            peer.advertise(topic, kind, "reliable" if kind == "Image" else "best_effort")
        peer.advertise("/camera_info", "CameraInfo", "latched")
        peer.publish("/camera_info", camera_info(1280, 800, FOCAL_PX))
        config = self.settings(
            "a.yaml", {"front": "ros2:/image"}, "ros2: {heading_offset_deg: -90}"
        )
        inputs = "--ros2_heading=/imu", "--ros2_odometry=/odom", "--record=a"
        daemon = self.daemon("a", config, "--layout=room.json", ROS2, *inputs)
        left = make("Quaternion", 0, 0, math.sqrt(0.5), math.sqrt(0.5))
        still = make("Vector3", 0, 0, 0)
        place = make("Pose", TYPES.types["geometry_msgs/msg/Point"](1.5, 2.5, 0), left)
        place = make("PoseWithCovariance", place, np.zeros(36))
        speed = make("TwistWithCovariance", make("Twist", still, still), np.zeros(36))

        def send():
            now = header(time.time_ns())
            peer.publish("/imu", make("Imu", now, left, *[np.zeros(9), still] * 2, np.zeros(9)))
            peer.publish("/odom", make("Odometry", now, "base_link", place, speed))
            peer.publish("/image", image(time.time_ns(), pixels))

        def with_heading():
            return [r for r in self.lines("a") if r.get("robot_pose", {}).get("heading_used")]

        peer.wait_for_readers("/odom")
        stop = self.keep_calling(send)
        eventually(lambda: len(with_heading()) > 5)
        stop()
        peer.forge("/imu", b"\0\1\0\0" + bytes(12))
        peer.forge("/odom", b"\0\1\0\0" + bytes(100_000))
        eventually(lambda: daemon.status_of("outputs", "ros2")["malformed"] == 2)
        self.assertIn("on /imu was dropped", daemon.status_of("outputs", "ros2")["problem"])
        daemon.process.terminate()
        self.assertEqual(daemon.process.wait(), 0)
        with next((self.folder / "a").glob("*.mcap")).open("rb") as file:
            schema, _, message = next(make_reader(file).iter_messages(["/tagd/odometry"]))
        recorded = TYPES.deserialize_cdr(message.data, schema.name).pose.pose
        np.testing.assert_allclose(np.r_[place_of(recorded)], np.r_[place_of(place.pose)])


class TwoMachines(Ros2Test):
    def test_two_daemons_give_the_poses_of_one_and_outlive_each_other(self):
        frames = self.simulate(30)
        peer = self.peer()
        for name in MOUNTS:
            peer.advertise(f"/{name}/image", "Image")
            peer.advertise(f"/{name}/camera_info", "CameraInfo", "latched")
            peer.publish(f"/{name}/camera_info", camera_info(1280, 800, FOCAL_PX))
        poses = "poses: {layout: room.json, max_frame_gap_ms: 200}"
        both = self.settings("one.yaml", {name: f"ros2:/{name}/image" for name in MOUNTS}, poses)
        first = self.settings("first.yaml", {"front": "ros2:/front/image"}, poses)
        self.edit("first.yaml", "}}]", "}}, {name: rear, source: 'ros2:/rear/result'}]")
        second = self.settings("second.yaml", {"rear": "ros2:/rear/image"}, poses)
        flags = {"one": [both], "first": [first, "--record=first"], "second": [second, ROS2]}
        daemons = {name: self.daemon(name, *flags[name]) for name in flags}
        turns = [
            (name, frames[name][i]) for i in (*range(30), *range(28, 0, -1)) for name in MOUNTS
        ]

        def send():
            name, pixels = turns[0]
            turns.append(turns.pop(0))
            peer.publish(f"/{name}/image", image(time.time_ns(), pixels))

        def fused(name):
            return [
                r for r in self.lines(name) if len(r.get("robot_pose", {}).get("cameras", [])) == 2
            ]

        self.keep_calling(send, 0.06)
        eventually(lambda: len(fused("first")) > 60)
        gaps_m = [
            math.dist(a["robot_pose"]["translation"], b["robot_pose"]["translation"])
            for a in fused("one")
            for b in fused("first")
            if abs(a["capture_ns"] - b["capture_ns"]) < 5e6
        ]
        print(f"\nTwo daemons differ from one by {1000 * np.median(gaps_m):.4f} mm in the median")
        self.assertGreater(len(gaps_m), 30)
        self.assertLess(np.median(gaps_m), 0.002)

        daemons["first"].process.terminate()
        daemons["first"].process.wait()
        live = {(r["source"], r["frame"]): r.get("robot_pose") for r in self.lines("first")}
        replayed = self.results("detect", first, "--mode=fast", "first")
        self.assertEqual(
            [r.get("robot_pose") for r in replayed],
            [live[r["source"], r["frame"]] for r in replayed],
        )

        for name in "first", "second", "first":
            daemons[name].process.kill()
            daemons[name].process.wait()
            start_ns = time.monotonic_ns()
            daemons[name] = self.daemon(name, *flags[name])
            eventually(
                lambda t=start_ns: any(
                    r["capture_ns"] > t and r["source"] == "rear" for r in fused("first")
                )
            )
            print(f"After a restart of the {name}: {(time.monotonic_ns() - start_ns) / 1e9:.2f} s")


if __name__ == "__main__":
    require_fast_dds()
    unittest.main()

"""The daemon on the settings and overrides of 0.1.0, as its clients and its robot see it."""

import contextlib
import json
import re
import shutil
import signal
import socket
import time
import unittest

from harness import DATA, PATIENCE_S, ReleaseTest, eventually, json_lines
from peers import TEXT, Robot, first_message

TOKEN = {"Authorization": "Bearer not-a-secret"}
RESULT = {"source": "", "frame": 0, "capture_ns": 0, "detections": [{"id": 0}]}


def numbers(names):
    return dict.fromkeys(names.split(), 0)


def under(folder, topics):
    return {f"{folder}/{name}": kind for kind, names in topics.items() for name in names.split()}


STATUS = {
    "version": "",
    "uptime_s": 0,
    "healthy": False,
    "stalled": False,
    "settings_problem": None,
    "excluded_tags": [0],
    "tags": [{"family": "", **numbers("id samples residual_m residual_px dropped_share")}],
    "cameras": [
        {"name": "", "state": "", "backend": "", "warnings": [""], "controls": {}}
        | {"problem": None, "mode": None, "latency_ms": None}
        | {"drops": numbers("driver corrupt frozen stale")}
        | numbers("fps frames_in results outages")
    ],
    "outputs": [
        {"name": "", "state": None, "problem": None} | numbers("written dropped queued malformed")
    ],
}

# The type, the name, and the labels of one sample.
METRICS = """\
gauge tagd_build_info version=
gauge tagd_uptime_seconds
gauge tagd_healthy
gauge tagd_camera_up camera="ahead" backend="cpu"
gauge tagd_camera_fps camera="ahead"
counter tagd_camera_frames_total camera="ahead"
counter tagd_camera_results_total camera="ahead"
counter tagd_camera_outages_total camera="usb"
counter tagd_camera_drops_total camera="ahead" cause="driver"
counter tagd_camera_drops_total camera="ahead" cause="corrupt"
counter tagd_camera_drops_total camera="ahead" cause="frozen"
counter tagd_camera_drops_total camera="ahead" cause="stale"
gauge tagd_camera_latency_seconds camera="ahead" percentile="50"
gauge tagd_camera_latency_seconds camera="ahead" percentile="90"
gauge tagd_camera_latency_seconds camera="ahead" percentile="99"
gauge tagd_camera_latency_seconds camera="ahead" percentile="100"
gauge tagd_output_up output="jsonl"
counter tagd_output_written_total output="record"
counter tagd_output_dropped_total output="websocket"
counter tagd_output_malformed_total output="networktables"
"""

ROBOT_TOPICS = {
    "double[]": "measurement std_devs",
    "struct:Pose3d": "pose",
    "struct:Pose2d": "pose2d",
    "int[]": "tag_ids",
    "boolean": "ambiguous",
}
CAMERA_TOPICS = {
    "int[]": "tag_ids",
    "struct:Translation2d[]": "tag_corners",
    "struct:Transform3d[]": "tag_poses",
    "struct:Pose3d[]": "tags_in_layout",
    "struct:Pose3d": "pose",
    "boolean": "streaming",
    "string": "problem",
    "double": "fps latency_ms",
}
PHOTON_TOPICS = {
    "int": "heartbeat pipelineIndexState",
    "double[]": "cameraIntrinsics cameraDistortion",
    "boolean": "driverMode hasTarget",
    "double": "latencyMillis fps targetYaw targetPitch targetArea targetSkew"
    " targetPixelsX targetPixelsY",
    "struct:Transform3d": "targetPose",
}
PACKET_2026 = "photonstruct:PhotonPipelineResult:4b2ff16a964b5e2bf04be0c1454d91c4"
PACKET_2027 = "photonstruct:PhotonPipelineResult:fd353b11f3a818e9c5b457c7dc5a8f5c"
STRUCTS = "Translation3d Quaternion Rotation3d Pose3d Transform3d Translation2d Rotation2d Pose2d"


class Daemon(ReleaseTest):
    def setUp(self):
        super().setUp()
        self.robot = Robot()
        self.addCleanup(self.robot.close)
        self.udp = socket.socket(type=socket.SOCK_DGRAM)
        self.addCleanup(self.udp.close)
        self.udp.bind(("127.0.0.1", 0))
        self.udp.settimeout(PATIENCE_S)
        self.udp_address = f"127.0.0.1:{self.udp.getsockname()[1]}"
        self.edit("every_key.yaml", "127.0.0.1:5810", self.robot.address)
        self.edit("every_key.yaml", "127.0.0.1:5801", self.udp_address)

    def start_with_every_key(self):
        """Returns once one camera has started again, one has ended, and one is down."""
        daemon = self.start("--config=every_key.yaml")
        eventually(lambda: daemon.status_of("cameras", "ahead")["results"] > 3)
        for name, state in {"ahead": "streaming", "behind": "finished", "usb": "down"}.items():
            eventually(lambda: daemon.status_of("cameras", name)["state"] == state)  # noqa: B023
        return daemon

    def start_one_camera(self, *flags, source="recording.mcap"):
        replay = ["--config=robot.yaml", "--name=front", f"--source={source}", "--loop"]
        return self.start(*replay, "--listen=127.0.0.1:0", *flags)

    def test_the_settings_take_effect(self):
        daemon = self.start_with_every_key()
        self.assertEqual(daemon.status_of("outputs", "record")["written"], 0)
        self.assertEqual(daemon.request("/", Host="vision.example.org").status, 200)
        self.assertEqual(daemon.request("/", Host="other.example.org").status, 403)
        daemon.process.terminate()
        self.assertEqual(daemon.process.wait(), 0)

        results = json_lines((self.folder / "out.jsonl").read_text())
        ahead, behind = (
            next(result for result in results if result["source"] == name)
            for name in ("ahead", "behind")
        )
        self.assertEqual([tag["id"] for tag in ahead["detections"]], [0, 1, 22])
        self.assert_includes(ahead["robot_pose"], {"tags": [0, 22], "floor_used": True})
        self.assertEqual([tag["id"] for tag in behind["detections"]], [13])
        self.assertEqual(behind["camera_pose"]["tags"], [13])

    def test_sighup_reads_the_settings_again(self):
        daemon = self.start("--config=every_key.yaml")
        self.edit("every_key.yaml", "exclude_tags: [1]", "exclude_tags: [2]")
        daemon.process.send_signal(signal.SIGHUP)
        eventually(lambda: 2 in daemon.get("/api/status")["excluded_tags"])

    def test_saved_overrides_take_effect(self):
        (self.folder / "state").mkdir()
        shutil.copy(DATA / "overrides.json", self.folder / "state")
        daemon = self.start("--config=every_key.yaml")
        overrides = daemon.get("/api/overrides")
        self.assert_includes(overrides["cameras"]["usb"], {"exposure_ms": 2.5, "gain": 40})
        self.assertIs(overrides["record"]["enabled"], True)

        eventually(lambda: daemon.status_of("outputs", "record")["written"])
        recordings = daemon.get("/api/recordings")
        self.assert_shape(recordings, [{"name": "", "bytes": 0}])
        self.assertEqual(recordings[-1]["name"], "tagd-00000001.mcap")
        self.assertTrue((self.folder / "recordings/tagd-00000001.mcap").exists())
        download = daemon.request("/api/recordings/tagd-00000001.mcap")
        self.assertEqual(download.body[:8], b"\x89MCAP0\r\n")

    def test_changing_the_overrides(self):
        daemon = self.start("--config=every_key.yaml")

        def patch(camera, headers):
            body = {"cameras": {"usb": camera}}
            return daemon.request("/api/overrides", "PATCH", body, **headers).status

        self.assertEqual(patch({"gain": 7}, {}), 401)
        self.assertEqual(patch({"gain": "much"}, TOKEN), 400)
        self.assertEqual(patch({"gain": 7, "exposure_ms": 1}, TOKEN), 200)
        self.assertEqual(patch({"exposure_ms": None}, TOKEN), 200)
        camera = daemon.get("/api/overrides")["cameras"]["usb"]
        self.assertEqual((camera["gain"], camera.get("exposure_ms")), (7, None))
        self.assertTrue((self.folder / "state/overrides.json").exists())

    def test_the_status_and_the_metrics(self):
        daemon = self.start_with_every_key()
        status = daemon.get("/api/status")
        self.assert_shape(status, STATUS)
        self.assert_includes(status, {"healthy": False, "excluded_tags": [1]})
        self.assertLessEqual({0, 22}, {tag["id"] for tag in status["tags"]})
        latency = daemon.status_of("cameras", "ahead")["latency_ms"]
        self.assert_shape(latency, numbers("p50 p90 p99 max"))
        self.assertLessEqual(
            {"jsonl", "record", "websocket", "networktables", f"udp {self.udp_address}"},
            {output["name"] for output in status["outputs"]},
        )
        self.assertEqual(daemon.request("/healthz").status, 503)

        page = daemon.request("/metrics").body.decode()
        for kind, name, *labels in map(str.split, METRICS.splitlines()):
            self.assertIn(f"# TYPE {name} {kind}\n", page)
            with_labels = "".join(f"(?=.*[{{,]{re.escape(label)})" for label in labels)
            self.assertRegex(page, rf"(?m)^{name}\b{with_labels}.* [\d.e+-]+$")

    def test_the_other_routes(self):
        daemon = self.start_one_camera()
        eventually(lambda: daemon.request("/healthz").status == 200)
        self.assertEqual(daemon.request("/healthz").body.strip(), b"ok")
        self.assertEqual(daemon.request("/").headers.get_content_type(), "text/html")
        self.assertEqual(daemon.request("/api/snapshot?camera=front").body[:4], b"\x89PNG")
        self.assertEqual(daemon.request("/api/snapshot?camera=none").status, 404)
        self.assertEqual(daemon.request("/no/such/route").status, 404)

        layout, given = daemon.get("/api/layout"), json.loads((DATA / "layout.json").read_text())
        self.assert_shape(layout, given)
        self.assertEqual([tag["ID"] for tag in layout["tags"]], list(range(24)))

        opcode, message = first_message(daemon.port, "/api/results")
        self.assertEqual(opcode, TEXT)
        self.assert_shape(json.loads(message), RESULT)

    def test_datagrams(self):
        daemon = self.start_one_camera(f"--udp={self.udp_address}")
        datagram, tagd = self.udp.recvfrom(65535)
        self.assert_shape(json.loads(datagram), RESULT)

        before_ns = time.monotonic_ns()
        for message in ["not an object", {"ping": 7}]:
            self.udp.sendto(json.dumps(message).encode(), tagd)
        pong = eventually(lambda: "pong" in (got := json.loads(self.udp.recv(65535))) and got)
        self.assertEqual(pong["pong"], 7)
        self.assertTrue(before_ns <= pong["time_ns"] <= time.monotonic_ns(), "on another clock")
        self.assertEqual(daemon.status_of("outputs", f"udp {self.udp_address}")["malformed"], 1)

    def send_headings_until_one_is_used(self, message):
        # A recording brings its own headings, so its first picture is played alone.
        jpeg = re.search(rb"(?s)\xff\xd8\xff.*?\xff\xd9", (DATA / "recording.mcap").read_bytes())
        (self.folder / "still.jpg").write_bytes(jpeg[0])
        self.start_one_camera("--jsonl=out", f"--udp={self.udp_address}", source="still.jpg")
        _, tagd = self.udp.recvfrom(65535)

        def is_used():
            self.udp.sendto(json.dumps(message()).encode(), tagd)
            whole_lines = (self.folder / "out").read_text().rpartition("\n")[0]
            return any(result["robot_pose"]["heading_used"] for result in json_lines(whole_lines))

        eventually(is_used)

    def test_a_heading_with_an_age(self):
        self.send_headings_until_one_is_used(lambda: {"heading_rad": 0, "age_ms": 5})

    def test_a_heading_with_a_time(self):
        self.send_headings_until_one_is_used(
            lambda: {"heading_rad": 0, "time_ns": time.monotonic_ns()}
        )

    def assert_topics(self, table, camera, packet_type):
        topics = (
            under(f"{table}/robot", ROBOT_TOPICS)
            | under(f"{table}/cameras/{camera}", CAMERA_TOPICS)
            | under(f"/photonvision/{camera}", PHOTON_TOPICS | {packet_type: "rawBytes"})
            | {"/photonvision/version": "string", f"/.schema/{packet_type}": "photonstructschema"}
            | {f"/.schema/struct:{name}": "structschema" for name in STRUCTS.split()}
        )
        inputs = {f"{table}/inputs/{name}" for name in ("heading", "excluded_tags", "recording")}
        published, subscribed = self.robot.published, self.robot.subscribed
        with contextlib.suppress(AssertionError):  # What follows tells which are missing.
            eventually(lambda: topics.keys() <= published.keys() and inputs <= subscribed)
        self.assert_includes(published, topics)
        self.assertLessEqual(inputs, subscribed)

    def test_the_usual_topics(self):
        self.start_one_camera(f"--networktables={self.robot.address}")
        self.assert_topics("/tagd", "front", PACKET_2026)

    def test_the_topics_of_the_settings(self):
        self.start("--config=every_key.yaml")
        self.assert_topics("/vision", "ahead", PACKET_2027)


if __name__ == "__main__":
    unittest.main()

"""WPILib's own reader finds in an exported log what WPILib's own server received."""

import collections
import os
import struct
import subprocess
import unittest

from robot import Daemon, enter_private_network, eventually

enter_private_network()

import ntcore  # noqa: E402
from wpimath import geometry  # noqa: E402
from wpiutil import wpistruct  # noqa: E402
from wpiutil.log import DataLogReader  # noqa: E402

SETTINGS = """
cameras:
  - {name: front, source: sim, mount: {x_m: 0.3, y_m: 0.1, z_m: 0.7, yaw_deg: 10}}
networktables: {server: localhost}
record: {folder: recordings}
"""


def read_log(path):
    """Each entry's type, and its records as their times and bytes."""
    reader = DataLogReader(str(path))
    assert reader.isValid()
    names, types, records = {}, {}, collections.defaultdict(list)
    for record in reader:
        if record.isStart():
            start = record.getStartData()
            names[start.entry], types[start.name] = start.name, start.type
        else:
            records[names[record.getEntry()]].append(
                (record.getTimestamp(), bytes(record.getRaw()))
            )
    return types, records


class WpilogTest(unittest.TestCase):
    def test_the_log_has_what_the_robot_received_at_the_same_times(self):
        server = ntcore.NetworkTableInstance.getDefault()
        server.startServer(persist_filename="/dev/null")
        options = ntcore.PubSubOptions(sendAll=True, keepDuplicates=True, pollStorage=10_000)
        topic = server.getStructTopic("/tagd/robot/pose", geometry.Pose3d)
        poses = topic.subscribe(geometry.Pose3d(), options)
        daemon = Daemon(self, SETTINGS)
        received = []
        eventually(lambda: received.extend(poses.readQueue()) or len(received) >= 30)
        daemon.stop()
        log = daemon.folder / "match.wpilog"
        command = [os.environ["TAGD"], "export", daemon.folder / "recordings", f"--out={log}"]
        subprocess.run(command, check=True)

        types, records = read_log(log)
        logged = [(t, wpistruct.unpack(geometry.Pose3d, b)) for t, b in records["/tagd/robot/pose"]]
        errors_us = []
        for pose in received:
            time_us, same = min(logged, key=lambda entry: abs(entry[0] - pose.time))
            if same.translation().distance(pose.value.translation()) < 1e-7:
                errors_us.append(abs(time_us - pose.time))
        print(f"{len(errors_us)} of {len(received)} poses, at most {max(errors_us)} us apart")
        self.assertLess(max(errors_us), 1000)
        # A recorder that falls behind drops frames.
        self.assertGreater(len(errors_us), len(received) / 2)

        flat = wpistruct.unpack(geometry.Pose2d, records["/tagd/robot/pose2d"][0][1])
        self.assertEqual(flat, logged[0][1].toPose2d())
        ids, tags = (
            records[f"/tagd/cameras/front/{key}"][0][1] for key in ("tag_ids", "tag_poses")
        )
        self.assertEqual(len(ids) / struct.calcsize("q"), len(tags) / struct.calcsize("7d"))

        # A viewer decodes structs by these, so they must be WPILib's own, with all their parts.
        schemas = {}
        for name in {
            t.removeprefix("struct:").removesuffix("[]") for t in types.values() if ":" in t
        }:
            wpistruct.forEachNested(getattr(geometry, name), schemas.__setitem__)
        self.assertIn("struct:Quaternion", schemas)
        for name, schema in schemas.items():
            self.assertEqual(types[f"/.schema/{name}"], "structschema")
            self.assertEqual(records[f"/.schema/{name}"][0][1].decode(), schema)


if __name__ == "__main__":
    unittest.main()

"""A node of ROS 2 for tests: Fast DDS carries its messages, and rosbags reads and writes them."""

import os
import subprocess
import sys
import threading
from collections import defaultdict

import numpy as np
from harness import TAGD, eventually
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

PROGRAM = TAGD.parent / "fastdds_peer"
DOMAIN = 20 + os.getpid() % 80  # Its ports lie below those that the system hands out.

TYPES = get_typestore(Stores.ROS2_JAZZY)
for name, fields in {
    "Point": "float64 x\nfloat64 y",
    "AprilTagDetection": "string family\nint32 id\nint32 hamming\nfloat32 goodness\n"
    "float32 decision_margin\nPoint centre\nPoint[4] corners\nfloat64[9] homography",
    "AprilTagDetectionArray": "std_msgs/Header header\nAprilTagDetection[] detections",
}.items():
    TYPES.register(get_types_from_msg(fields, f"apriltag_msgs/msg/{name}"))


def require_fast_dds():
    if not PROGRAM.exists():
        sys.exit("Fast DDS is missing" if os.environ.get("TAGD_REQUIRE_PEERS") else 77)


def full_name(kind):
    return next(name for name in TYPES.types if name.endswith(f"/msg/{kind}"))


def make(kind, *fields):
    return TYPES.types[full_name(kind)](*fields)


def header(stamp_ns, frame="optical"):
    return make("Header", make("Time", *divmod(stamp_ns, 10**9)), frame)


def stamp_of(message):
    return message.header.stamp.sec * 10**9 + message.header.stamp.nanosec


def image(stamp_ns, pixels, encoding="mono8"):
    height, width = pixels.shape
    return make("Image", header(stamp_ns), height, width, encoding, 0, width, pixels.ravel())


def camera_info(width, height, focal_px):
    k = np.array([[focal_px, 0, (width - 1) / 2], [0, focal_px, (height - 1) / 2], [0, 0, 1]])
    lens = np.zeros(5), k.ravel(), np.eye(3).ravel(), np.c_[k, np.zeros(3)].ravel()
    whole = make("RegionOfInterest", 0, 0, 0, 0, False)
    return make("CameraInfo", header(0), height, width, "plumb_bob", *lens, 0, 0, whole)


class Peer:
    def __init__(self, types=TYPES):
        self.types = types
        self.kinds = {}
        self.events = defaultdict(list)
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([PROGRAM, str(DOMAIN)], stdin=pipe, stdout=pipe)
        self.listener = threading.Thread(target=self.listen)
        self.listener.start()

    def listen(self):
        while line := self.process.stdout.readline():
            event, topic, size = line.decode().split()
            content = self.process.stdout.read(int(size))
            self.events[event, topic.removeprefix("rt")].append(content)

    def close(self):
        """It says farewell to the others, unless it has been killed."""
        self.process.stdin.close()
        self.process.wait()
        self.listener.join()
        self.process.stdout.close()

    def tell(self, command, topic, qos="reliable", content=b""):
        name = "rt" + topic if topic.startswith("/") else topic
        kind = self.kinds[topic].replace("/msg/", "::msg::dds_::") + "_"
        self.process.stdin.write(f"{command} {name} {kind} {qos} {len(content)}\n".encode())
        self.process.stdin.write(content)
        self.process.stdin.flush()

    def subscribe(self, topic, kind, qos="reliable"):
        self.kinds[topic] = full_name(kind)
        self.tell("subscribe", topic, qos)

    def advertise(self, topic, kind, qos="reliable"):
        self.kinds[topic] = full_name(kind)
        self.tell("advertise", topic, qos)

    def publish(self, topic, message):
        self.tell("publish", topic, content=self.types.serialize_cdr(message, self.kinds[topic]))

    def forge(self, topic, content):
        self.tell("forge", topic, content=content)

    def wait_for_readers(self, topic):
        eventually(lambda: self.events["readers", topic][-1:] == [b"1"])

    def messages(self, topic, least=1):
        """All that have come, once there are so many."""
        received = self.events["message", topic]
        eventually(lambda: len(received) >= least)
        return [self.types.deserialize_cdr(cdr, self.kinds[topic]) for cdr in list(received)]

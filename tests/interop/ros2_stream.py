"""Sends tagd a minute of 1080p images through Fast DDS, and counts the results that equal detect's.

It measures, so it is no part of the tests. Flags, such as --mode=best, go to tagd.
"""

import sys
import time
import unittest

import numpy as np
from ros2_test import ROS2, Ros2Test
from ros_peer import image, stamp_of

FPS, SECONDS, PICTURES = 30, 60, 10
FLAGS = sys.argv[1:]


def corners_of(tags):
    return [[(corner.x - 0.5, corner.y - 0.5) for corner in tag.corners] for tag in tags.detections]


class Stream(Ros2Test):
    def runTest(self):
        pictures = [
            np.pad(small, ((140,), (320,)), "edge") for small in self.simulate(PICTURES)["front"]
        ]
        for index, pixels in enumerate(pictures):
            (self.folder / f"{index}.pgm").write_bytes(b"P5 1920 1080 255\n" + pixels.tobytes())
        truth = self.results(
            "detect", "--mode=fast", *FLAGS, *(f"{i}.pgm" for i in range(PICTURES))
        )
        for qos in "reliable", "best_effort":
            peer = self.peer()
            peer.advertise("/image", "Image", qos)
            peer.subscribe("/front/detections", "AprilTagDetectionArray")
            daemon = self.daemon(qos, "--source=ros2:/image", "--name=front", ROS2, *FLAGS)
            peer.wait_for_readers("/image")
            time.sleep(1)
            sent = {}
            start = time.monotonic()
            for index in range(FPS * SECONDS):
                time.sleep(max(start + index / FPS - time.monotonic(), 0))
                sent[stamp := time.time_ns()] = truth[index % PICTURES]["detections"]
                peer.publish("/image", image(stamp, pictures[index % PICTURES]))
            took_s = time.monotonic() - start
            time.sleep(0.3)
            results = peer.messages("/front/detections")
            same = sum(
                [tag.id for tag in tags.detections] == [tag["id"] for tag in sent[stamp_of(tags)]]
                and np.allclose(
                    corners_of(tags), [tag["corners"] for tag in sent[stamp_of(tags)]], 0, 1e-4
                )
                for tags in results
            )
            camera = daemon.status_of("cameras", "front")
            print(
                f"{qos}: {len(sent)} sent in {took_s:.1f} s, {len(results)} results, {same} equal"
            )
            print(f"  drops {camera['drops']}; ms from the stamp {camera['latency_ms']}")
            daemon.process.kill()
            peer.close()


if __name__ == "__main__":
    unittest.TextTestRunner().run(Stream())

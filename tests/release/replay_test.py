"""The recording and the calibration of 0.1.0 give the results that they gave then."""

import math
import unittest

from harness import DATA, ReleaseTest, json_lines

CORNER_PX = 0.3  # Less than the half pixel between two conventions for a pixel's centre.
TAG_SHARE_OF_DISTANCE, TAG_DEG = 0.02, 5
LAYOUT_M, LAYOUT_DEG = 0.05, 1

RECORDED = json_lines((DATA / "results.jsonl").read_text())
TOPICS = {"front": "/front/image/compressed", "rear": "/rear/image"}
EXCLUDED_ID = 23  # Only the recording says so.
LAYOUT = ["--layout=layout.json", "--tag_size=0.1651"]
FRONT = ["--calibration=front.yaml", "--mount=0.3,0.1,0.5,3,-8,10", "--on_floor"]


def degrees_between(one, other):
    cosine = abs(sum(a * b for a, b in zip(one["rotation"], other["rotation"], strict=True)))
    return math.degrees(2 * math.acos(min(cosine, 1)))


class Replay(ReleaseTest):
    def pairs(self, results, camera):
        """Each of a camera's frames, as it is now and as it was recorded."""
        news = [result for result in results if result["topic"] == TOPICS[camera]]
        olds = [result for result in RECORDED if result["source"] == camera]
        self.assertEqual((len(news), len(olds)), (3, 3))
        for new, old in zip(news, olds, strict=True):
            same = ["frame", "capture_ns", "width", "height", "backend"]
            self.assert_includes(new, {key: old[key] for key in same})
            yield new, old

    def assert_same_tags(self, new, old, with_poses=True):
        found = {(tag["family"], tag["id"]): tag for tag in new["detections"]}
        self.assertEqual(list(found), sorted(found))
        for was in old["detections"]:
            tag = found[was["family"], was["id"]]
            points = ([one["center"], *one["corners"]] for one in (tag, was))
            for point, expected in zip(*points, strict=True):
                self.assertLess(math.dist(point, expected), CORNER_PX)
            if with_poses:
                self.assert_same_tag_pose(tag["pose"], was["pose"])

    def assert_same_tag_pose(self, pose, was):
        tolerance_m = TAG_SHARE_OF_DISTANCE * math.hypot(*was["translation"])
        self.assertLess(math.dist(pose["translation"], was["translation"]), tolerance_m)
        plausible = [was, was["alternative"]] if was["ambiguous"] else [was]
        self.assertLess(min(degrees_between(pose, one) for one in plausible), TAG_DEG)
        self.assertEqual(len(pose["covariance"]), 36)

    def assert_same_layout_pose(self, pose, was):
        self.assertGreaterEqual(pose["rotation"][0], 0)
        self.assertEqual(len(pose["covariance"]), 36)
        self.assertNotIn(EXCLUDED_ID, pose["tags"])
        if len(was["tags"]) > 1:  # One small tag places a camera too loosely.
            self.assertLess(math.dist(pose["translation"], was["translation"]), LAYOUT_M)
            self.assertLess(degrees_between(pose, was), LAYOUT_DEG)
            self.assertFalse(pose["ambiguous"])

    def assert_same_constraints(self, pose, was):
        self.assert_includes(pose, {key: was[key] for key in ("heading_used", "floor_used")})

    def test_detect_finds_the_tags_of_both_cameras(self):
        results = self.results("detect", "recording.mcap")
        self.assertEqual(
            [(result["source"], result["topic"]) for result in results],
            [("recording.mcap", TOPICS[old["source"]]) for old in RECORDED],
        )
        for camera in TOPICS:
            for new, old in self.pairs(results, camera):
                self.assert_same_tags(new, old, with_poses=False)

    def test_detect_gives_the_poses_of_the_camera_whose_calibration_it_has(self):
        # The other camera's frames have another shape, and are refused.
        output = self.tagd("detect", "recording.mcap", *LAYOUT, *FRONT, status=1)
        for new, old in self.pairs(json_lines(output), "front"):
            self.assert_same_tags(new, old)
            self.assert_same_layout_pose(new["camera_pose"], old["camera_pose"])
            self.assert_same_layout_pose(new["robot_pose"], old["robot_pose"])
            self.assert_same_constraints(new["robot_pose"], old["robot_pose"])

    def test_run_gives_each_camera_its_results_again(self):
        results = self.results("run", "--config=robot.yaml", "--source=recording.mcap", "--jsonl=-")
        for camera in TOPICS:
            for new, old in self.pairs(results, camera):
                self.assertEqual(new["source"], camera)
                self.assert_shape(new, old)
                self.assert_same_tags(new, old)
                for key in ("camera_pose", "robot_pose"):
                    self.assert_same_layout_pose(new[key], old[key])
                    self.assertLessEqual(set(old[key]["tags"]), set(new[key]["tags"]))
                robot, was = new["robot_pose"], old["robot_pose"]
                self.assertLessEqual(set(was["cameras"]), set(robot["cameras"]))
                self.assert_same_constraints(robot, was)

    def test_run_plays_one_topic(self):
        flags = ["--source=recording.mcap", "--topic=rear", "--name=a", "--listen=off"]
        results = self.results("run", *flags)
        self.assertEqual([result["source"] for result in results], ["a"] * 3)
        for new, old in self.pairs(results, "rear"):
            self.assert_same_tags(new, old, with_poses=False)


if __name__ == "__main__":
    unittest.main()

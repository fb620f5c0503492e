"""The Python package by itself. On a GPU, with CuPy or PyTorch, it also tests their arrays."""

import importlib.util
import json
import multiprocessing
import os
import pickle
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import tagd

EXAMPLE = Path(__file__).parents[2] / "docs/example"
PHOTO, CALIBRATION = EXAMPLE / "room.jpg", EXAMPLE / "camera.yaml"


def sheet(family="tag36h11", ids=(3, 7)):
    return np.pad(
        np.hstack([tagd.tag_image(family, id, 10) for id in ids]), 20, constant_values=200
    )


def ids_in(tags):
    return [tag.id for tag in tags]


class Frames(unittest.TestCase):
    def test_every_kind_of_array_gives_the_same_tags(self):
        detector, grey = tagd.Detector(), sheet()
        expected = detector.detect(grey)
        self.assertEqual(ids_in(expected), [3, 7])
        np.testing.assert_allclose(expected[0].corners[3], [29.5, 29.5], atol=0.05)
        colour = np.dstack([grey] * 4)
        for frame in (
            grey[..., None],
            grey.astype(np.uint16) << 8,
            np.asfortranarray(grey),
            np.pad(grey, 5)[5:-5, 5:-5],
            grey[::-1, ::-1].copy()[::-1, ::-1],
            grey.repeat(2, 1)[:, ::2],
            np.frombuffer(grey.tobytes(), np.uint8).reshape(grey.shape),
            np.broadcast_to(grey[..., None], (*grey.shape, 3)),
            colour,
            colour[..., :3],
            colour[..., 1],
        ):
            self.assertEqual(detector.detect(frame), expected)
        self.assertEqual(tagd.Detector(bit_depth=10).detect(grey.astype(np.uint16) << 2), expected)

    def test_a_bad_frame_raises_with_its_cause_and_harms_nothing(self):
        class Elsewhere:
            def __dlpack_device__(self):
                return 10, 0

        detector, grey = tagd.Detector(), sheet()
        for frame, error, cause in (
            (grey.astype(float), TypeError, "not float64"),
            (grey.astype(">u2"), TypeError, "not >u2"),
            (grey > 0, TypeError, "not bool"),
            (grey.astype(object), TypeError, "not object"),
            (None, TypeError, "not NoneType"),
            ("photo.jpg", TypeError, "not str"),
            (grey.tolist(), TypeError, "not list"),
            (grey.ravel(), ValueError, r"shape \(33600\)"),
            (np.stack([grey] * 3), ValueError, r"shape \(3, 140, 240\)"),
            (grey[:0], ValueError, "240 x 0 pixels"),
            (np.broadcast_to(np.uint8(0), (2**32 + 50, 50)), ValueError, "each side must be"),
            (b"", ValueError, "JPEG"),
            (PHOTO.read_bytes()[:3000], ValueError, "JPEG"),
            (Elsewhere(), ValueError, "another device"),
        ):
            with self.subTest(cause), self.assertRaisesRegex(error, cause):
                detector.detect(frame)
        self.assertEqual(ids_in(detector.detect(grey)), [3, 7])

    def test_a_bad_option_raises_with_its_cause(self):
        for options, error, cause in (
            ({"family": "36h11"}, tagd.InputError, "tag36h11"),
            ({"mode": "quick"}, ValueError, "best fast far"),
            ({"threads": "2"}, TypeError, "threads"),
            ({"ids": [9999]}, ValueError, "9999"),
            ({"tag_size": 0.1}, ValueError, "needs a calibration"),
            ({"calibration": "none.yaml"}, tagd.Error, "none.yaml"),
        ):
            with self.subTest(cause), self.assertRaisesRegex(error, cause):
                tagd.Detector(**options)

    def test_a_forked_child_can_search_with_threads(self):
        detector = tagd.Detector(backend="cpu", threads=2)
        tags = detector.detect(sheet())
        with multiprocessing.get_context("fork").Pool(1) as pool:
            self.assertEqual(pool.apply_async(detector.detect, [sheet()]).get(60), tags)

    def test_threads_may_share_a_detector(self):
        detector = tagd.Detector()
        with ThreadPoolExecutor(4) as pool:
            found = pool.map(lambda id: ids_in(detector.detect(sheet(ids=[id]))), range(100))
        self.assertEqual(list(found), [[id] for id in range(100)])

    def test_an_array_on_the_gpu_gives_the_same_tags(self):
        detector = tagd.Detector()
        names = [name for name in ("cupy", "torch") if importlib.util.find_spec(name)]
        if detector.backend != "cuda" or not names:
            self.assertNotIn("TAGD_REQUIRE_GPU", os.environ)
            self.skipTest("it needs a GPU, and CuPy or PyTorch")
        for name in names:
            library = importlib.import_module(name)
            frame = library.asarray(sheet(), **({"device": "cuda"} if name == "torch" else {}))
            self.assertEqual(detector.detect(frame), detector.detect(sheet()))
            self.assertEqual(detector.detect(frame[5:, 5:]), detector.detect(sheet()[5:, 5:]))
            with self.assertRaisesRegex(ValueError, "contiguous"):
                detector.detect(frame.T)
            with self.assertRaisesRegex(ValueError, "searches on the CPU"):
                tagd.Detector(backend="cpu").detect(frame)


class Results(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.detector = tagd.Detector(calibration=CALIBRATION, tag_size=0.1651)
        self.tags = self.detector.detect(PHOTO.read_bytes())
        self.layout = self.folder / "layout.json"
        place = {"translation": {"x": 1, "y": 2, "z": 1}}
        place["rotation"] = {"quaternion": {"W": 1, "X": 0, "Y": 0, "Z": 0}}
        self.layout.write_text(json.dumps({"tags": [{"ID": self.tags[0].id, "pose": place}]}))
        self.solver = tagd.PoseSolver(CALIBRATION, 0.1651, self.layout, {"dock": self.layout})
        self.size = self.solver.calibration.width, self.solver.calibration.height

    def assert_says(self, value, line):
        if isinstance(line, dict):
            for key in line:
                self.assert_says(getattr(value, key), line[key])
        elif isinstance(line, list) and line and isinstance(line[0], dict):
            for one, other in zip(value, line, strict=True):
                self.assert_says(one, other)
        elif isinstance(value, float | np.ndarray):
            np.testing.assert_allclose(np.ravel(value), np.ravel(line), 1e-6, 1e-4)
        else:
            self.assertEqual(value, line)

    @unittest.skipUnless("TAGD" in os.environ, "it needs the program")
    def test_they_have_the_keys_and_the_values_of_the_json(self):
        flags = f"--calibration={CALIBRATION}", "--tag_size=0.1651", f"--layout={self.layout}"
        more = f"--bundle=dock={self.layout}", "--mount=0.1,0.2,0.3,10,20,30", "--name=front"
        line = json.loads(
            subprocess.check_output([os.environ["TAGD"], "detect", *flags, *more, PHOTO])
        )
        poses = self.solver.solve(self.tags, *self.size)
        mount = tagd.Pose.from_angles([0.1, 0.2, 0.3], 10, 20, 30)
        self.assert_says(self.tags, line["detections"])
        self.assert_says(poses.bundles, line["bundles"])
        self.assert_says(poses.camera_pose, line["camera_pose"])
        self.assert_says(tagd.RobotSolver().solve(poses, "front", mount, 0), line["robot_pose"])

    def test_all_can_be_pickled(self):
        def again(value):
            return pickle.loads(pickle.dumps(value))

        poses = self.solver.solve(self.tags, *self.size)
        robot = again(tagd.RobotSolver(on_floor=False)).solve(
            poses, "a", tagd.Pose.from_angles([0, 0, 0]), 0
        )
        for value in self.tags, poses, robot, self.detector.options, tagd.read_layout("frc2024"):
            self.assertEqual(again(value), value)
        self.assertEqual(again(self.detector).detect(PHOTO.read_bytes()), self.tags)
        self.assertEqual(again(self.solver).solve(self.tags, *self.size), poses)
        self.assertIn("none.json", str(again(tagd.InputError("none.json"))))
        with self.assertRaisesRegex(ValueError, "pickled"):
            tagd.RobotSolver().solve(again(poses), "a", robot, 0)

    def test_corners_from_elsewhere_get_a_pose(self):
        lens = tagd.Lens.from_opencv(
            [[500, 0, 320], [0, 500, 240], [0, 0, 1]], np.zeros((1, 5)), (640, 480)
        )
        tag = tagd.Detection(
            "tag36h11", 1, np.array([[295, 265], [345, 265], [345, 215], [295, 215]])
        )
        poses = tagd.PoseSolver(lens, {1: 0.2}).solve([tag], 640, 480)
        np.testing.assert_allclose(poses.tags[0].matrix[:, 3], [0, 0, 2, 1], atol=1e-6)
        self.assertIn("layout", poses.why_no_camera_pose)

    def test_what_is_no_pose_or_no_tag_raises(self):
        with self.assertRaisesRegex(TypeError, "tagd.Pose"):
            tagd.RobotSolver().solve(self.solver.solve([], *self.size), "a", np.eye(4), 0)
        with self.assertRaises(AttributeError):
            tagd.PoseSolver(CALIBRATION, layout=tagd.Layout([1]))

    def test_drawing_marks_the_bottom_edge_red(self):
        tags = tagd.Detector().detect(sheet())
        x, y = tags[0].corners[:2].mean(0).round().astype(int)
        self.assertEqual(tagd.draw(sheet(), tags)[y, x].argmax(), 2)
        self.assertEqual(tagd.draw(sheet(), tags, tagd.Detector(color="rgb"))[y, x].argmax(), 0)

    def test_a_family_of_ones_own_travels_with_its_detector(self):
        file = self.folder / "mine.yaml"
        file.write_text(
            "width_at_border: 6\ntotal_width: 8\ncodes: [0x27c8UL, 0x31b6]\n"
            "bit_x: [1,2,3,2, 4,4,4,3, 4,3,2,3, 1,1,1,2]\n"
            "bit_y: [1,1,1,2, 1,2,3,2, 4,4,4,3, 4,3,2,3]"
        )
        detector = tagd.Detector(file)
        file.unlink()
        script = (
            "import pickle, sys; t, d, f = pickle.load(sys.stdin.buffer); print(t, d.detect(f))"
        )
        frame = sheet("tag16h5", [1, 2])
        sent = pickle.dumps((detector.detect(frame), detector, frame))
        self.assertIn(
            b"[<Detection mine:1 at",
            subprocess.check_output([sys.executable, "-c", script], input=sent),
        )


if __name__ == "__main__":
    unittest.main()

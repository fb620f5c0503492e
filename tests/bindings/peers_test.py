"""The Python package beside pupil-apriltags, OpenCV and Dask."""

import csv
import itertools
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import cv2
import numpy as np
import pupil_apriltags
from package_test import EXAMPLE, PHOTO, ids_in

import tagd
from tagd import compat

TAGD = os.environ["TAGD"]
CORPUS = Path(os.environ.get("TAGD_CORPUS", ""))
needs_corpus = unittest.skipUnless(CORPUS.name, "TAGD_CORPUS is not set")
DICTIONARIES = {
    f"aruco{side}x{side}_{count}": f"DICT_{side}X{side}_{count}"
    for side in range(4, 8)
    for count in (50, 100, 250, 1000)
} | {"arucoOriginal": "DICT_ARUCO_ORIGINAL", "arucoMip36h12": "DICT_ARUCO_MIP_36h12"}


def dictionary_of(family):
    return cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, DICTIONARIES[family]))


class PeersTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def run_here(self, *command):
        return subprocess.check_output(command, cwd=self.folder, timeout=300)


class UnfreedDetector(pupil_apriltags.Detector):
    def __del__(self):
        """Theirs frees the family before the detector that uses it, and so can crash."""


class Pupil(PeersTest):
    theirs = UnfreedDetector(families="tag36h11")

    def compare(self, path):
        """Gives the pairs of detections."""
        frame = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        height, width = frame.shape
        lens = {"camera_params": (width, width, width / 2, height / 2), "tag_size": 0.16}
        found = compat.Detector(families="tag36h11", quad_decimate=2.0).detect(frame, True, **lens)
        pairs = []
        for their in self.theirs.detect(frame, True, **lens):
            near = [own for own in found if np.abs(own.center - their.center).max() < 3]
            self.assertEqual([own.tag_id for own in near], [their.tag_id], path)
            pairs.append((near[0], their))
        return pairs

    def test_detections_have_its_attributes_and_conventions(self):
        pairs = self.compare(PHOTO)
        self.assertGreater(len(pairs), 2)
        for own, their in pairs:
            self.assertEqual(own.tag_family, their.tag_family)
            for name, value in vars(their).items():
                self.assertEqual(np.shape(getattr(own, name)), np.shape(value), name)
            np.testing.assert_allclose(own.corners, their.corners, atol=0.5)
            np.testing.assert_allclose(
                own.homography[:2], their.homography[:2] / their.homography[2, 2], atol=6
            )
            np.testing.assert_allclose(own.pose_t, their.pose_t, rtol=0.03, atol=0.005)
            self.assertLess(own.pose_err, 1e-5)
        self.assertLess(
            np.median([np.abs(own.pose_R - their.pose_R).max() for own, their in pairs]), 0.1
        )

    @needs_corpus
    def test_all_its_tags_in_real_photos_are_found(self):
        pairs = [
            pair
            for path in sorted(CORPUS.glob("photos/*.[jp][pn]g"))
            for pair in self.compare(path)
        ]
        shifts = [
            np.linalg.norm(own.pose_t - their.pose_t) / their.pose_t[2, 0] for own, their in pairs
        ]
        turns = [np.abs(own.pose_R - their.pose_R).max() for own, their in pairs]
        print(f"\n{len(pairs)} tags differ by {np.median(shifts):.4f}, {np.median(turns):.4f}")
        self.assertLess(np.median(shifts), 0.02)
        self.assertLess(np.median(turns), 0.05)


class Aruco(PeersTest):
    def test_every_marker_is_opencvs(self):
        for family in DICTIONARIES:
            dictionary = dictionary_of(family)
            for id in range(len(dictionary.bytesList)):
                theirs = cv2.aruco.generateImageMarker(dictionary, id, dictionary.markerSize + 2)
                self.assertTrue((tagd.tag_image(family, id)[1:-1, 1:-1] == theirs).all())

    def test_a_print_is_read_by_both_with_the_corners_in_opposite_orders(self):
        for family in "aruco4x4_50", "aruco7x7_1000", "arucoOriginal", "arucoMip36h12":
            self.run_here(
                TAGD, "print", f"--family={family}", "--ids=42", "--overwrite", "--log_level=error"
            )
            self.run_here("pdftoppm", "-gray", "-r", "50", "tags.pdf", "page")
            page = cv2.imread(str(self.folder / "page-1.pgm"), cv2.IMREAD_GRAYSCALE)
            corners, ids, _ = cv2.aruco.ArucoDetector(dictionary_of(family)).detectMarkers(page)
            (own,) = tagd.Detector(family).detect(page)
            self.assertEqual((own.id, ids.ravel().tolist()), (42, [42]))
            np.testing.assert_allclose(own.corners[::-1], corners[0][0], atol=1.5)

    def test_markers_as_opencv_draws_them_are_found_at_any_size(self):
        noise = np.random.default_rng(1).normal(0, 2, (280, 280))
        for family in "aruco4x4_50", "aruco4x4_1000", "arucoOriginal":
            for mode, side_px in itertools.product(("best", "fast"), (50, 84, 100, 200)):
                detector = tagd.Detector(family, mode)
                for id in range(50):
                    marker = cv2.aruco.generateImageMarker(dictionary_of(family), id, side_px)
                    clean = np.pad(marker, (40, 240 - side_px), constant_values=255)
                    for frame in clean, (20 + 0.8 * clean + noise).astype(np.uint8):
                        self.assertEqual(
                            ids_in(detector.detect(frame)), [id], (family, mode, side_px)
                        )

    def test_a_dictionary_that_opencv_wrote_is_a_family(self):
        dictionary = cv2.aruco.extendDictionary(10, 5)
        file = cv2.FileStorage(str(self.folder / "mine.yml"), cv2.FILE_STORAGE_WRITE)
        dictionary.writeDictionary(file)
        file.release()
        frame = np.pad(cv2.aruco.generateImageMarker(dictionary, 8, 70), 30, constant_values=255)
        cv2.imwrite(str(self.folder / "frame.png"), frame)
        (tag,) = json.loads(self.run_here(TAGD, "detect", "--family=mine.yml", "frame.png"))[
            "detections"
        ]
        self.assertEqual((tag["family"], tag["id"]), ("mine", 8))

    @needs_corpus
    def test_real_photos_give_their_markers_and_no_others(self):
        families = {name: family for family, name in DICTIONARIES.items()}
        for mode in "best", "fast":
            for name, truth in json.loads((CORPUS / "aruco/expected.json").read_text()).items():
                frame = cv2.imread(str(CORPUS / "aruco" / name))
                tags = tagd.Detector(families[truth["dictionary"]], mode).detect(frame)
                self.assertEqual(ids_in(tags), truth["ids"], name)
            detector = tagd.Detector(
                [f for f in DICTIONARIES if f.endswith(("1000", "l", "h12"))], mode
            )
            for path in sorted((CORPUS / "no-tags").iterdir()):
                self.assertEqual(detector.detect(cv2.imread(str(path))), [], path)


class Tools(PeersTest):
    def test_the_example_searches_recordings_on_a_cluster(self):
        for name in "first", "second":
            flags = f"--source={PHOTO}", f"--record={name}", "--listen=off", "--name=front"
            self.run_here(TAGD, "run", *flags, "--log_level=error")
        recordings = sorted(self.folder.glob("*/*.mcap"))
        self.run_here(sys.executable, EXAMPLE / "season.py", "tags.csv", *recordings)
        with (self.folder / "tags.csv").open() as file:
            rows = list(csv.DictReader(file))
        expected = ids_in(tagd.Detector().detect(PHOTO.read_bytes()))
        self.assertEqual([int(row["id"]) for row in rows], expected * 2)

    def test_the_stubs_have_all_that_the_module_has(self):
        stubs = (Path(tagd.__file__).parent / "_core.pyi").read_text()
        for name, value in vars(tagd._core).items():
            members = vars(value) if isinstance(value, type) else ()
            for public in (one for one in (name, *members) if not one.startswith("_")):
                self.assertRegex(stubs, rf"(def |class |\n){public}\b")


if __name__ == "__main__":
    unittest.main()

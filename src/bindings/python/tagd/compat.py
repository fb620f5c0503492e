"""Stands in for pupil-apriltags and dt-apriltags: `from tagd.compat import Detector`.

As there, pixel centres are at halves, in the corners and in `camera_params` alike.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from . import _core, detector
from .solvers import PoseSolver
from .values import Floats, Lens, TagPose

__all__ = ["Detection", "Detector"]


@dataclass(eq=False)
class Detection:
    """The pose is the tag (x right, y down, z into it) in the camera, if one was asked for."""

    tag_family: bytes
    tag_id: int
    hamming: int
    decision_margin: float
    homography: Floats
    center: Floats
    corners: Floats
    pose_R: Floats | None = None
    pose_t: Floats | None = None
    pose_err: float | None = None


class Detector:
    """Of the arguments, only `families` and `nthreads` matter: tagd chooses its own scales."""

    def __init__(
        self,
        families: str = "tag36h11",
        nthreads: int = 1,
        quad_decimate: float = 2.0,
        quad_sigma: float = 0.0,
        refine_edges: int = 1,
        decode_sharpening: float = 0.25,
        debug: int = 0,
        searchpath: Sequence[object] = (),
    ) -> None:
        self.params = {
            "families": families.split(),
            "nthreads": nthreads,
            "quad_decimate": quad_decimate,
            "quad_sigma": quad_sigma,
            "refine_edges": refine_edges,
            "decode_sharpening": decode_sharpening,
            "debug": debug,
        }
        self._detector = detector.Detector(
            families.split(), threads=min(max(int(nthreads), 1), 256)
        )

    def detect(
        self,
        img: NDArray[np.uint8],
        estimate_tag_pose: bool = False,
        camera_params: Sequence[float] | None = None,
        tag_size: float | Mapping[int, float] | None = None,
    ) -> list[Detection]:
        """For poses, give `camera_params` as fx, fy, cx and cy, and `tag_size` in metres."""
        tags = sorted(self._detector.detect(img), key=lambda tag: tag.id)
        found = [_converted(tag) for tag in tags]
        if not estimate_tag_pose:
            return found
        if camera_params is None or tag_size is None:
            raise _core.InputError("estimate_tag_pose needs camera_params and tag_size")
        fx, fy, cx, cy = map(float, camera_params)
        lens = Lens(img.shape[1], img.shape[0], fx, fy, cx - 0.5, cy - 0.5)
        for tag, own in zip(tags, found, strict=True):
            size_m = tag_size.get(tag.id) if isinstance(tag_size, Mapping) else tag_size
            (pose,) = _solver_for(lens, size_m).solve([tag], lens.width, lens.height).tags
            if pose and size_m:
                own.pose_R, own.pose_t = pose.matrix[:3, :3], pose.translation.reshape(3, 1)
                own.pose_err = _error_m2(tag, pose, lens, size_m)
        return found


def _converted(tag: _core.Detection) -> Detection:
    place = _core.homography_of(tag), tag.center + 0.5, tag.corners + 0.5
    return Detection(tag.family.encode(), tag.id, tag.hamming, tag.margin, *place)


@lru_cache(maxsize=64)
def _solver_for(lens: Lens, size_m: float | None) -> PoseSolver:
    return PoseSolver(lens, size_m)


def _error_m2(tag: _core.Detection, pose: TagPose, lens: Lens, size_m: float) -> float:
    """The squared distances of the posed corners from the rays on which they were seen, summed."""
    square = size_m / 2 * np.array([[-1, 1], [1, 1], [1, -1], [-1, -1]])
    points = square @ pose.matrix[:3, :2].T + pose.translation
    rays = np.c_[(tag.corners - (lens.cx, lens.cy)) / (lens.fx, lens.fy), np.ones(4)]
    return float(((np.cross(points, rays) ** 2).sum(1) / (rays**2).sum(1)).sum())

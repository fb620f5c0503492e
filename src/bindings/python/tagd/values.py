"""Plain values. Those of results have the keys of tagd's JSON, and all can be pickled."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from ._core import CameraView

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Lens:
    """A camera's calibration, for frames of this size. Pixel centres are at whole numbers.

    The coefficients are OpenCV's, in its order: up to twelve, or for a fisheye four.
    """

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    coefficients: Sequence[float] = ()
    fisheye: bool = False

    @classmethod
    def from_opencv(
        cls, camera_matrix: ArrayLike, distortion: ArrayLike | None, size: tuple[int, int]
    ) -> Lens:
        """From what cv2.calibrateCamera takes and gives. The size is the width and the height."""
        matrix = np.asarray(camera_matrix, float)
        if matrix.shape != (3, 3) or matrix[2].tolist() != [0, 0, 1] or len(size) != 2:
            raise ValueError("it takes a 3 x 3 matrix whose last row is 0 0 1, and (width, height)")
        (fx, _, cx), (_, fy, cy), _ = matrix.tolist()
        coefficients = np.trim_zeros(np.ravel(() if distortion is None else distortion), "b")
        return cls(*size, fx, fy, cx, cy, tuple(coefficients.tolist()))


@dataclass(frozen=True, eq=False)
class Pose:
    """Where one frame of reference is in another: metres, and a quaternion as w, x, y, z."""

    translation: Floats
    rotation: Floats

    @staticmethod
    def from_angles(
        translation: ArrayLike, roll_deg: float = 0, pitch_deg: float = 0, yaw_deg: float = 0
    ) -> Pose:
        """Turned about the parent's x, y and z, in that order, as a camera's mount is given."""
        halves = [math.radians(angle) / 2 for angle in (roll_deg, pitch_deg, yaw_deg)]
        (cr, cp, cy), (sr, sp, sy) = np.cos(halves), np.sin(halves)
        w, x = cr * cp * cy + sr * sp * sy, sr * cp * cy - cr * sp * sy
        y, z = cr * sp * cy + sr * cp * sy, cr * cp * sy - sr * sp * cy
        return Pose(np.array(translation, float), np.array([w, x, y, z]))

    @property
    def matrix(self) -> Floats:
        """4 x 4. It takes a point from the pose's own frame into its parent."""
        w, x, y, z = self.rotation
        cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
        matrix = np.eye(4)
        matrix[:3, :3] += 2 * (w * cross + cross @ cross)
        matrix[:3, 3] = self.translation
        return matrix

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            np.array_equal(getattr(self, one.name), getattr(other, one.name))
            for one in fields(self)
        )


@dataclass(frozen=True, eq=False)
class PoseEstimate(Pose):
    """A pose, and how far to trust it. The covariance is of the translation, and then of a turn."""

    covariance: Floats
    error_px: float
    ambiguous: bool


@dataclass(frozen=True, eq=False)
class Alternative(Pose):
    """The less likely of the two poses that fit something flat."""

    error_px: float
    likelihood_ratio: float


@dataclass(frozen=True, eq=False)
class TagPose(PoseEstimate):
    """A tag (x right, y down, z into it) in the camera (x right, y down, z forward)."""

    alternative: Alternative


@dataclass(frozen=True)
class BundlePose:
    """A rigid set of tags in the camera, with the origin and the axes of its layout."""

    name: str
    tags: list[int]
    dropped_tags: list[int]
    pose: TagPose


@dataclass(frozen=True, eq=False)
class CameraPose(PoseEstimate):
    """A camera (x forward, y left, z up) in the layout."""

    tags: list[int]
    dropped_tags: list[int]


@dataclass(frozen=True, eq=False)
class RobotPose(CameraPose):
    """The robot (x forward, y left, z up) in the layout."""

    cameras: list[str]
    heading_used: bool
    floor_used: bool
    without_heading: PoseEstimate | None


@dataclass(frozen=True)
class FramePoses:
    """All poses of one frame. `tags` has an entry for each detection."""

    tags: list[TagPose | None]
    bundles: list[BundlePose]
    camera_pose: CameraPose | None
    why_no_camera_pose: str | None
    _view: CameraView | None = field(default=None, repr=False, compare=False)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_view": None}


@dataclass(frozen=True)
class LayoutTag:
    """Its x points out of its face, its y to the viewer's right, and its z up.

    Without a family, it is of any. `sigma` is how far it may be off, in metres and degrees.
    """

    id: int
    pose: Pose
    size_m: float | None = None
    family: str | None = None
    sigma: tuple[float, float] | None = None


@dataclass(frozen=True)
class Layout:
    """Tags that are fixed to one another: a field, a room, or a bundle such as a dock."""

    tags: Sequence[LayoutTag] = ()
    length_m: float = 0
    width_m: float = 0

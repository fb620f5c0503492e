"""Finds AprilTags and ArUco markers, on an NVIDIA GPU or on the CPU, and gives their poses.

for tag in tagd.Detector(family="tag36h11").detect(frame):
    print(tag.id, tag.corners)
"""

from ._core import Detection, Error, GpuError, InputError, families
from ._core import version as __version__
from .detector import Detector, DetectorOptions
from .drawing import draw, tag_image
from .files import OwnFamily, read_calibration, read_family, read_layout
from .solvers import PoseSolver, RobotSolver, Uncertainty
from .values import (
    Alternative,
    BundlePose,
    CameraPose,
    FramePoses,
    Layout,
    LayoutTag,
    Lens,
    Pose,
    PoseEstimate,
    RobotPose,
    TagPose,
)

__all__ = [
    "Alternative",
    "BundlePose",
    "CameraPose",
    "Detection",
    "Detector",
    "DetectorOptions",
    "Error",
    "FramePoses",
    "GpuError",
    "InputError",
    "Layout",
    "LayoutTag",
    "Lens",
    "OwnFamily",
    "Pose",
    "PoseEstimate",
    "PoseSolver",
    "RobotPose",
    "RobotSolver",
    "TagPose",
    "Uncertainty",
    "__version__",
    "draw",
    "families",
    "read_calibration",
    "read_family",
    "read_layout",
    "tag_image",
]

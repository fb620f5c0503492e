"""From detections to the poses of tags, bundles, cameras and the robot."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass
from typing import Any

from . import _core
from .files import File, read_calibration, read_layout
from .values import FramePoses, Layout, Lens, Pose, RobotPose

TagSize = float | Mapping[int, float] | Mapping[str, float] | Mapping[int | str, float] | str


@dataclass(frozen=True)
class Uncertainty:
    """Standard deviations of what no frame shows. The defaults suit a webcam and a tape measure."""

    lens_sigma_percent: float = 1
    lens_sigma_px: float = 0.05
    layout_sigma_m: float = 0.015
    layout_sigma_deg: float = 1
    bundle_sigma_m: float = 0.002
    bundle_sigma_deg: float = 0.5


class PoseSolver:
    """Turns one camera's detections into poses. Threads that share one take turns.

    `tag_size` is in metres: one for all, a mapping such as {7: 0.05, "tag16h5": 0.15}, or a text
    such as "0.1651,7=0.05". The calibration, the layout and each bundle may be given as files.
    """

    def __init__(
        self,
        calibration: Lens | File,
        tag_size: TagSize | None = None,
        layout: Layout | File | None = None,
        bundles: Mapping[str, Layout | File] | None = None,
        uncertainty: Uncertainty | None = None,
    ) -> None:
        if isinstance(tag_size, Mapping):
            tag_size = ",".join(f"{tags}={size_m}" for tags, size_m in tag_size.items())
        self.calibration = as_lens(calibration)
        self.tag_size = "" if tag_size is None else str(tag_size)
        self.layout = _as_layout(layout or Layout())
        self.bundles = {name: _as_layout(one, name) for name, one in (bundles or {}).items()}
        self.uncertainty = uncertainty or Uncertainty()
        self._solver = _core.CameraSolver(self)

    def solve(
        self,
        detections: Iterable[_core.Detection],
        width: int,
        height: int,
        exclude_tags: Iterable[int] = (),
    ) -> FramePoses:
        """For a frame of this size. Excluded tags get poses, but have no part in the others."""
        return self._solver.solve(detections, width, height, list(exclude_tags))

    def __reduce__(self) -> tuple[Any, ...]:
        given = self.calibration, self.tag_size, self.layout, self.bundles, self.uncertainty
        return PoseSolver, given


@dataclass(frozen=True, eq=False)
class RobotSolver:
    """Fuses the cameras of a robot. A pickled one starts again without its earlier frames."""

    on_floor: bool = False
    mount_sigma_m: float = 0.005
    mount_sigma_deg: float = 0.5
    heading_sigma_deg: float = 0.5
    max_frame_gap_ms: float = 50

    def __post_init__(self) -> None:
        vars(self)["_fuser"] = _core.Fuser(self)

    def solve(
        self,
        poses: FramePoses,
        camera: str,
        mount: Pose,
        capture_ns: int,
        heading_rad: float | None = None,
    ) -> RobotPose | None:
        """The pose at that time, from this frame and the latest one of each other camera.

        The mount is the camera in the robot, both with x forward, y left and z up. There is no pose
        if the frame has no tag of the layout.
        """
        if poses._view is None:
            raise _core.InputError("these poses have been pickled; solve the detections again")
        fuser: _core.Fuser = vars(self)["_fuser"]
        return fuser.solve(poses._view, camera, mount, int(capture_ns), heading_rad)

    def __reduce__(self) -> tuple[Any, ...]:
        return RobotSolver, astuple(self)


def as_lens(calibration: Lens | File) -> Lens:
    return calibration if isinstance(calibration, Lens) else read_calibration(calibration)


def _as_layout(layout: Layout | File, bundle: str | None = None) -> Layout:
    return layout if isinstance(layout, Layout) else read_layout(layout, bundle)

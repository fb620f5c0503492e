"""Reads the files that the tagd program reads. Each function raises InputError for a bad one."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _core
from .values import Layout, Lens

File = str | os.PathLike[str]

_MAX_FAMILY_BYTES = 64 << 20


def read_calibration(path: File, camera: str = "") -> Lens:
    """From OpenCV, ROS, Kalibr, PhotonVision, WPIcal or mrcal. `camera` picks one of Kalibr's."""
    return _core.read_calibration(os.fspath(path), camera)


def read_layout(path: File, bundle: str | None = None) -> Layout:
    """From WPILib, Limelight or apriltag_ros, or a built-in field such as "frc2026-welded".

    To read a bundle, give its name, which also picks one among those of apriltag_ros's file.
    """
    return _core.read_layout(os.fspath(path), bundle)


@dataclass(frozen=True)
class OwnFamily:
    """A family of your own. It carries its file's text, so it can go to another machine."""

    name: str
    text: bytes = field(repr=False)

    def define(self) -> str:
        """Makes the name known to this process, and returns it."""
        _defined[self.name] = _NameOf(self)
        return _core.define_family(self.text, self.name)


@dataclass(frozen=True)
class _NameOf:
    """Unpickles as the family's name, and defines that on the way."""

    family: OwnFamily

    def __reduce__(self) -> tuple[Any, ...]:
        return OwnFamily.define, (self.family,)


_defined: dict[str, _NameOf] = {}


def name_to_pickle(family: str) -> object:
    return _defined.get(family, family)


def read_family(path: File) -> OwnFamily:
    """From a dictionary that OpenCV wrote, or from the fields of an AprilTag family."""
    try:
        with Path(path).open("rb") as file:
            text = file.read(_MAX_FAMILY_BYTES + 1)
        return OwnFamily(_core.define_family(text, Path(path).stem), text)
    except (OSError, _core.InputError) as error:
        raise _core.InputError(f"{path}: {getattr(error, 'strerror', error)}") from None


def as_family(family: OwnFamily | File) -> OwnFamily | str:
    """As for the program, a text with a dot or a slash in it is a path."""
    if isinstance(family, OwnFamily) or (isinstance(family, str) and not set(family) & set("./")):
        return family
    if not isinstance(family, str | os.PathLike):
        raise TypeError(f"a family is a name such as 'aruco4x4_50' or a path, and not {family!r}")
    return read_family(family)


def name_of(family: OwnFamily | str) -> str:
    return family.define() if isinstance(family, OwnFamily) else family

"""Pictures of tags, and of what was found."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from . import _core
from .detector import Detector, Family
from .files import as_family, name_of


def draw(
    frame: object, detections: Iterable[_core.Detection], detector: Detector | None = None
) -> NDArray[np.uint8]:
    """A grey copy of the frame, with each tag's outline and id in colour. Its bottom edge is red.

    With their detector, tags that have poses also get axes, and the channels are in its order.
    Otherwise they are blue, green and red, as in OpenCV.
    """
    tags = list(detections)
    if detector is None:
        return _core.draw(frame, tags, False, None, [])
    solver = detector._solver
    sizes_m = [solver.tag_size_m(tag.family, tag.id) for tag in tags] if solver else []
    options = detector.options
    return _core.draw(frame, tags, options.color == "rgb", options.calibration, sizes_m)


def tag_image(family: Family, id: int, cell_px: int = 1) -> NDArray[np.uint8]:
    """The upright tag, with the white ring that is part of it."""
    cells = _core.tag_cells(name_of(as_family(family)), id)
    return cells.repeat(cell_px, 0).repeat(cell_px, 1)

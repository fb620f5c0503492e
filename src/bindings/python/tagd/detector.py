"""From a frame to its tags."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from . import _core
from .files import File, OwnFamily, as_family, name_of
from .solvers import PoseSolver, TagSize, as_lens
from .values import Lens

Family = OwnFamily | File
Mode = Literal["best", "fast", "far"]
Backend = Literal["auto", "cuda", "cpu"]
GpuWait = Literal["auto", "spin", "sleep"]
Color = Literal["bgr", "rgb"]


@dataclass(frozen=True)
class DetectorOptions:
    """What a detector was made with. `Detector(**vars(options))` makes another like it."""

    family: tuple[Family, ...]
    mode: Mode
    backend: Backend
    calibration: Lens | None
    tag_size: TagSize | None
    ids: tuple[int, ...]
    max_hamming: int | None
    decimate: int | None
    threads: int
    gpu_wait: GpuWait
    inverted: bool
    mirrored: bool
    color: Color
    bit_depth: int


class Detector:
    """Finds tags in frames. Keep one for many frames. Threads that share one take turns.

    Args:
        family: One or several of `tagd.families()`, or the file of a family of your own.
        mode: "best" finds the most tags, the most exactly. "fast" and "far" search once.
        backend: "auto" takes a GPU if there is one.
        calibration: A lens or its file. With `tag_size`, each detection has a `pose`.
        tag_size: Metres between a tag's corners, in any form that `PoseSolver` takes.
        ids: The only ids to report.
        max_hamming: Bits to correct. By default, what suits each family.
        decimate: The finest scale of the search, from 1 to 4.
        threads: Of the CPU back end.
        gpu_wait: How the calling thread waits for the GPU.
        inverted: Also finds tags that are white on black.
        mirrored: The frames show left and right swapped.
        color: The order of a colour frame's channels. OpenCV has "bgr", and most others "rgb".
        bit_depth: How many bits of a uint16 frame are in use.
    """

    def __init__(
        self,
        family: Family | Iterable[Family] = "tag36h11",
        mode: Mode = "best",
        backend: Backend = "auto",
        *,
        calibration: Lens | File | None = None,
        tag_size: TagSize | None = None,
        ids: Iterable[int] = (),
        max_hamming: int | None = None,
        decimate: int | None = None,
        threads: int = 1,
        gpu_wait: GpuWait = "auto",
        inverted: bool = False,
        mirrored: bool = False,
        color: Color = "bgr",
        bit_depth: int = 16,
    ) -> None:
        if isinstance(family, str) or not isinstance(family, Iterable):
            family = [family]
        families = tuple(map(as_family, family))
        lens = None if calibration is None else as_lens(calibration)
        if tag_size is not None and (lens is None or mirrored):
            raise _core.InputError("tag_size needs a calibration, and frames that are not mirrored")
        search = tuple(ids), max_hamming, decimate, threads, gpu_wait, inverted, mirrored
        self.options = DetectorOptions(
            families, mode, backend, lens, tag_size, *search, color, bit_depth
        )
        self._search = _core.Search(self.options, [name_of(one) for one in families])
        self._solver = (
            None if lens is None or tag_size is None else PoseSolver(lens, tag_size)._solver
        )

    def detect(self, frame: object) -> list[_core.Detection]:
        """The frame's tags, by family and id. Other threads run while it searches.

        The frame is a baseline JPEG's bytes, or an array of NumPy, CuPy or PyTorch: grey with uint8
        or uint16, or colour with uint8 and its channels last. One on the GPU never leaves it.
        """
        if isinstance(frame, (bytes, bytearray, memoryview)):  # noqa: UP038, as a union is slower.
            tags, width, height = self._search.detect_jpeg(bytes(frame))
        else:
            tags, width, height = self._search.detect(frame)
        return self._solver.with_poses(tags, width, height) if self._solver else tags

    @property
    def backend(self) -> str:
        """Where it searches: "cuda" or "cpu"."""
        return self._search.backend

    @property
    def backend_note(self) -> str:
        """The GPU's name, or why the CPU is used."""
        return self._search.backend_note

    def __reduce__(self) -> tuple[Any, ...]:
        return _remake, (self.options,)


def _remake(options: DetectorOptions) -> Detector:
    """It chooses its back end anew, on the machine where it has arrived."""
    return Detector(**vars(options))

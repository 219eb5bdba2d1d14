"""Point clouds to spherical range images, on the CPU or the GPU, with the same bits as the program.

It works on the arrays that you have, where they are: NumPy's, PyTorch's or CuPy's.

>>> import numpy as np, rangeloom as rl
>>> points = np.random.default_rng(0).normal(size=(1000, 4)).astype(np.float32)
>>> image = rl.project(points, sensor="semantickitti")
>>> image.range.shape, image.xyz.shape, image.pixel.shape
((64, 2048), (64, 2048, 3), (1000, 2))
>>> rl.project_batch([points, points[:500]], sensor="semantickitti").data.shape
(2, 5, 64, 2048)
"""

from rangeloom import _core
from rangeloom._batch import Batch, project_batch
from rangeloom._cloud import Cloud, Topic, read, topics, write
from rangeloom._errors import (
    DataError,
    DeviceError,
    Error,
    FileError,
    MissingFileError,
    Note,
    OutOfMemoryError,
    PartlyFailedError,
    UsageError,
)
from rangeloom._evaluation import ClassIou, Evaluation, evaluate
from rangeloom._image import Image, project, unproject
from rangeloom._jobs import (
    Alignment,
    CleanSummary,
    ExportSummary,
    LabelSummary,
    MergeSummary,
    PoseScores,
    align,
    check,
    clean,
    clean_into,
    export,
    export_labels,
    merge,
    merge_into,
)
from rangeloom._map import Map, Views
from rangeloom._models import LabelMap, Sensor
from rangeloom._results import Counts, Picture
from rangeloom._sequence import Scan, Sequence, read_poses
from rangeloom._training import fit_sensor, residuals

__version__: str = _core.version

__all__ = [
    "Alignment",
    "Batch",
    "ClassIou",
    "CleanSummary",
    "Cloud",
    "Counts",
    "DataError",
    "DeviceError",
    "Error",
    "Evaluation",
    "ExportSummary",
    "FileError",
    "Image",
    "LabelMap",
    "LabelSummary",
    "Map",
    "MergeSummary",
    "MissingFileError",
    "Note",
    "OutOfMemoryError",
    "PartlyFailedError",
    "Picture",
    "PoseScores",
    "Scan",
    "Sensor",
    "Sequence",
    "Topic",
    "UsageError",
    "Views",
    "align",
    "check",
    "clean",
    "clean_into",
    "evaluate",
    "export",
    "export_labels",
    "fit_sensor",
    "limit_gpu_memory",
    "limit_threads",
    "merge",
    "merge_into",
    "project",
    "project_batch",
    "read",
    "read_poses",
    "residuals",
    "topics",
    "unproject",
    "why_no_cuda",
    "write",
]


def limit_threads(threads: int | None) -> None:
    """Caps the CPU threads that Rangeloom uses in this process; None lifts the cap.

    A process that was forked after its parent used Rangeloom has one thread, whatever the cap.
    """
    _core.limit_threads(threads)


def limit_gpu_memory(size: int | None) -> None:
    """Caps the bytes that Rangeloom itself allocates on a GPU; None lifts the cap. Results do not count."""
    _core.limit_gpu_memory(size)


def why_no_cuda() -> str | None:
    """None if a GPU can be used. It starts CUDA, which a process that is forked afterwards cannot use."""
    return _core.why_no_cuda() or None


# Pickles and tracebacks then name them as users do, wherever they are defined.
for _name in __all__:
    if isinstance(_public := globals()[_name], type):
        _public.__module__ = __name__

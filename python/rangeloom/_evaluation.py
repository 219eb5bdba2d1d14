"""Predicted labels against true ones."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rangeloom._cloud import as_path
from rangeloom._models import native_options
from rangeloom._options import LabelMapLike, PathLike, Progress, ScanOptions
from rangeloom._sequence import ScansLike, sequence_and_options

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class ClassIou:
    """The points of a class: by their labels, by prediction, and by both. The IoU is in percent."""

    label: int
    name: str
    points: int
    predicted: int
    right: int
    iou: float


@dataclass(frozen=True)
class Evaluation:
    classes: list[ClassIou]
    """Those that occur."""
    mean_iou: float
    accuracy: float
    ignored: int
    """The points whose true class is not scored."""
    classes_reason: str


def evaluate(
    scans: ScansLike,
    predictions: PathLike,
    *,
    label_map: LabelMapLike | None = None,
    progress: Progress | None = None,
    **options: Unpack[ScanOptions],
) -> Evaluation:
    """Scores a folder of predicted .label files against the scans' labels, as `rangeloom evaluate` does."""
    predicted = as_path(predictions)
    sequence, others = sequence_and_options(scans, None, options, needs_poses=False)
    done = sequence._native.evaluate(predicted, native_options({**others, "label_map": label_map}), progress)
    return Evaluation(**{**done, "classes": [ClassIou(*each) for each in done["classes"]]})

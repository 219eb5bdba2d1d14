"""The program, and references that share no code with it."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("RANGELOOM_PROGRAM", ROOT / "build" / "rangeloom")

# Every label of SemanticKITTI's range has a class, so that it suits any simulated drive.
CLASS_OF_LABEL = {
    label: 0 if label == 0 else 4 if label > 250 else 1 + label // 10 % 3 for label in range(260)
}
LABEL_OF_CLASS = {0: 0, 1: 30, 2: 40, 3: 50, 4: 252}
LABEL_MAP = "\n".join(
    ["name: test  # other keys are passed over", "learning_map:"]
    + [f"  {label} : {of_class}  # a comment" for label, of_class in CLASS_OF_LABEL.items()]
    + ["learning_map_inv:"]
    + [f"  {of_class}: {label}" for of_class, label in LABEL_OF_CLASS.items()]
    + ["learning_ignore:", "  0: True", "  1: False", ""]
)
COARSE = {"width": 512, "height": 16, "fov_up": 16, "fov_down": -16}  # hides most points of the drive's scans


def start(*arguments: object) -> subprocess.Popen[str]:
    command = [str(part) for part in (PROGRAM, *arguments, "--json")]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(process: subprocess.Popen[str]) -> dict[str, Any]:
    out, err = process.communicate()
    assert process.returncode == 0, err
    return json.loads(out)


def run(*arguments: object) -> dict[str, Any]:
    return finish(start(*arguments))


def refusal(*arguments: object) -> str:
    process = start(*arguments)
    err = process.communicate()[1]
    assert process.returncode in (1, 2), err
    return err


def flags(options: dict[str, Any]) -> list[str]:
    """The command line's form of Python's keywords."""
    parts = []
    for name, value in options.items():
        parts.append("--" + name.replace("_", "-"))
        if value is not True:
            parts[-1] += "=" + (",".join(map(str, value)) if isinstance(value, list | tuple) else str(value))
    return parts


def points_of(path: Path) -> np.ndarray:
    return np.fromfile(path, np.float32).reshape(-1, 4)


def labels_of(scan: Path) -> np.ndarray:
    return np.fromfile(scan.parents[1] / "labels" / f"{scan.stem}.label", np.uint32)


def scans_of(drive: Path) -> list[Path]:
    return sorted((drive / "velodyne").glob("*.bin"))


def files_in(folder: Path) -> dict[str, bytes]:
    """All but a data set's record, which holds the files' times."""
    paths = [path for path in folder.rglob("*") if path.is_file() and path.name != ".rangeloom-export"]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def assert_same_bits(actual: Any, expected: Any) -> None:
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    np.testing.assert_array_equal(actual, expected)
    numbers = actual == actual  # NaN has many forms
    assert actual[numbers].tobytes() == expected[numbers].tobytes()


def reference_vote(
    ranges: np.ndarray,
    classes: np.ndarray,
    pixel: np.ndarray,
    point_ranges: np.ndarray,
    neighbours: int = 5,
    window: int = 5,
    sigma: float = 1,
    cutoff: float = 1,
    ignored: tuple[int, ...] = (),
) -> np.ndarray:
    """The vote as the RangeNet++ paper has it, for a full turn."""
    height, width = ranges.shape
    down, across = (axis.ravel() - window // 2 for axis in np.indices((window, window)))
    gaussian = np.exp(-(down**2 + across**2) / (2 * sigma**2))
    rows, columns = pixel[:, :1] + down, (pixel[:, 1:] + across) % width
    inside = (rows >= 0) & (rows < height)
    around = np.where(inside, ranges[rows % height, columns], -1)
    distances = np.where(
        around < 0, np.inf, abs(around - point_ranges[:, None]) * (1 - gaussian / gaussian.sum())
    )
    distances[:, window * window // 2] = -1
    nearest = np.argsort(distances, axis=1, kind="stable")[:, :neighbours]
    voters = np.take_along_axis(classes[rows % height, columns], nearest, 1)
    nearest_distances = np.take_along_axis(distances, nearest, 1)
    counted = (nearest_distances <= (cutoff or 1e9)) & ~np.isin(voters, ignored)
    votes = np.stack([((voters == each) & counted).sum(1) for each in range(classes.max() + 1)], 1)
    return np.where(pixel[:, 0] < 0, 0, np.where(counted.any(1), votes.argmax(1), voters[:, 0]))

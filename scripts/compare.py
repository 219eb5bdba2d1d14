#!/usr/bin/env python3
"""Times the NumPy and PyTorch ways to a range image, on the points that `rangeloom bench` times.

rangeloom bench SCAN --sizes 9M --save-map map.bin
scripts/compare.py map.bin            PyTorch is timed where it is installed and has a GPU
scripts/compare.py FOLDER OUT         a NumPy loop that turns each KITTI scan into a .npy
"""

import importlib.util
import math
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# The benchmark's image and pose.
WIDTH, HEIGHT = 2048, 64
UP, DOWN = math.radians(3), math.radians(-25)
POSITION = (1.5, -0.7, 0.2)
ROLL_PITCH_YAW_DEG = (1, -2, 30)


def rotation() -> Floats:
    result = np.eye(3)
    for axis, degrees in enumerate(ROLL_PITCH_YAW_DEG):
        turn, i, j = np.eye(3), (axis + 1) % 3, (axis + 2) % 3
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        turn[i, i], turn[i, j], turn[j, i], turn[j, j] = cos, -sin, sin, cos
        result = turn @ result
    return result.astype(np.float32)


def read_points(path: Path) -> Floats:
    return np.fromfile(path, np.float32).reshape(-1, 4)[:, :3]


def numpy_image(points: Floats) -> Floats:
    """Sorts far to near, so that the last point assigned to a pixel is its nearest."""
    ranges = np.sqrt(np.einsum("ij,ij->i", points, points))
    rows = np.floor((UP - np.arcsin(points[:, 2] / ranges)) * (HEIGHT / (UP - DOWN))).astype(np.int32)
    columns = ((1 - np.arctan2(points[:, 1], points[:, 0]) / math.pi) * (WIDTH / 2)).astype(np.int32)
    pixels = rows * WIDTH + np.minimum(columns, WIDTH - 1)
    inside = np.flatnonzero((rows >= 0) & (rows < HEIGHT))
    order = inside[np.argsort(ranges[inside])[::-1]]
    image = np.full(HEIGHT * WIDTH, -1, np.float32)
    image[pixels[order]] = ranges[order]
    return image.reshape(HEIGHT, WIDTH)


def time_numpy(points: Floats) -> Floats:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        image = numpy_image((points - np.array(POSITION, np.float32)) @ rotation())
        times.append(1000 * (time.perf_counter() - start))
    print(f"NumPy {np.__version__}, sort and assign: {statistics.median(times):.4g} ms")
    return image


def time_torch(points: Floats, expected: Floats) -> None:
    import torch

    if not torch.cuda.is_available():
        print("PyTorch has no GPU here, and is left out")
        return
    axes = [torch.from_numpy(points[:, axis].copy()).cuda() for axis in range(3)]
    towards = rotation().T.tolist()
    filler = torch.ones(48 << 20, device="cuda")

    def project(*cloud: Any) -> Any:
        dx, dy, dz = (axis - place for axis, place in zip(cloud, POSITION, strict=True))
        x, y, z = (a * dx + b * dy + c * dz for a, b, c in towards)
        ranges = torch.sqrt(x * x + y * y + z * z)
        rows = torch.floor((UP - torch.asin(z / ranges)) * (HEIGHT / (UP - DOWN))).long()
        columns = ((1 - torch.atan2(y, x) / math.pi) * (WIDTH / 2)).long().clamp(max=WIDTH - 1)
        # A point outside offers infinity to an edge row; one spare pixel for them all would be slower.
        offers = torch.where((rows >= 0) & (rows < HEIGHT), ranges, math.inf)
        image = torch.full((HEIGHT * WIDTH,), math.inf, device="cuda")
        return image.scatter_reduce(0, rows.clamp(0, HEIGHT - 1) * WIDTH + columns, offers, "amin")

    def cold_ms(way: Callable[..., Any]) -> float:
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        for _ in range(4):  # empties the cache, and keeps the GPU busy while Python queues the work
            filler.sum()
        start.record()
        way(*axes)
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end))

    for name, way in (("eager", project), ("compiled", torch.compile(project))):
        image = way(*axes).nan_to_num(posinf=-1).cpu().numpy().reshape(HEIGHT, WIDTH)
        agreement = 100 * np.mean(np.abs(image - expected) < 1e-3)
        median = statistics.median(cold_ms(way) for _ in range(21))
        print(f"PyTorch {torch.__version__}, {name}: {median:.4g} ms; {agreement:.2f}% of pixels agree")


def time_folder(scans: Path, output: Path) -> None:
    output.mkdir(parents=True)
    paths = sorted(scans.glob("*.bin"))
    start = time.perf_counter()
    for path in paths:
        np.save(output / f"{path.stem}.npy", numpy_image(read_points(path)))
    print(f"NumPy loop: {len(paths) / (time.perf_counter() - start):.1f} scans a second")


def main(arguments: list[str]) -> None:
    if len(arguments) == 2:
        time_folder(Path(arguments[0]), Path(arguments[1]))
    elif len(arguments) == 1 and Path(arguments[0]).is_file():
        points = np.ascontiguousarray(read_points(Path(arguments[0])))
        image = time_numpy(points)
        if importlib.util.find_spec("torch"):
            time_torch(points, image)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])

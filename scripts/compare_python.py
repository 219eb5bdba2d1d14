#!/usr/bin/env python3
"""Times the Python package beside NumPy and PyTorch, from KITTI scans to 5x64x2048 with `index` and `pixel`.

scripts/compare_python.py SCAN.bin...     PyTorch is timed where it is installed and has a GPU
"""

import importlib.util
import math
import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import rangeloom as rl

Floats = NDArray[np.float32]

WIDTH, HEIGHT = 2048, 64
UP, DOWN = math.radians(3), math.radians(-25)
EMPTY_KEY = 2**63 - 1


def median_ms(
    call: Callable[[], object], repeats: int, queued: int = 1, wait: Callable[[], None] | None = None
) -> float:
    """Of one call, by the wall clock: `queued` calls in a row, up to the end of `wait`."""
    times = []
    for _ in range(repeats + 5):
        start = time.perf_counter()
        for _ in range(queued):
            call()
        if wait:
            wait()
        times.append(1000 * (time.perf_counter() - start) / queued)
    return statistics.median(times[5:])


def numpy_input(points: Floats) -> tuple[Floats, NDArray[np.int32], NDArray[np.int32]]:
    """Sorts far to near, so that the last point assigned to a pixel is its nearest."""
    ranges = np.linalg.norm(points[:, :3], axis=1)
    rows = np.floor((UP - np.arcsin(points[:, 2] / ranges)) * (HEIGHT / (UP - DOWN)))
    columns = np.floor((1 - np.arctan2(points[:, 1], points[:, 0]) / math.pi) * (WIDTH / 2))
    pixel = np.stack([rows.clip(0, HEIGHT - 1), columns.clip(0, WIDTH - 1)], axis=1).astype(np.int32)
    order = np.argsort(ranges)[::-1]
    row, column = pixel[order, 0], pixel[order, 1]
    data, index = np.full((5, HEIGHT, WIDTH), -1, np.float32), np.full((HEIGHT, WIDTH), -1, np.int32)
    data[0, row, column] = ranges[order]
    data[1:, row, column] = points[order].T
    index[row, column] = order
    return data, index, pixel


def time_one_core(points: Floats) -> None:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    rl.limit_threads(1)
    agreement = np.mean(numpy_input(points)[1] == rl.project_batch([points], "semantickitti").index[0])
    peer = median_ms(lambda: numpy_input(points), 51)
    ours = median_ms(lambda: rl.project_batch([points], "semantickitti"), 201)
    print(f"One core, {len(points):,} points; {agreement:.2%} of pixels agree")
    print(
        f"  NumPy {np.__version__}: {peer:.3g} ms; Rangeloom: {ours:.3g} ms, {peer / ours:.1f} times faster"
    )
    rl.limit_threads(None)
    os.sched_setaffinity(0, cores)


def time_gpu(scans: list[Floats]) -> None:
    import torch

    def torch_input(points: Any, scan_of_point: Any, firsts: Any) -> Any:
        """The least of `range bits << 32 | place` in each pixel. The scans were joined beforehand."""
        x, y, z = points[:, 0], points[:, 1], points[:, 2]
        ranges = torch.sqrt(x * x + y * y + z * z)
        rows = ((UP - torch.asin(z / ranges)) * (HEIGHT / (UP - DOWN))).floor().clamp(0, HEIGHT - 1).int()
        columns = ((1 - torch.atan2(y, x) / math.pi) * (WIDTH / 2)).floor().clamp(0, WIDTH - 1).int()
        keys = ranges.view(torch.int32).long() << 32 | torch.arange(len(points), device="cuda")
        least = torch.full((len(firsts) * HEIGHT * WIDTH,), EMPTY_KEY, device="cuda")
        least = least.scatter_reduce(0, (scan_of_point * HEIGHT + rows) * WIDTH + columns, keys, "amin")
        filled = (least < EMPTY_KEY).view(-1, HEIGHT, WIDTH)
        places = torch.where(filled, least.view(-1, HEIGHT, WIDTH) & 0xFFFFFFFF, 0)
        planes = torch.stack([ranges[places], *(points[:, axis][places] for axis in range(4))], dim=1)
        index = torch.where(filled, places - firsts[:, None, None], -1).int()
        return torch.where(filled[:, None], planes, -1), index, torch.stack([rows, columns], dim=1)

    for count in (1, 32):
        tensors = [torch.from_numpy(scans[i % len(scans)]).cuda() for i in range(count)]
        lengths = torch.tensor([len(tensor) for tensor in tensors], device="cuda")
        joined = torch.cat(tensors), torch.repeat_interleave(lengths), lengths.cumsum(0) - lengths
        agreement = (
            (torch_input(*joined)[1] == rl.project_batch(tensors, "semantickitti").index).float().mean()
        )
        print(f"{torch.cuda.get_device_name()}, a batch of {count}; {agreement:.2%} of pixels agree")
        calls: dict[str, Callable[[], object]] = {
            f"PyTorch {torch.__version__}, eager": partial(torch_input, *joined),
            "compiled": partial(torch.compile(torch_input, dynamic=False), *joined),
            "Rangeloom": partial(rl.project_batch, tensors, "semantickitti"),
        }
        for name, call in calls.items():
            alone, queued = (median_ms(call, 101, each, torch.cuda.synchronize) for each in (1, 20))
            print(f"  {name}: {alone:.3f} ms, waiting for each call; {queued:.3f} ms, waiting for 20")


def main(paths: list[str]) -> None:
    if not paths:
        sys.exit(__doc__)
    scans = [np.fromfile(path, np.float32).reshape(-1, 4) for path in paths]
    time_one_core(scans[0])
    if importlib.util.find_spec("torch") and rl.why_no_cuda() is None:
        time_gpu(scans)


if __name__ == "__main__":
    main(sys.argv[1:])

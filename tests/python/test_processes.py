"""Threads, signals, and processes that are forked or spawned."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import rangeloom as rl
from support import assert_same_bits, points_of, scans_of


def load(scans: rl.Sequence, sensor: rl.Sensor, index: int) -> tuple[rl.Image, rl.Batch, np.ndarray]:
    many = np.tile(scans[index].xyz, (20, 1))  # enough for several threads
    return (
        rl.project(many, "semantickitti"),
        rl.project_batch([scans[index]] * 2, sensor),
        rl.residuals(scans, None, sensor, at=index),
    )


def assert_loaded_alike(actual: tuple, expected: tuple) -> None:
    assert_same_bits(actual[0].xyz, expected[0].xyz)
    assert actual[0].counts == expected[0].counts
    assert_same_bits(actual[1].data, expected[1].data)
    assert_same_bits(actual[2], expected[2])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_give_the_parents_results_after_it_has_worked(drive: Path, method: str) -> None:
    tasks = [(rl.Sequence(drive), rl.fit_sensor(drive), index) for index in range(4)]
    expected = [load(*task) for task in tasks]
    with multiprocessing.get_context(method).Pool(2) as pool:
        results = pool.starmap_async(load, tasks).get(timeout=300)
    for actual, wanted in zip(results, expected, strict=True):
        assert_loaded_alike(actual, wanted)
    assert_same_bits(results[0][0].normals, expected[0][0].normals)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_that_is_forked_amid_other_threads_work_does_not_hang(scan: Path) -> None:
    points = np.tile(points_of(scan), (20, 1))
    kept = rl.project(points, "semantickitti").counts.kept
    with ThreadPoolExecutor(1) as threads:
        for _ in range(20):
            busy = threads.submit(rl.project, points, "semantickitti")
            if (child := os.fork()) == 0:
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(120)
                os._exit(rl.project(points, "semantickitti").counts.kept != kept)
            assert os.waitpid(child, 0)[1] == 0 and busy.result().counts.kept == kept


def test_threads_do_not_disturb_each_other(drive: Path) -> None:
    tasks = [(rl.Sequence(drive), rl.Sensor("vlp16"), index % 6) for index in range(12)]
    expected = [load(*task) for task in tasks[:6]] * 2
    with ThreadPoolExecutor(4) as threads:
        for actual, wanted in zip(threads.map(lambda task: load(*task), tasks), expected, strict=True):
            assert_loaded_alike(actual, wanted)


def test_one_thread_gives_the_same_bits(drive: Path) -> None:
    task = rl.Sequence(drive), rl.Sensor("vlp16"), 3
    expected = load(*task)
    rl.limit_threads(1)
    try:
        assert_loaded_alike(load(*task), expected)
    finally:
        rl.limit_threads(None)


# The call would take many minutes. With that interval, the timer runs only if the GIL is released.
INTERRUPTED = """
import os, signal, sys, threading, time
import numpy as np, rangeloom as rl
scans = rl.Sequence(sys.argv[1])
clouds, poses = [scans[0]] * 50_000, np.stack([scans.poses[0]] * 50_000)
world, drive = rl.Map(np.tile(scans[0].xyz, (100, 1))), rl.Sequence(clouds, poses, trust_poses=True)
sys.setswitchinterval(1000)
threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {call}
except KeyboardInterrupt:
    print(rl.project(scans[0]).counts.points == len(scans[0]))
"""


@pytest.mark.parametrize(
    "call",
    [
        "rl.clean(drive)",
        "rl.align(drive)",
        "world.project(poses, width=8, height=2, fov_up=9, fov_down=-9)",
        "rl.project_batch(clouds[:20_000], 'vlp16', width=8)",
    ],
)
def test_ctrl_c_stops_a_long_call_which_leaves_other_threads_running(drive: Path, call: str) -> None:
    script = INTERRUPTED.format(call=call)
    done = subprocess.run([sys.executable, "-c", script, drive], capture_output=True, text=True, timeout=120)
    assert done.stdout == "True\n", done.stderr


@pytest.mark.parametrize(
    "call", ["rl.project_batch([scans[0]], 'semantickitti')", "rl.project(scans[0])", "rl.clean(scans)"]
)
def test_the_interpreter_ends_while_daemon_threads_are_in_calls(drive: Path, call: str) -> None:
    script = f"""
import sys, threading, time, rangeloom as rl
scans = rl.Sequence(sys.argv[1])
def work():
    while True:
        {call}
for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.3)
"""
    done = subprocess.run([sys.executable, "-c", script, drive], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")


def test_an_error_in_the_progress_function_stops_the_job(drive: Path, tmp_path: Path) -> None:
    with pytest.raises(ZeroDivisionError):
        rl.export(scans_of(drive), tmp_path / "out", progress=lambda what, share: 1 / 0)
    assert rl.export(scans_of(drive), tmp_path / "out").written == 12  # the folder is free again


def test_results_pickle(scan: Path, tmp_path: Path) -> None:
    for sensor in (None, "semantickitti"):
        image = rl.project(points_of(scan), sensor)
        copy = pickle.loads(pickle.dumps(image))
        assert (copy.counts, copy.sensor, repr(copy)) == (image.counts, image.sensor, repr(image))
        image.write(tmp_path / "image.npz")
        copy.write(tmp_path / "copy.npz")
        assert (tmp_path / "copy.npz").read_bytes() == (tmp_path / "image.npz").read_bytes()

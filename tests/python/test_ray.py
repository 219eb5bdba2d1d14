"""Jobs on a local Ray cluster of two workers, bound to loopback, with usage reporting off."""

import os
import signal
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import pytest

import rangeloom as rl
from support import files_in, run

os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on Linux too, this keeps every port on loopback
ray = pytest.importorskip("ray", reason="Ray is not installed")
from rangeloom import ray as on_ray  # noqa: E402


@pytest.fixture(scope="module", autouse=True)
def cluster() -> Iterator[None]:
    # Not pytest's folder: the path of a socket must be short.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        pytest.MonkeyPatch.context() as patch,
    ):
        # Without a cluster's configuration, Ray asks the clouds' metadata addresses, even with reporting off.
        Path(folder, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        patch.setenv("HOME", folder)
        ray.init("local", num_cpus=2, num_gpus=0, include_dashboard=False, object_store_memory=100 << 20,
                 _node_ip_address="127.0.0.1", _temp_dir=folder)  # fmt: skip
        yield
        ray.shutdown()


def test_an_export_and_a_cleaning_are_those_of_a_single_run(
    drive: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    whole = rl.export(drive, "whole", format="npz")
    shares = []
    assert (
        on_ray.export(drive, "parts", format="npz", progress=lambda what, share: shares.append(share))
        == whole
    )
    assert files_in(tmp_path / "parts") == files_in(tmp_path / "whole") and shares == [0.25, 0.5, 0.75, 1]

    run("clean", drive, "-o", "cleaned")
    assert len(on_ray.clean(rl.Sequence(drive), "shared")) == 2
    assert files_in(tmp_path / "shared" / "labels") == files_in(tmp_path / "cleaned" / "labels")
    with pytest.raises(rl.UsageError, match="0 columns"):
        on_ray.export(drive, "wrong", width=0)


def writers_in(folder: Path) -> list[int]:
    """The processes that are writing a file there: the name of a temporary file has its writer's."""
    return [int(path.name.split("-")[1]) for path in folder.glob(".rangeloom-*.part")]


def test_a_shard_whose_worker_is_killed_is_run_again(drive: Path, tmp_path: Path) -> None:
    scans = tmp_path / "scans"
    scans.mkdir()
    for number in range(240):
        (scans / f"{number:06}.bin").symlink_to(drive / "velodyne" / f"{number % 12:06}.bin")
    folder, killed, ended = tmp_path / "parts", [], threading.Event()

    def kill_one_writer() -> None:
        while not killed and not ended.is_set():
            if len(list(folder.glob("*.npy"))) > 10 and (writers := writers_in(folder)):
                os.kill(writers[0], signal.SIGKILL)
                killed.append(writers[0])
            time.sleep(0.001)

    killer = threading.Thread(target=kill_one_writer)
    killer.start()
    try:
        summary = on_ray.export(scans, folder, shards=2, channel=["range", "normal"])
    finally:
        ended.set()
        killer.join()
    rl.export(scans, tmp_path / "whole", channel=["range", "normal"])
    assert killed and summary.written == 240
    assert files_in(folder) == files_in(tmp_path / "whole")

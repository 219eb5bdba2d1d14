"""Fixtures that the suites share. `scripts/test -R python` builds what they need, and runs them."""

import os
from pathlib import Path

import pytest

from support import LABEL_MAP, run

SKIPPED = 77  # CTest shows it as skipped


@pytest.fixture(scope="session")
def drive(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Twelve scans of a VLP-16 in traffic, in KITTI's layout, with true labels."""
    folder = tmp_path_factory.mktemp("drive") / "00"
    run("simulate", "--drive", 12, "--lidar", "vlp16", "-o", folder)
    return folder


@pytest.fixture(scope="session")
def scan(drive: Path) -> Path:
    return drive / "velodyne" / "000005.bin"


@pytest.fixture(scope="session")
def label_map(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("maps") / "classes.yaml"
    path.write_text(LABEL_MAP)
    return path


@pytest.fixture(scope="session")
def public_data() -> Path:
    folder = Path(os.environ.get("RANGELOOM_TEST_DATA", "/nonexistent"))
    if not (folder / "files.tsv").exists():
        pytest.skip("RANGELOOM_TEST_DATA names no folder of public scans")
    return folder


def pytest_sessionfinish(session: pytest.Session, exitstatus: int) -> None:
    """Says why tests were skipped, and keeps a run of nothing else from passing."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    skipped = reporter.stats.get("skipped", [])
    for reason in sorted({report.longrepr[2].removeprefix("Skipped: ") for report in skipped}):
        print(f"\nSKIP: {reason}")
    if skipped and not reporter.stats.get("passed") and exitstatus != pytest.ExitCode.TESTS_FAILED:
        session.exitstatus = exitstatus if reporter.stats.get("error") else SKIPPED

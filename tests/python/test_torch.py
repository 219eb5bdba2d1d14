"""PyTorch on the CPU, and the manual's Dataset in a DataLoader."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import rangeloom as rl
from support import ROOT, assert_same_bits, points_of, scans_of

torch = pytest.importorskip("torch", reason="PyTorch is not installed")


def test_a_tensor_gives_tensors(drive: Path, scan: Path) -> None:
    points = points_of(scan)
    for sensor in ("semantickitti", "vlp16", None):
        image, expected = (
            rl.project(torch.tensor(points, requires_grad=True), sensor),
            rl.project(points, sensor),
        )
        for name in ("range", "xyz", "index", "pixel", "intensity"):
            assert_same_bits(getattr(image, name).numpy(), getattr(expected, name))
        assert image.label_points(image.mask.long()).numpy().all()
    stacked = rl.project_batch(torch.tensor(points).expand(3, -1, -1), "semantickitti")
    assert_same_bits(stacked.data.numpy(), rl.project_batch([points] * 3, "semantickitti").data)
    poses = torch.tensor(rl.Sequence(drive).poses)
    assert rl.Map(torch.tensor(points)).project(poses.float(), "vlp16").range.shape == torch.Size(
        [12, 16, 1800]
    )
    assert rl.clean([torch.tensor(points_of(path)) for path in scans_of(drive)], poses)[0].dtype == torch.bool


def test_a_tensor_that_cannot_be_read_is_an_error() -> None:
    points = torch.ones(9, 4)
    for wrong in (points.half(), points.bfloat16(), points.long(), points.to_sparse(), points.to("meta")):
        with pytest.raises(TypeError, match="must be"):
            rl.project(wrong, "vlp16")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_the_manuals_program_trains_and_writes_labels(
    drive: Path, label_map: Path, tmp_path: Path, method: str
) -> None:
    program = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "training.md").read_text(), re.DOTALL)[1]
    main = 'if __name__ == "__main__":\n'
    first = f"    torch.multiprocessing.set_start_method({method!r})\n    rl.project(rl.merge(sys.argv[1]))\n"
    (tmp_path / "train.py").write_text(program.replace(main, main + first))
    subprocess.run([sys.executable, "train.py", drive, label_map], cwd=tmp_path, check=True, timeout=600)
    for path in scans_of(drive):
        assert (tmp_path / "predictions" / f"{path.stem}.label").stat().st_size == 4 * len(points_of(path))

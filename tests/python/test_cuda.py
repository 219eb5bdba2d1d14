"""Tensors of PyTorch and CuPy on a GPU, against NumPy's results on the CPU."""

import multiprocessing
import os
import pickle
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pytest

import rangeloom as rl
from support import COARSE, assert_same_bits, files_in, flags, labels_of, points_of, run, scans_of

POSE = (1.5, -0.7, 0.2, 1, -2, 30)
VIEWS = [{"sensor": "semantickitti"}, {"sensor": "vlp16", "max_range": 40}, COARSE]


def required(module: str) -> Any:
    problem = rl.why_no_cuda()
    if os.environ.get("RANGELOOM_REQUIRE_GPU") == "1":
        assert problem is None
        return __import__(module)
    if problem:
        pytest.skip(f"this needs CUDA: {problem}")
    return pytest.importorskip(module, reason=f"{module} is not installed")


class Framework(NamedTuple):
    kind: type
    up: Callable[[np.ndarray], Any]
    download: Callable[[Any], np.ndarray]

    def down(self, array: Any) -> np.ndarray:
        assert isinstance(array, self.kind) and array.__dlpack_device__() == (2, 0)
        return self.download(array)


@pytest.fixture
def torch() -> Any:
    return required("torch")


@pytest.fixture(params=["torch", "cupy"])
def gpu(request: pytest.FixtureRequest) -> Framework:
    module = required(request.param)
    if request.param == "torch":
        return Framework(
            module.Tensor, lambda array: module.tensor(array).cuda(), lambda array: array.cpu().numpy()
        )
    return Framework(module.ndarray, module.asarray, module.asnumpy)


@pytest.mark.parametrize("view", [*VIEWS, {"sensor": "semantickitti", "pose": POSE}], ids=str)
def test_an_image_has_the_cpus_bits(gpu: Framework, scan: Path, tmp_path: Path, view: dict) -> None:
    points = points_of(scan)
    expected = rl.project(points, find_rings=False, **view)
    wide = gpu.up(np.repeat(points, 2, 0).repeat(3, 1))
    for tensor in (
        gpu.up(points),
        gpu.up(points.astype(np.float64)),
        gpu.up(points.T.copy()).T,
        wide[::2, ::3],
    ):
        image = rl.project(tensor, **view)
        for name in ("range", "xyz", "index", "pixel", "mask", "intensity", "normals"):
            assert_same_bits(gpu.down(getattr(image, name)), getattr(expected, name))
        assert image.counts == expected.counts == pickle.loads(pickle.dumps(image)).counts
    image.write(tmp_path / "gpu.npy")
    assert_same_bits(np.load(tmp_path / "gpu.npy"), expected.range)
    assert image._repr_png_() == expected._repr_png_()


@pytest.mark.parametrize(
    "view",
    [{}, {"sensor": "vlp16", "find_rings": True}, {"lossless": True}, {**COARSE, "layers": 2}],
    ids=str,
)
def test_what_needs_the_host_comes_back_to_the_gpu(gpu: Framework, scan: Path, view: dict) -> None:
    points = points_of(scan)
    assert_same_bits(gpu.down(rl.project(gpu.up(points), **view).xyz), rl.project(points, **view).xyz)
    assert_same_bits(
        gpu.down(rl.project_batch([gpu.up(points)], **view).data), rl.project_batch([points], **view).data
    )


def test_a_result_keeps_to_the_rows_that_it_was_made_with(torch: Any, scan: Path) -> None:
    points = points_of(scan)
    five = torch.tensor(np.column_stack([points, np.zeros(len(points), np.float32)])).cuda()
    for fill in (False, True):
        image = rl.project(five, "vlp16", fill=fill)
        own = image.label_points(image.index, window=1)
        assert own[image.index[image.mask]].equal(image.index[image.mask].long())
        assert len(rl.unproject(image)) == image.counts.kept
    image = rl.project(five, "vlp16")
    five *= 2
    with pytest.raises(rl.UsageError, match="changed after the projection"):
        image.label_points(image.index)


def test_a_ring_field_gives_the_programs_rows(gpu: Framework, scan: Path) -> None:
    points = points_of(scan)
    ring = 15 - rl.project(points).pixel[:, 0].astype(np.int64)
    expected = rl.project(points, fields={"ring": ring})
    image = rl.project(gpu.up(points), expected.sensor, fields={"ring": gpu.up(ring)})
    assert_same_bits(gpu.down(image.index), expected.index)


@pytest.mark.parametrize("view", VIEWS, ids=str)
def test_a_batch_and_its_way_back_have_the_cpus_bits(
    gpu: Framework, drive: Path, label_map: Path, view: dict
) -> None:
    paths = (scans_of(drive) * 6)[:70]
    scans = [points_of(path)[: 400 * i] for i, path in enumerate(paths)]
    scans[7] = scans[7].astype(np.float64)
    labels = [labels_of(path).astype(np.int32)[: 400 * i] for i, path in enumerate(paths)]
    poses = np.stack([rl.project(scans[1], pose=(i / 9, 0, 0, 0, 1, i), **view).pose for i in range(70)])
    channels = ["range", "x", "y", "z", "intensity"]
    for more in (
        {},
        {
            "channels": [*channels, "normal", "mask", "label", "index"],
            "mean": 0.3,
            "std": 1.7,
            "poses": poses,
        },
    ):
        options = {"label_map": label_map, **more, **view}
        expected = rl.project_batch(scans, labels=labels, find_rings=False, **options)
        batch = rl.project_batch(list(map(gpu.up, scans)), labels=list(map(gpu.up, labels)), **options)
        for name in ("data", "index", "labels"):
            assert_same_bits(gpu.down(getattr(batch, name)), getattr(expected, name))
        assert_same_bits(np.vstack(list(map(gpu.down, batch.pixel))), np.vstack(expected.pixel))
        assert batch.counts == expected.counts
        classes = np.random.default_rng(0).integers(0, 5, expected.index.shape)
        for vote in ({"label_map": label_map}, {"neighbours": 16, "window": 11, "cutoff": 0}):
            voted = np.concatenate(list(map(gpu.down, batch.label_points(gpu.up(classes), **vote))))
            assert_same_bits(voted, np.concatenate(expected.label_points(classes, **vote)))


def test_residuals_views_and_cleaning_have_the_cpus_bits(gpu: Framework, drive: Path) -> None:
    scans, poses = [points_of(path) for path in scans_of(drive)], rl.Sequence(drive).poses
    tensors = list(map(gpu.up, scans))
    expected = rl.residuals(scans, poses, "lidar-mos", gaps=[1, 2, 8])
    assert_same_bits(gpu.down(rl.residuals(tensors, gpu.up(poses), "lidar-mos", gaps=[1, 2, 8])), expected)

    cloud = rl.merge(scans, poses)
    points, extras = np.column_stack([cloud.xyz, cloud.fields["intensity"]]), ["xyz", "intensity", "normals"]
    many = np.tile(poses, (4, 1, 1))
    on_cpu = rl.Map(points).project(many, "vlp16", extras=extras)
    on_gpu = rl.Map(gpu.up(points)).project(many, "vlp16", extras=extras)
    uploaded = rl.Map(points, backend="cuda").project(many, "vlp16", extras=extras)
    for name in ("range", "index", *extras):
        assert_same_bits(gpu.down(getattr(on_gpu, name)), getattr(on_cpu, name))
        assert_same_bits(getattr(uploaded, name), getattr(on_cpu, name))
    assert on_gpu.counts == on_cpu.counts

    moving = np.concatenate(list(map(gpu.down, rl.clean(tensors, poses, backend="cuda"))))
    assert_same_bits(moving, np.concatenate(rl.clean(scans, poses, backend="cpu")))


def test_points_on_the_host_may_be_sent_to_the_gpu(torch: Any, drive: Path, tmp_path: Path) -> None:
    scans = scans_of(drive)
    for view in VIEWS:
        batches = [
            rl.project_batch(scans, labels=True, backend=backend, **view) for backend in ("cpu", "cuda")
        ]
        assert_same_bits(batches[1].data, batches[0].data)
        assert_same_bits(*(np.concatenate(batch.label_points(batch.labels)) for batch in batches))
    run("project", drive, "-o", tmp_path / "classes", "--channel", "label", *flags(COARSE))
    for backend in ("cpu", "cuda"):
        run(
            "label",
            drive,
            "--predictions",
            tmp_path / "classes",
            "-o",
            tmp_path / backend,
            "--backend",
            backend,
        )
    assert files_in(tmp_path / "cuda") == files_in(tmp_path / "cpu")


def test_a_call_only_queues_work_on_the_current_stream(
    torch: Any, drive: Path, scan: Path, label_map: Path
) -> None:
    cupy = required("cupy")
    points, poses, labels = points_of(scan), rl.Sequence(drive).poses[:2], rl.LabelMap(label_map)
    expected = rl.project(points, "semantickitti")
    source, stream = torch.from_numpy(points).cuda(), torch.cuda.Stream()
    classes = torch.from_numpy(labels_of(scan).astype(np.int64)).cuda()
    late = torch.zeros_like(source)
    torch.cuda.synchronize()

    def work(scan: Any, truth: Any, world: rl.Map) -> rl.Image:
        batch = rl.project_batch(
            [scan] * 3, "vlp16", labels=[truth] * 3, label_map=labels, mean=1, channels=["x", "normal"]
        )
        batch.label_points(batch.labels, label_map=labels)
        rl.residuals([scan] * 2, poses, "lidar-mos")
        world.project(poses, "vlp16")
        return rl.project(scan, "semantickitti")

    with torch.cuda.stream(stream), cupy.cuda.Stream.from_external(stream):
        for convert in (lambda tensor: tensor, cupy.asarray):
            arguments = convert(late), convert(classes), rl.Map(convert(source))
            late.zero_()
            work(*arguments)  # allocates
            stream.synchronize()
            torch.cuda._sleep(1_000_000_000)
            late.copy_(source)
            image = work(*arguments)
            assert not stream.query()  # it has not waited
            with torch.cuda.stream(torch.cuda.default_stream()):
                assert image.counts == expected.counts  # and it ran after the copy
            assert_same_bits(torch.as_tensor(image.range).cpu(), expected.range)


def test_threads_with_streams_of_their_own_do_not_disturb_each_other(torch: Any, drive: Path) -> None:
    def mismatches(path: Path) -> int:
        expected = torch.from_numpy(rl.project(path, "semantickitti").index)
        with torch.cuda.stream(torch.cuda.Stream()):
            points = torch.from_numpy(points_of(path)).cuda().requires_grad_()
            return sum(not rl.project(points, "semantickitti").index.cpu().equal(expected) for _ in range(50))

    with ThreadPoolExecutor(4) as threads:
        assert sum(threads.map(mismatches, scans_of(drive))) == 0


def test_a_wrong_device_or_kind_is_an_error(torch: Any) -> None:
    cupy = required("cupy")
    points = torch.ones(9, 4, device="cuda")
    with pytest.raises(ValueError, match=r"scans\[1\] must be on cuda:0.*not on cpu"):
        rl.project_batch([points, points.cpu()], "vlp16")
    with pytest.raises(ValueError, match=r"scans\[1\] must be on cpu.*not on cuda:0"):
        rl.project_batch([points.cpu(), points], "vlp16")
    with pytest.raises(TypeError, match="must be of PyTorch"):
        rl.project_batch([points, cupy.ones((9, 4))], "vlp16")
    with pytest.raises(ValueError, match=r"label\[0\] must be on cuda:0"):
        rl.project_batch([points], "vlp16", labels=[np.zeros(9, int)])
    with pytest.raises(ValueError, match="predictions must be on cuda:0"):
        rl.project(points, "vlp16").label_points(np.zeros((16, 1800), int))
    for half in (points.half(), cupy.ones((9, 4), "float16")):
        with pytest.raises(TypeError, match="float16"):
            rl.project(half, "vlp16")
    assert rl.project(points[:0], "vlp16").counts.points == 0
    unknown = rl.project_batch([points], "semantickitti", labels=[points[:, 0].long()], label_map={0: 0})
    assert unknown.labels.min() == -1


def in_a_child(drive: Path) -> tuple[int, int, str]:
    try:
        rl.project(scans_of(drive)[0], "vlp16", backend="cuda")
    except rl.DeviceError as error:
        return (
            rl.project(scans_of(drive)[0], "vlp16").counts.kept,
            len(
                rl.clean(
                    list(rl.Sequence(drive)) * 4,
                    np.tile(rl.Sequence(drive).poses, (4, 1, 1)),
                    trust_poses=True,
                )
            ),
            str(error),
        )
    return 0, 0, ""


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_of_a_process_that_used_cuda_works_on_the_cpu(torch: Any, drive: Path) -> None:
    kept = rl.project(scans_of(drive)[0], "vlp16", backend="cuda").counts.kept
    with multiprocessing.get_context("fork").Pool(1) as pool:
        result = pool.apply_async(in_a_child, [drive]).get(timeout=300)
    assert result[:2] == (kept, 48) and "fork" in result[2]

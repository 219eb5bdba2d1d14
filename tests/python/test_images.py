"""One cloud to one image, against the program's files."""

import doctest
import pickle
import re
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest

import rangeloom as rl
from support import COARSE, ROOT, assert_same_bits, flags, points_of, run

POSE = (1.5, -0.7, 0.2, 1, -2, 30)
OPTIONS = [
    {},
    {"sensor": "semantickitti"},
    {"sensor": "semantickitti", "pose": POSE, "width": 1000, "max_range": 30},
    {"sensor": "vlp16"},
    {"sensor": "vlp16", "pose": POSE},
    {"sensor": "os1-64"},
    {"sensor": "lidar-mos", "fov_left": 60, "fov_right": -45, "outside": "drop"},
    COARSE,
    {**COARSE, "layers": 3},
    {"lossless": True},
    {"rows": "uniform", "fill": True},
]


def assert_is_the_programs(image: rl.Image, path: Path, options: dict, folder: Path) -> None:
    report = run("project", path, "-o", folder / "program.npz", *flags(options))
    stored = np.load(folder / "program.npz")
    for name in ("range", "xyz", "index", "pixel", "pose"):
        assert_same_bits(getattr(image, name), stored[name])
    assert image.counts == {name: report[name] for name in ("kept", "hidden", "outside", "invalid")}


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_an_array_and_a_cloud_give_the_programs_image(scan: Path, tmp_path: Path, options: dict) -> None:
    assert_is_the_programs(rl.project(points_of(scan), **options), scan, options, tmp_path)
    image = rl.project(rl.read(scan), **options)
    assert_is_the_programs(image, scan, options, tmp_path)
    image.write(tmp_path / "ours.npz")
    assert (tmp_path / "ours.npz").read_bytes() == (tmp_path / "program.npz").read_bytes()


@pytest.mark.parametrize("options", [{}, {"sensor": "semantickitti"}, {"sensor": "hdl32e"}], ids=str)
def test_public_clouds_give_the_programs_image(public_data: Path, tmp_path: Path, options: dict) -> None:
    names = [
        "kitti/odometry_00_000000.bin",
        "pcd/pcldata_samp41-utm-ground.pcd",
        "clouds/pcldata_kinect_person.pcd",
    ]
    names += ["clouds/patchwork_128beam_vehicle_frame.pcd", "pcd/pcl_bunny.pcd", "ply/pdal_mesh_float64.ply"]
    for path in (public_data / name for name in names):
        assert_is_the_programs(rl.project(rl.read(path), **options), path, options, tmp_path)
    path = next((public_data / "nuscenes").glob("*.bin"))
    assert_is_the_programs(
        rl.project(np.fromfile(path, np.float32).reshape(-1, 5), **options), path, options, tmp_path
    )


def test_arrays_that_do_not_surround_their_origin_are_seen_as_the_program_sees_them(tmp_path: Path) -> None:
    random = np.random.default_rng(1)
    far = random.normal(size=(5000, 3)) * (20, 20, 2) + (500_000, 5_400_000, 300)
    camera = (random.uniform(-1, 1, (5000, 3)) + (0, 0, 4)).astype(np.float32)
    options = {"sensor": "semantickitti", "outside": "drop"}
    for points in (far, camera):
        rl.write(tmp_path / "cloud.pcd", points)
        image = rl.project(points, **options)
        assert image.counts.kept > 500 and image.notes
        assert_is_the_programs(image, tmp_path / "cloud.pcd", options, tmp_path)


@pytest.mark.parametrize("sensor", ["semantickitti", "vlp16"])
def test_any_layout_of_the_same_numbers_gives_the_same_image(scan: Path, sensor: str) -> None:
    points = points_of(scan)
    expected = rl.project(points, sensor)
    records = np.zeros(len(points), [("tag", "u1"), ("point", "f4", 4)])
    records["point"] = points
    frozen = points.copy()
    frozen.flags.writeable = False
    named = np.rec.fromarrays(points.T, names="X,Y,Z,intensity")
    layouts = [
        np.asfortranarray(points),
        points.astype(np.float64),
        points.astype(">f4"),
        records["point"],
        frozen,
    ]
    layouts += [points[::-1, ::-1].copy()[::-1, ::-1], np.repeat(points, 2, 0).repeat(3, 1)[::2, ::3], named]
    for layout in [*layouts, points.tolist()]:
        image = rl.project(layout, sensor)
        for name in ("range", "xyz", "index", "pixel"):
            assert_same_bits(getattr(image, name), getattr(expected, name))
        assert_same_bits(rl.project_batch([layout], sensor).data[0, 4], expected.intensity)


def test_every_point_is_counted_once() -> None:
    points = np.array(
        [[5, 0, 0], [6, 0, 0], [0, 0, 0], [np.nan, 1, 1], [np.inf, 0, 0], [0, 0, 9]], np.float32
    )
    image = rl.project(points, **COARSE)
    assert image.counts == rl.Counts(kept=1, hidden=1, outside=1, invalid=3)
    assert image.pixel.tolist() == [[8, 256]] * 2 + [[-1, -1]] * 4
    assert rl.project(np.broadcast_to(points[0], (100, 3)), **COARSE).counts == rl.Counts(1, 99, 0, 0)
    for sensor in ("semantickitti", "vlp16"):
        empty = rl.project(np.empty((0, 4), np.float32), sensor)
        assert empty.counts.points == 0 and not empty.mask.any() and empty.pixel.shape == (0, 2)


def test_without_the_search_a_point_takes_its_rings_row() -> None:
    sensor = rl.Sensor(width=8, elevations=[-10, 0, 10])
    points = np.array([[5, 1, 0], [5, -1, 0]], np.float32)
    assert rl.project(points, sensor, find_rings=False).pixel[:, 0].tolist() == [1, 1]
    by_ring = rl.project(points, sensor, find_rings=False, fields={"ring": np.array([2, 0])})
    assert by_ring.pixel[:, 0].tolist() == [0, 2] and len(rl.unproject(by_ring)) == 2


def test_stated_rings_hold_on_every_route(scan: Path) -> None:
    points, place = points_of(scan), np.array([500_000, 4_000_000, 0])
    ring = (np.arange(len(points)) % 16).astype(np.float32)
    sensor, fields = (
        rl.Sensor(width=900, elevations=range(15, -16, -2)),
        {"ring": ring, "pair": points[:, :2]},
    )
    cloud = rl.Cloud(points, fields)
    far = rl.Cloud(points[:, :3] + place, fields, viewpoint=(*place, 0, 0, 0))
    for image in (rl.project(each, sensor, find_rings=False) for each in (cloud, far)):
        assert np.array_equal(image.pixel[:, 0], ring) and np.nanmax(image.channel("ring")[3]) == 3
    batch = rl.project_batch([cloud], sensor, channels=["pair"], find_rings=False)
    assert np.array_equal(batch.pixel[0][:, 0], ring)

    # A fifth column is a ring only where a search confirms it.
    five = np.column_stack([points, ring])
    assert_same_bits(
        rl.project(five, sensor, find_rings=False).index, rl.project(points, sensor, find_rings=False).index
    )
    for view in ({"sensor": "vlp16"}, COARSE):
        batch = rl.project_batch([five], channels=["value5"], **view)
        assert_same_bits(batch.data[:, 0][batch.mask], ring[batch.index[batch.mask]])


def test_channels_are_the_programs(scan: Path, tmp_path: Path) -> None:
    image = rl.project(scan, "semantickitti")
    for name in ("intensity", "label", "normal", "z", "mask"):
        run("project", scan, "-o", tmp_path / "channel.npy", "--sensor", "semantickitti", "--channel", name)
        assert_same_bits(image.channel(name), np.load(tmp_path / "channel.npy"))
    assert_same_bits(image.channel("mask"), (image.range > 0).astype(np.uint8))


def test_points_that_changed_are_not_passed_off_as_the_images(scan: Path, tmp_path: Path) -> None:
    points = points_of(scan)
    image = rl.project(points, "semantickitti")
    batch, edited = rl.project_batch([points], "vlp16"), rl.project(points.copy(), "semantickitti")
    edited.range[~edited.mask] = 0
    assert_same_bits(edited.intensity, rl.project(points, "semantickitti").intensity)
    points[:, 3] /= 255
    for call in (
        lambda: image.write(tmp_path / "image.npz"),
        lambda: pickle.loads(pickle.dumps(image)).intensity,
        lambda: batch.label_points(batch.index),
    ):
        with pytest.raises(rl.UsageError, match="changed after the projection"):
            call()


def test_unproject_gives_the_programs_points(scan: Path, tmp_path: Path) -> None:
    image = rl.project(scan, "vlp16", pose=POSE)
    image.write(tmp_path / "range.npy")
    run("unproject", tmp_path / "range.npy", "-o", tmp_path / "points.pcd")
    expected = rl.read(tmp_path / "points.pcd").xyz
    assert_same_bits(rl.unproject(tmp_path / "range.npy").xyz, expected)
    assert_same_bits(rl.unproject(image.range, "vlp16", pose=POSE).xyz, expected)
    exact = rl.unproject(image)
    assert_same_bits(exact.xyz, points_of(scan)[exact.fields["index"], :3])
    assert len(exact) == image.counts.kept


def test_a_cloud_keeps_its_fields_through_a_file_and_a_pickle(tmp_path: Path) -> None:
    random = np.random.default_rng(2)
    xyz = random.normal(size=(50, 3)) + (500_000, 5_400_000, 0)
    fields = {"t": np.arange(50, dtype=np.uint64) + 2**60, "descriptor": random.random((50, 7), np.float32)}
    cloud = rl.Cloud(xyz, fields, viewpoint=(500_000, 5_400_000, 0, 0, 0, 90))
    cloud.write(tmp_path / "cloud.pcd")
    for copy in (rl.read(tmp_path / "cloud.pcd"), pickle.loads(pickle.dumps(cloud))):
        np.testing.assert_allclose(copy.xyz, xyz, rtol=0, atol=1e-6)
        np.testing.assert_allclose(copy.viewpoint[:2, 0], (0, 1), atol=1e-6)
        for name, values in fields.items():
            assert_same_bits(copy.fields[name], values)
    with pytest.warns(rl.Note, match="no place|left out|holds"):
        rl.write(tmp_path / "cloud.bin", xyz - xyz[0] + 1, fields)


def test_a_fitted_sensor_is_the_programs_and_survives_a_file_and_a_pickle(
    drive: Path, scan: Path, tmp_path: Path
) -> None:
    run("project", scan, "-o", tmp_path / "one.npy", "--save-sensor", tmp_path / "program.json")
    sensor = rl.fit_sensor(points_of(scan))
    sensor.save(tmp_path / "ours.json")
    assert (tmp_path / "ours.json").read_bytes() == (tmp_path / "program.json").read_bytes()
    assert (
        sensor
        == rl.Sensor(tmp_path / "ours.json")
        == pickle.loads(pickle.dumps(sensor))
        != rl.Sensor("vlp16")
    )
    np.testing.assert_allclose(sensor.elevations, np.arange(15, -16, -2), atol=0.05)
    run("project", drive, "-o", tmp_path / "set")
    assert rl.fit_sensor(drive) == rl.Sensor(tmp_path / "set" / "sensor.json")


def test_a_sensor_file_that_changed_is_read_again(scan: Path, tmp_path: Path) -> None:
    for width in (100, 200):
        rl.Sensor("semantickitti", width=width).save(tmp_path / "sensor.json")
        assert rl.project(points_of(scan), str(tmp_path / "sensor.json")).range.shape == (64, width)


def test_a_notebook_gets_the_programs_picture(scan: Path, tmp_path: Path) -> None:
    def pixels(png: bytes) -> tuple[bytes, bytes]:
        chunks = [
            (m.end(), struct.unpack(">I", png[m.start() - 4 : m.start()])[0])
            for m in re.finditer(b"IDAT", png)
        ]
        return png[:24], zlib.decompress(b"".join(png[start : start + size] for start, size in chunks))

    run("project", scan, "-o", tmp_path / "picture.png", "--colormap", "turbo")
    assert pixels(rl.project(scan)._repr_png_()) == pixels((tmp_path / "picture.png").read_bytes())


POINTS = np.ones((20, 4), np.float32)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: rl.project(np.ones(12)), ValueError, r"shape \(N, 3\) or wider.*\(12,\)"),
        (lambda: rl.project(np.ones((9, 2))), ValueError, r"\(9, 2\)"),
        (lambda: rl.project(np.ones((3, 900))), ValueError, "transpose it"),
        (lambda: rl.project(np.ones((4, 5, 3))), ValueError, r"\(4, 5, 3\)"),
        (lambda: rl.project(np.ones((9, 3), int)), TypeError, "float32 or float64, not int64"),
        (lambda: rl.project(np.ones((9, 3), np.float16)), TypeError, "float32.*not float16"),
        (lambda: rl.project(np.ones((9, 3), complex)), TypeError, "not complex128"),
        (lambda: rl.project(np.ones((9, 3), object)), TypeError, "not object"),
        (lambda: rl.project(None), TypeError, "must be an array.*NoneType"),
        (lambda: rl.project(POINTS, "kitti"), ValueError, "no sensor preset.*semantickitti"),
        (lambda: rl.project(POINTS, 64), TypeError, "sensor takes"),
        (lambda: rl.project(POINTS, widht=5), TypeError, "no option 'widht'.*width"),
        (lambda: rl.project(POINTS, width="wide"), TypeError, "width takes a whole number"),
        (lambda: rl.project(POINTS, width=0), ValueError, "0 columns"),
        (lambda: rl.project(POINTS, rows="beams", height=3), ValueError, "^rows='beams'.*fov_up"),
        (lambda: rl.project(POINTS, pose=np.eye(3)), ValueError, "4x4"),
        (lambda: rl.project(POINTS, pose=np.diag([2, 1, 1, 1])), ValueError, "not a rotation"),
        (lambda: rl.project(POINTS, pose=np.tril(np.ones((4, 4)))), ValueError, "transposed"),
        (
            lambda: rl.project(POINTS, fields={"ring": np.ones(3)}),
            ValueError,
            r"ring must have the shape \(20,\)",
        ),
        (lambda: rl.project(POINTS, backend="gpu"), ValueError, "auto, cuda, cpu"),
        (lambda: rl.project_batch(POINTS, "vlp16"), TypeError, "list of scans"),
        (lambda: rl.project_batch([], "vlp16"), ValueError, "at least one"),
        (
            lambda: rl.project_batch([POINTS, POINTS[0]], "vlp16"),
            ValueError,
            r"scans\[1\] must have the shape",
        ),
        (lambda: rl.project_batch([POINTS, POINTS[:, :3]], **COARSE), ValueError, "no channel 'intensity'"),
        (lambda: rl.project_batch([POINTS], "vlp16", mean=[1, 2]), ValueError, "mean takes.*5 channels"),
        (lambda: rl.project_batch([POINTS], "vlp16", std=0), ValueError, "above 0"),
        (lambda: rl.project_batch([POINTS], "vlp16", channels=["x", "X"]), ValueError, "twice"),
        (lambda: rl.project_batch([POINTS], "vlp16", labels=True), ValueError, "no channel 'label'"),
        (lambda: rl.project_batch([POINTS], "vlp16", poses=np.zeros((2, 12))), ValueError, r"poses\[0\]"),
        (lambda: rl.Map(POINTS).project(np.eye(4), "vlp16"), ValueError, r"\(P, 4, 4\)"),
        (lambda: rl.clean([POINTS] * 4, [np.eye(4)] * 3), ValueError, "3 poses for 4 scans"),
        (lambda: rl.unproject(np.ones((3, 3)), "vlp16"), ValueError, "16 rows"),
        (lambda: rl.read("missing.pcd"), FileNotFoundError, "missing.pcd"),
        (lambda: rl.read(5), TypeError, "PathLike"),
    ],
)
def test_a_wrong_argument_says_what_was_expected(call: object, error: type, message: str) -> None:
    with pytest.raises(error, match=message):
        call()


def test_every_option_that_a_flag_spells_has_a_keyword() -> None:
    def names(path: str) -> set[str]:
        return set(re.findall(r'\{"(\w+::\w+)",', (ROOT / path).read_text()))

    only_in_figures = ("FigureOptions::", "LiveRequest::", "Edits::", "Source::")
    only_in_commands = ("SceneSpec::", "DriveSpec::", "BenchOptions::", *only_in_figures)
    missing = names("app/Flags.cpp") - names("python/bindings/Errors.cpp")
    assert [name for name in missing if not name.startswith(only_in_commands)] == []


def test_the_examples_in_the_docstrings_hold() -> None:
    modules = [
        module for name, module in sys.modules.items() if re.fullmatch(r"rangeloom(\._(?!core)\w+)?", name)
    ]
    results = [doctest.testmod(module, extraglobs={"np": np, **vars(rl)}) for module in modules]
    assert sum(result.failed for result in results) == 0 and sum(result.attempted for result in results) > 25


def test_importing_takes_no_framework_and_exports_no_symbol() -> None:
    script = "import sys, rangeloom; assert not {'torch', 'cupy', 'ray'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", rl._core.__file__], text=True)
    assert symbols.split()[2::3] == ["PyInit__core"]

"""Makes LAS files with laspy, which shares no code with Rangeloom."""

import laspy
import numpy as np

METRES_AND_FEET = (
    'COMPD_CS["a [b]",PROJCS["p",GEOGCS["g",UNIT["degree",0.01745]],UNIT["metre",1]],'
    'VERT_CS["v",UNIT["ftUS",0.304800609601219]]]'
)
FEET_IN_WKT2 = (
    'PROJCRS["p",BASEGEOGCRS["g",ELLIPSOID["e",6378137,298.3,LENGTHUNIT["metre",1]]],CS[Cartesian,2],'
    'AXIS["x",east,LENGTHUNIT["foot",0.3048]],AXIS["y",north,LENGTHUNIT["foot",0.3048]]]'
)


def geo_keys(keys: dict[int, int]) -> laspy.VLR:
    entries = [[1, 1, 0, len(keys)]] + [[key, 0, 1, value] for key, value in keys.items()]
    return laspy.VLR("LASF_Projection", 34735, "keys", np.array(entries, "<u2").tobytes())


def random_las(
    point_format: int, records: tuple[laspy.VLR, ...] = (), count: int = 500, seed: int = 0
) -> laspy.LasData:
    header = laspy.LasHeader(point_format=point_format)
    header.scales, header.offsets = [0.001, 0.001, 0.0025], [636_000.5, 4_849_000, -3]
    header.vlrs.extend(records)
    header.global_encoding.wkt = any(record.record_id == 2112 for record in records)
    header.add_extra_dims(
        [
            laspy.ExtraBytesParams("echo width", "i2", scales=np.array([0.5]), offsets=np.array([10.0])),
            laspy.ExtraBytesParams("pulse", "u8"),
        ]
    )
    las = laspy.LasData(header, laspy.ScaleAwarePointRecord.zeros(count, header=header))
    random = np.random.default_rng(seed)
    for name in las.points.array.dtype.names:
        values = las.points.array[name]
        values[:] = random.integers(1, 400_000 if name in "XYZ" else 2**15, count).astype(values.dtype)
    return las

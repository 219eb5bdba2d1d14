"""Poses as callers have them, in the one form that the library takes: P x 3 x 4, of float64."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from rangeloom import _core
from rangeloom._arrays import Array, to_host
from rangeloom._errors import DataError, UsageError

Poses = NDArray[np.float64]


def _numbers(value: Array, name: str) -> Poses:
    try:
        parts = [to_host(part) for part in value] if isinstance(value, list | tuple) else to_host(value)
        return np.asarray(parts, np.float64)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must be an array of numbers, such as 4x4 matrices") from error


def _rows_of(matrices: Poses, name: str) -> Poses:
    if matrices.shape[1] == 4 and not np.allclose(matrices[:, 3], (0, 0, 0, 1), atol=1e-4):
        raise DataError(f"{name}: the last row of a 4x4 pose is 0, 0, 0, 1; is it transposed?")
    return np.ascontiguousarray(matrices[:, :3])


def as_poses(poses: Array) -> Poses:
    """From P x 4 x 4, P x 3 x 4, or KITTI's P x 12."""
    matrices = _numbers(poses, "poses")
    if matrices.shape == (0,) or matrices.shape[1:] == (12,):
        matrices = matrices.reshape(-1, 3, 4)
    if matrices.shape[1:] not in ((4, 4), (3, 4)):
        raise UsageError(f"poses must have the shape (P, 4, 4), (P, 3, 4) or (P, 12), not {matrices.shape}")
    return _rows_of(matrices, "poses")


def as_pose(pose: Array, name: str = "pose") -> Poses:
    """From a matrix, or from x, y, z, roll, pitch and yaw as on the command line. P is 1."""
    matrix = _numbers(pose, name)
    if matrix.shape == (6,):
        matrix = np.asarray(_core.pose_of_euler(matrix.tolist()))
    if matrix.shape not in ((4, 4), (3, 4)):
        raise UsageError(
            f"{name} must be a 4x4 or 3x4 matrix, or (x, y, z, roll, pitch, yaw), "
            f"not of the shape {matrix.shape}"
        )
    return _rows_of(matrix[None], name)

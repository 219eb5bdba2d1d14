"""What Rangeloom raises and warns of."""

import warnings
from collections.abc import Iterable
from typing import Any


class Error(Exception):
    """The base of Rangeloom's errors. An argument of a wrong type raises TypeError instead."""


class UsageError(Error, ValueError):
    """Arguments contradict each other, have a wrong shape or device, or are past their limits."""


class DataError(Error, ValueError):
    """The data cannot be used, such as a pose that is no rotation or a label that its map lacks."""


class FileError(DataError, OSError):
    """A file cannot be read, used or written. The message starts with its path."""


class MissingFileError(FileError, FileNotFoundError):
    """There is no such file or folder."""


class PartlyFailedError(FileError):
    """Some scans of a job could not be used. The rest were done, and `summary` says what became of all."""

    summary: Any


class DeviceError(Error, RuntimeError):
    """CUDA cannot be used here, or has failed."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the GPU has too little memory."""


class Note(UserWarning):
    """What a command would print as a note, from a call whose result has no `notes`."""


def warn_of(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, Note, stacklevel=3)

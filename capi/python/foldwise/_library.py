"""Loads the C library, and turns its statuses into exceptions and its handles into objects."""

import ctypes
import json
import os
import weakref
from collections.abc import Iterable, Mapping
from ctypes import c_char_p, c_int32, c_size_t, c_ssize_t, c_uint64, c_void_p
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any

Json = dict[str, Any]
PathLike = str | os.PathLike[str]
Plugins = tuple[str, ...]


class Status(IntEnum):
    """Why a call failed; the values of fw_status."""

    BAD_ARGUMENT = 1
    BAD_SPEC = 2
    BAD_DATA = 3
    BAD_MODEL = 4
    BAD_PLUGIN = 5
    FIT_FAILED = 6
    NO_TRIAL = 7
    CANCELLED = 8
    IO_ERROR = 9
    OUT_OF_MEMORY = 10
    INTERNAL_ERROR = 11


class Error(Exception):
    """A failure that the library reports."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(status, message)
        self.status = status

    def __str__(self) -> str:
        return str(self.args[1])


class InputError(Error, ValueError):
    """An argument, spec, table or stored model is at fault."""


class String(ctypes.Structure):
    """fw_string. One made by `of` keeps its bytes alive."""

    _fields_ = [("data", c_void_p), ("length", c_size_t)]

    @classmethod
    def of(cls, content: bytes) -> "String":
        string = cls(ctypes.cast(c_char_p(content), c_void_p), len(content))
        string.content = content
        return string

    def read(self) -> bytes:
        return ctypes.string_at(self.data, self.length)


# Arguments that are not pointers, by position; ctypes would pass a bare integer as a C int.
_SCALARS: dict[str, dict[int, Any]] = {
    "fw_arrow_predictor_create": {2: c_int32},
    "fw_binding_create": {2: c_size_t},
    "fw_binding_predict": {2: c_int32, 4: c_size_t},
    "fw_builder_add_codes": {4: c_size_t},
    "fw_builder_add_matrix": {2: c_int32, 4: c_size_t, 5: c_ssize_t, 6: c_ssize_t, 7: c_int32},
    "fw_builder_create": {0: c_size_t},
    "fw_builder_lend_csr": {1: c_size_t},
    "fw_model_describe": {1: c_int32},
    "fw_model_predict": {2: c_int32, 4: c_size_t},
    "fw_search_compute_units": {2: c_size_t},
    "fw_study_tell": {1: c_size_t, 2: ctypes.c_double},
}
# The functions that give a value in place of a status: the result's type, then the arguments'.
_GETTERS: dict[str, tuple[Any, ...]] = {
    "fw_version": (c_char_p,),
    "fw_error_message": (c_char_p, c_void_p),
    "fw_buffer_data": (c_void_p, c_void_p),
    "fw_buffer_length": (c_size_t, c_void_p),
    "fw_builder_row_count": (c_size_t, c_void_p),
    "fw_table_rows": (c_size_t, c_void_p),
    "fw_units_count": (c_size_t, c_void_p),
    "fw_units_bytes": (String, c_void_p, c_size_t),
    "fw_units_affinity": (c_uint64, c_void_p, c_size_t),
}


@cache
def library() -> ctypes.CDLL:
    bundled = Path(__file__).parent / "_native" / "lib" / "libfoldwise.so"
    path = Path(os.environ.get("FOLDWISE_LIBRARY") or bundled).absolute()
    try:
        loaded = ctypes.CDLL(str(path))
    except OSError as error:
        raise ImportError(
            f"{error}; install the wheel, or set FOLDWISE_LIBRARY to a build's libfoldwise.so"
        ) from None
    for name, (result, *arguments) in _GETTERS.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


def call(name: str, *arguments: object) -> None:
    """Calls a function that gives a status, and raises what it reports."""
    scalars = _SCALARS.get(name, {})
    passed = [scalars[i](value) if i in scalars else value for i, value in enumerate(arguments)]
    error = c_void_p()
    if code := getattr(library(), name)(*passed, ctypes.byref(error)):
        message = (library().fw_error_message(error) or b"").decode(errors="replace")
        library().fw_error_release(error)
        status = Status(code)
        raise (InputError if status <= Status.BAD_MODEL else Error)(status, message)


class Handle:
    """Owns the fw_KIND that a function makes. ctypes passes it as the pointer."""

    def __init__(self, kind: str, maker: str, *arguments: object) -> None:
        self._as_parameter_ = c_void_p()
        call(maker, *arguments, ctypes.byref(self._as_parameter_))
        release = getattr(library(), f"fw_{kind}_release")
        # At exit another thread may still be inside a call.
        weakref.finalize(self, release, self._as_parameter_).atexit = False
        self.lent: list[object] = []


def fetch_bytes(name: str, *arguments: object) -> bytes:
    buffer = Handle("buffer", name, *arguments)
    return ctypes.string_at(library().fw_buffer_data(buffer), library().fw_buffer_length(buffer))


def fetch_json(name: str, *arguments: object) -> Any:
    return json.loads(fetch_bytes(name, *arguments))


def _to_json_value(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"a {type(value).__name__} cannot be written in a spec")


def to_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), default=_to_json_value).encode()


def read_spec(spec: Mapping[str, Any] | PathLike) -> Json:
    """A copy of the spec, which is given as it is or by its file."""
    if isinstance(spec, Mapping):
        return dict(spec)
    text = String.of(Path(spec).read_bytes())
    return dict(fetch_json("fw_json_check", text, os.fsencode(spec)))


def plugin_paths(plugins: Iterable[PathLike]) -> Plugins:
    return tuple(os.path.abspath(plugin) for plugin in plugins)


@cache
def engine(plugins: Plugins) -> Handle:
    """The process's engine that has these plugins beside the usual ones."""
    return Handle("engine", "fw_engine_create", to_json({"plugins": plugins}))


# Another thread may have held the engine's locks or memory when the process forked.
os.register_at_fork(after_in_child=engine.cache_clear)

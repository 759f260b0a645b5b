"""Python's values, as the library reads them."""

from __future__ import annotations

import json
import numbers
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Callable, Union

import numpy as np
from numpy.typing import ArrayLike

from ._errors import SceneError

Path = Union[str, "os.PathLike[str]"]
Options = dict[str, object]
Outputs = Union[Path, Iterable[Path], None]
Variation = Union[str, tuple[str, Iterable[Any]], Mapping[str, Iterable[Any]]]


@dataclass(frozen=True)
class Brief:
    """A function of time whose briefest motion, such as a pulse, lasts `time_scale`."""

    function: Callable[[float], float]
    time_scale: float


Change = tuple[str, Union[str, Brief]]  # a dotted key, and YAML or a function


def by_columns(name: str, table: Any, needed: list[str], *optional: str) -> Any:
    """Those columns of a structured array or a DataFrame, whose own order says nothing.

    Anything without named columns stays as it is.
    """
    fields: Any = getattr(getattr(table, "dtype", None), "names", getattr(table, "columns", ()))
    names = [field for field in (() if fields is None else fields) if isinstance(field, str)]
    if not names:
        return table
    if not set(needed) <= set(names):
        raise SceneError(f"{name} needs the columns {', '.join(needed)}, but has {names}")
    return np.column_stack([table[each] for each in [*needed, *optional] if each in names])


def to_yaml(value: Any, key: str, functions: list[Change]) -> str:
    """A function leaves a 0 in its place, and joins `functions` under its own key."""
    if isinstance(value, float):
        return float.__repr__(value)
    if isinstance(value, (str, os.PathLike)):
        is_file = key.endswith(".file") and os.path.exists(value)
        return json.dumps(os.path.abspath(value) if is_file else os.fspath(value))
    if value is None or isinstance(value, int):
        return json.dumps(value)
    if isinstance(value, (list, tuple, range)):
        return f"[{', '.join(to_yaml(v, f'{key}.{i}', functions) for i, v in enumerate(value))}]"
    if isinstance(value, Mapping):
        items = (
            f"{json.dumps(str(name))}: {to_yaml(item, f'{key}.{name}', functions)}"
            for name, item in value.items()
        )
        return f"{{{', '.join(items)}}}"
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        return repr(float(value))
    if isinstance(value, Brief) or callable(value):
        functions.append((key, value if isinstance(value, Brief) else Brief(value, 0)))
        return "0"
    if hasattr(value, "__array__"):
        array = np.asarray(by_columns(key, value, ["x", "y"], "bulge"))
        plain = array.astype(float).tolist() if array.dtype.kind == "f" else array.tolist()
        return json.dumps(plain) if array.dtype.kind in "fiub" else to_yaml(plain, key, functions)
    raise SceneError(f"setting {key}: a scene cannot hold a {type(value).__name__}")


def variation(name: str, varied: Variation | None) -> bytes | None:
    """KEY=VALUES, from that text, from (KEY, values) or from {KEY: values}."""
    if varied is None or isinstance(varied, str):
        return text(varied)
    pair = (
        next(iter(varied.items())) if isinstance(varied, Mapping) and len(varied) == 1 else varied
    )
    if not isinstance(pair, (tuple, list)) or len(pair) != 2 or not isinstance(pair[1], Iterable):
        raise SceneError(f"{name} needs one key and its values, as in ('room.spin', [0, 0.5])")
    key, values = pair
    if isinstance(values, str):
        return text(f"{key}={values}")
    functions: list[Change] = []
    items = [
        value if isinstance(value, str) and _is_plain(value) else to_yaml(value, key, functions)
        for value in values
    ]
    if functions:
        raise SceneError(f"{name} cannot take Python functions; formulas of t will do")
    return text(f"{key}={','.join(items)}")


def _is_plain(value: str) -> bool:
    return not any(mark in value for mark in ",:#'\"[]{}")


def text(value: Path | None) -> bytes | None:
    return None if value is None else os.fsencode(value)


def paths(output: Outputs) -> tuple[bytes, ...]:
    if isinstance(output, (str, os.PathLike)):
        return (os.fsencode(output),)
    return tuple(os.fsencode(path) for path in output or ())


def kept_or_written(**choices: bool | Path) -> Options:
    """The options for tables that True keeps in the result, and that a path writes."""
    options: Options = {}
    for name, choice in choices.items():
        if isinstance(choice, (str, os.PathLike)):
            options[name] = text(choice)
        elif choice:
            options[f"keeps_{name}"] = True
    return options


def as_floats(name: str, value: object, wanted: str) -> np.ndarray[Any, Any]:
    try:
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        raise SceneError(f"{name} needs {wanted}, not {value!r:.100}") from None


def box(name: str, corners: ArrayLike | None) -> object:
    """The low corner and the high one, from any two opposite ones."""
    if corners is None:
        return None
    wanted = "the opposite corners of a box, as in (-1, -1, 1, 1)"
    array = as_floats(name, corners, wanted)
    if array.size != 4:
        raise SceneError(f"{name} needs {wanted}, not {corners!r:.100}")
    return np.sort(array.reshape(2, 2), axis=0).tolist()


def choice(name: str, word: str, choices: Mapping[str, int]) -> int:
    if str(word).lower() not in choices:
        raise SceneError(f"{name} takes one of {', '.join(choices)}, not {word!r}")
    return choices[word.lower()]

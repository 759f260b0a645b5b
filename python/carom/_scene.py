"""Scenes: as the caller describes them, and as the library holds them."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, Union

import numpy as np

from . import _core
from ._arrays import Floats
from ._errors import SceneError
from ._values import Change, Path, box, to_yaml

Settings = Union[Mapping[str, Any], None]
_PICTURE_KEYS = {"size", "window", "theme", "frame", "charts", "style", "fps", "length", "trail"}


def examples() -> dict[str, str]:
    """The scene file of each built-in example, by its name."""
    return dict(_core.examples())


class Scene:
    """A scene with its changes: an example's name, a path, a dict or another Scene.

    `set` changes any dotted key. A keyword sets a key of the scene, such as `time`, or of its
    picture, such as `theme`. Every command takes the same, so this class is seldom needed.
    """

    def __init__(self, scene: SceneLike, set: Settings = None, **keys: Any) -> None:
        self._name: bytes | None = None  # of an example or a file
        self._text: str | None = None  # in place of that file's
        self._changes: list[Change] = []
        self._sets_time = False
        if isinstance(scene, Scene):
            vars(self).update(vars(scene), _changes=list(scene._changes))
        elif isinstance(scene, Mapping):
            self._change(scene)
        elif isinstance(scene, (str, os.PathLike)):
            self._name = os.fsencode(os.path.abspath(scene) if os.path.isfile(scene) else scene)
        else:
            raise SceneError(f"a scene is a name, a path or a dict, not {scene!r:.100}")
        if set is not None and not isinstance(set, Mapping):
            raise SceneError(f"set needs a dict, as in {{'room.spin': 0}}, not {set!r:.100}")
        settings = dict(set or {})
        for key, value in keys.items():
            if value is not None:
                value = box(key, value) if key == "window" else value
                settings[f"picture.{key}" if key in _PICTURE_KEYS else key] = value
        self._change(settings)
        self._sets_time |= "time" in settings

    def _change(self, settings: Mapping[str, Any]) -> None:
        for key, value in settings.items():
            functions: list[Change] = []
            self._changes += [(str(key), to_yaml(value, str(key), functions)), *functions]

    def _derived(self, draft: _core.Handle, name: str) -> Scene:
        """A draft that the library made of this scene, and whose files are in the same folder."""
        scene = Scene({})
        scene._name = os.path.join(os.path.dirname(self._name or b""), name.encode())
        scene._text = _core.draft_text(draft)
        return scene

    @property
    def text(self) -> str:
        """The scene file."""
        return _core.draft_text(Built(self).draft)

    def outlines(self, time: float | None = None, tolerance: float = 0) -> list[Floats]:
        """The walls at a time, by default the start, as an (n, 2) array for each shape."""
        return Built(self).outlines(time, tolerance)


SceneLike = Union[Path, Mapping[str, Any], Scene]


class Built:
    """A scene in the library. This keeps its Python functions, so it must outlive every call.

    What those functions raise waits in `failures` until the call that is under way returns.
    """

    def __init__(self, source: Scene, failures: _core.Failures | None = None) -> None:
        self.source = source
        self.failures = [] if failures is None else failures
        self.contexts: dict[int, _core.Context] = {}
        self.checked: _core.Handle | None = None
        if source._name is None:
            self.draft = _core.new_draft()
        elif source._text is None:
            self.draft = _core.new_draft(source._name)
        else:
            self.draft = _core.new_draft(source._name, source._text)
        for key, value in source._changes:
            if isinstance(value, str):
                _core.set_value(self.draft, key, value)
            else:
                function = value.function
                context = self.contexts.setdefault(id(function), (function, self.failures))
                _core.set_function(self.draft, key, context, value.time_scale)

    @property
    def scene(self) -> _core.Handle:
        if self.checked is None:
            self.checked = _core.new_scene(self.draft, self.failures)
        return self.checked

    def outlines(self, time: float | None, tolerance: float) -> list[Floats]:
        time = _core.scene_span(self.scene)[0] if time is None else time
        found = _core.outlines(self.scene, self.failures, time, tolerance)
        return [np.frombuffer(points).reshape(-1, 2) for points in found]

    def continuation(self, simulation: _core.Handle) -> Scene:
        draft = _core.continuation(simulation, self.failures, self.draft)
        return self.source._derived(draft, "continuation")

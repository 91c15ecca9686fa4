"""The build backend: scikit-build-core, followed by auditwheel.

auditwheel copies the shared libraries into the wheel under unique sonames, so the wheel needs none
of them from the system and cannot replace the copy that another package loads.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from scikit_build_core import build
from scikit_build_core.build import (
    build_editable,
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
]


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, list[str] | str] | None = None,
    metadata_directory: str | None = None,
) -> str:
    """Writes the repaired wheel to wheel_directory, and returns its file name."""
    with TemporaryDirectory() as built, TemporaryDirectory(dir=wheel_directory) as repaired:
        name = build.build_wheel(built, config_settings)
        command = ["auditwheel", "repair", "--wheel-dir", repaired, str(Path(built, name))]
        subprocess.run([sys.executable, "-m", *command], check=True)
        (wheel,) = Path(repaired).glob("*.whl")
        return wheel.replace(Path(wheel_directory, wheel.name)).name

"""Each library of engine/ and plugins/ includes only those in its CMakeLists.txt's USES."""

import re
import unittest
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARIES = {
    path.parent for top in ("engine", "plugins") for path in ROOT.glob(f"{top}/*/**/CMakeLists.txt")
}


def get_top_directory(path):
    return path.relative_to(ROOT).parts[0]


def find_library(path):
    return next(parent for parent in path.parents if parent in LIBRARIES)


@cache
def find_reachable_libraries(library):
    """A cycle makes this recurse without end, and so fails too."""
    text = (library / "CMakeLists.txt").read_text()
    names = " ".join(re.findall(r"USES((?:\s+[a-z_]+)+)", text)).split()
    used = {
        other
        for other in LIBRARIES - {library}
        if other.name in names and get_top_directory(other) == get_top_directory(library)
    }
    return {library}.union(*map(find_reachable_libraries, used))


def find_included_headers(source):
    search_path = (ROOT, find_library(source).parent, ROOT / "plugins" / "lib")
    for name in re.findall(r'^#include "(.+/.+)"', source.read_text(), re.MULTILINE):
        yield next(base / name for base in search_path if (base / name).exists())


class Imports(unittest.TestCase):
    def test_libraries_include_only_what_they_use(self):
        self.assertGreater(len(LIBRARIES), 40)
        violations = [
            f"{source.relative_to(ROOT)} includes {header.relative_to(ROOT)}"
            for top in ("engine", "plugins")
            for source in (ROOT / top).rglob("*pp")
            for header in find_included_headers(source)
            if find_library(header) not in find_reachable_libraries(find_library(source))
        ]
        self.assertEqual(violations, [])


if __name__ == "__main__":
    unittest.main()

"""Follows each page of the manual as a reader would, and checks its links and paths.

    manual.py BUILD [--python] [PAGE...]

The opening line of a fenced block says what is done with it, and any other line fails the page.

    sh               run, in a folder of the page's own that has examples/, include/ and build/
    json             a whole spec, searched on the penguins
    python           parsed. With --python, which needs the package, the page's are run as one
    LANG NAME.EXT    saved under that name, for a later block to use
    LANG from PATH   an excerpt: its lines are in that file, which another test builds
    json fragment    parsed
    sh unrun         builds, installs or measures: parsed
    text             output or a diagram
"""

import argparse
import ast
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from textwrap import dedent

SOURCE = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^ *```(.*)\n((?s:.*?))^ *```$", re.MULTILINE)
FOLDERS = r"\.ci|capi|cmake|docs|engine|examples|include|plugins|tests"
SOURCE_PATH = re.compile(rf"(?<![\w/.-])(?:{FOLDERS})/[\w./-]*")


class Fault(Exception):
    pass


def require(holds: object, fault: str) -> None:
    if not holds:
        raise Fault(fault)


class Reader:
    """Works through one page's blocks, in an empty folder."""

    def __init__(self, folder: Path, build: Path) -> None:
        self._folder = folder
        self._environment = {**os.environ, "PATH": f"{build / 'bin'}:{os.environ['PATH']}"}
        self.python: list[str] = []
        self.unused: set[str] = set()
        for name in ("examples", "include"):
            (folder / name).symlink_to(SOURCE / name)
        (folder / "build").symlink_to(build)

    def run(self, *command: str) -> None:
        done = subprocess.run(
            command,
            cwd=self._folder,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        require(done.returncode == 0, f"{command[-1]}\n{done.stdout}{done.stderr}")

    def follow(self, opening: str, text: str) -> None:
        self.unused = {name for name in self.unused if name not in text}
        match opening.split():
            case ["sh"]:
                self.run("bash", "-e", "-o", "pipefail", "-c", text)
            case ["json"]:
                (self._folder / "unnamed.json").write_text(text)
                self.follow("sh", "foldwise search examples/data/penguins.csv --spec unnamed.json")
            case ["python"]:
                ast.parse(text)
                self.python.append(text)
            case [_, name] if "." in name:
                (self._folder / name).write_text(text)
                self.unused.add(name)
            case [_, "from", path]:
                require(text in (SOURCE / path).read_text(), f"these lines are not in {path}")
            case ["json", "fragment"]:
                json.loads(text)
            case ["sh", "unrun"]:
                self.run("bash", "-n", "-c", text)
            case ["text"]:
                pass
            case _:
                raise Fault(f"```{opening} is no kind of block; see the top of {__file__}")


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def check_links(page: Path) -> None:
    for path, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", FENCE.sub("", page.read_text())
    ):
        target = page.parent / (path or page.name)
        require(target.exists(), f"it links to {path}, which does not exist")
        require(not anchor or anchor in anchors(target), f"{target.name} has no #{anchor}")


def check_paths(page: Path) -> None:
    for path in SOURCE_PATH.findall(page.read_text()):
        require((SOURCE / path.rstrip(".")).exists(), f"it names {path}, which does not exist")


def check_page(page: Path, build: Path, python: bool) -> None:
    check_links(page)
    check_paths(page)
    text = page.read_text()
    require("```" not in FENCE.sub("", text), "a block is not closed")
    with tempfile.TemporaryDirectory() as folder:
        reader = Reader(Path(folder), build)
        for block in FENCE.finditer(text):
            try:
                reader.follow(block[1], dedent(block[2]))
            except (Fault, SyntaxError, ValueError, OSError) as fault:
                line = text.count("\n", 0, block.start()) + 1
                raise Fault(f"line {line}: {fault}") from None
        require(not reader.unused, f"no block uses {', '.join(reader.unused)}")
        if python:
            reader.run(sys.executable, "-c", "\n".join(reader.python))


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("pages", type=Path, nargs="*")
    parser.add_argument("--python", action="store_true")
    args = parser.parse_intermixed_args()
    patterns = ("README.md", "docs/*.md", "examples/**/README.md")
    pages = args.pages or [page for pattern in patterns for page in sorted(SOURCE.glob(pattern))]
    pages = [page for page in pages if not args.python or "```python\n" in page.read_text()]
    failed = 0
    for page in pages:
        try:
            check_page(page, args.build.resolve(), args.python)
        except Fault as fault:
            print(f"{page}: {fault}")
            failed += 1
    print(f"manual: {len(pages) - failed} passed, {failed} failed")
    return int(failed > 0 or not pages)


if __name__ == "__main__":
    sys.exit(main())

"""Hands the process over to the `foldwise` command that the wheel holds."""

import os
import signal
import sys


def main() -> None:
    # Python ignores SIGPIPE, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    command = os.path.join(os.path.dirname(__file__), "_native", "bin", "foldwise")
    os.execv(command, ["foldwise", *sys.argv[1:]])


if __name__ == "__main__":
    main()

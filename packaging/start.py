"""What both executables of a built program run."""

import sys
from pathlib import Path


def main() -> int:
    if sys.argv[1:2] == ["--load-apart"]:  # as logreg_gui.files.tables.formats.isolation asks
        from logreg_gui.files.tables.formats import loader

        loader.main(sys.argv[2], int(sys.argv[3]))
        return 0
    if Path(sys.executable).stem != "logreg-gui":
        from logreg_gui.cli import desktop

        return desktop.main()
    from logreg_gui import cli

    return cli.main()


sys.exit(main())

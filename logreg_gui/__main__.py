"""`python -m logreg_gui` is the `logreg-gui` command."""

import sys

from logreg_gui.cli import main

sys.exit(main())

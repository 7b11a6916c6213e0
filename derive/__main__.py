import os
import sys

# `python -m` looks for modules in the working folder first, and the `derive` command does not look there.
if not sys.flags.safe_path and sys.path[0] == os.getcwd():
    del sys.path[0]

from derive.cli.main import main

sys.exit(main())

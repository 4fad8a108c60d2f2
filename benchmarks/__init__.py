import sys
from importlib.util import find_spec
from pathlib import Path

# The training benchmark must also run from a bare checkout, where nothing is installed.
if find_spec("storyjury") is None:
    sys.path.append(str(Path(__file__).parents[1] / ".typecheck"))

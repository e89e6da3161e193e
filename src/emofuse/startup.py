"""Starting and ending a short-lived process quickly."""

import atexit
import gc


def collect_seldom() -> None:
    """Call before the libraries load. Python would search their objects for garbage again and again, and at exit."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)

"""Starting and ending a short-lived process quickly."""

import atexit
import ctypes
import gc

TRIM_THRESHOLD, MMAP_THRESHOLD = -1, -3  # glibc's names for them


def tune_process() -> None:
    """Call before the libraries load."""
    # Python would search their objects for garbage again and again, and at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # glibc would hand each clip's arrays back to the kernel, and then fault in new pages for the next.
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(MMAP_THRESHOLD, 2**25)
        set_option(TRIM_THRESHOLD, 2**26)

"""Wine stands in for Windows, but lacks a few of its calls."""

import ctypes
import sys

UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")

"""Active learning on your own table: would it help, and which rows should you label next?"""

from .comparing import Comparison, compare
from .suggesting import suggest

__all__ = ["Comparison", "compare", "suggest"]

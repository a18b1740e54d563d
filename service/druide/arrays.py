"""Names for the arrays that pass between packages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# OpenCV's stubs do not keep dtypes, so these names state them instead of enforcing them.
Image = NDArray[Any]
"""uint8: (height, width, 3) in RGB order, or (height, width) for grey pictures and masks."""

Floats = NDArray[Any]
"""float32 or float64."""

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

"""What several files of hw0 use."""

import numpy as np

A = np.array
SIZE_1 = "sizes of 1, and equal sizes"
TIES = "tied and repeated values"
EXTREME = "small and large values"

"""A banded matrix as a few dense blocks, which BLAS multiplies faster than a sparse matrix."""

from math import prod

import numpy as np
from scipy import sparse

# Each block spans about so many more columns than the band is wide.
BLOCK_COLUMNS = 40


class Banded:
    def __init__(self, matrix: np.ndarray | sparse.sparray) -> None:
        matrix = sparse.csr_array(matrix)
        self.rows = matrix.shape[0]
        count = min(max(matrix.shape[1] // BLOCK_COLUMNS, 1), self.rows)
        self.blocks = []
        for index in range(count):
            rows = slice(self.rows * index // count, self.rows * (index + 1) // count)
            used = matrix.indices[matrix.indptr[rows.start] : matrix.indptr[rows.stop]]
            columns = slice(used.min(), used.max() + 1) if len(used) else slice(0, 1)
            self.blocks.append((rows, columns, matrix[rows, columns].toarray()))

    def __call__(self, values: np.ndarray, axis: int) -> np.ndarray:
        """Multiply every line of `values` along an axis."""
        before, after = values.shape[:axis], values.shape[axis + 1 :]
        lines = values.reshape(prod(before), -1, prod(after))
        result = np.empty((len(lines), self.rows, prod(after)), np.result_type(values, float))
        for rows, columns, block in self.blocks:
            if after:
                np.matmul(block, lines[:, columns], out=result[:, rows])
            else:
                np.matmul(lines[:, columns, 0], block.T, out=result[:, rows, 0])
        return result.reshape(*before, -1, *after)

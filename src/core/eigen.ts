// Eigenvalues and eigenvectors of small symmetric matrices, by Jacobi's method, which keeps small
// and equal eigenvalues accurate.

export interface Eigenpair {
  readonly value: number;
  readonly vector: number[];
}

const MAX_SWEEPS = 30;
/** An entry below this share of its two diagonal entries is too small to change them. */
const NEGLIGIBLE = 1e-17;

/** Applies the rotation that makes the entry in row `p` and column `q` zero. */
function rotate(
  matrix: Float64Array,
  size: number,
  p: number,
  q: number,
  vectors: Float64Array | undefined,
): void {
  const entry = matrix[p * size + q];
  const slope = (matrix[q * size + q] - matrix[p * size + p]) / (2 * entry);
  const tangent = (slope < 0 ? -1 : 1) / (Math.abs(slope) + Math.sqrt(slope * slope + 1));
  const cosine = 1 / Math.sqrt(tangent * tangent + 1);
  matrix[p * size + p] -= tangent * entry;
  matrix[q * size + q] += tangent * entry;
  matrix[p * size + q] = matrix[q * size + p] = 0;
  for (let k = 0; k < size; k++) {
    if (k === p || k === q) continue;
    rotatePair(matrix, p * size + k, q * size + k, cosine, tangent);
    matrix[k * size + p] = matrix[p * size + k];
    matrix[k * size + q] = matrix[q * size + k];
  }
  if (!vectors) return;
  for (let k = 0; k < size; k++) rotatePair(vectors, p * size + k, q * size + k, cosine, tangent);
}

function rotatePair(
  values: Float64Array,
  i: number,
  j: number,
  cosine: number,
  tangent: number,
): void {
  const first = values[i];
  values[i] = cosine * (first - tangent * values[j]);
  values[j] = cosine * (values[j] + tangent * first);
}

/**
 * Rotates a symmetric matrix of `size` rows in place, until its diagonal holds the eigenvalues. If
 * `vectors` starts as the identity, its rows become the eigenvectors. Nothing is allocated, so this
 * may be called for each row of a large table.
 */
export function diagonalise(matrix: Float64Array, size: number, vectors?: Float64Array): void {
  for (let sweep = 0, hasRotated = true; hasRotated && sweep < MAX_SWEEPS; sweep++) {
    hasRotated = false;
    for (let gap = 1; gap < size; gap++) {
      for (let p = 0, q = gap; q < size; p++, q++) {
        const diagonal = Math.abs(matrix[p * size + p] + matrix[q * size + q]);
        if (Math.abs(matrix[p * size + q]) <= NEGLIGIBLE * diagonal) continue;
        rotate(matrix, size, p, q, vectors);
        hasRotated = true;
      }
    }
  }
}

/** Returns the eigenpairs of a symmetric matrix, with the smallest eigenvalue first. */
export function eigenpairsOf(symmetric: readonly (readonly number[])[]): Eigenpair[] {
  const size = symmetric.length;
  const matrix = Float64Array.from(symmetric.flat());
  const vectors = matrix.map((_, at) => Number(at % (size + 1) === 0));
  diagonalise(matrix, size, vectors);
  return symmetric
    .map((_, i) => ({
      value: matrix[i * size + i],
      vector: Array.from(vectors.subarray(i * size, (i + 1) * size)),
    }))
    .sort((a, b) => a.value - b.value);
}

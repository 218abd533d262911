// From the integers that LAS stores to the numbers that they stand for.

/** A number is `(stored * factor + shift) / divisor`. */
export type Scaling = readonly [factor: number, shift: number, divisor: number];

/**
 * `30003 * 0.01` is not the float64 nearest to 300.03, but `30003 / 100` is. So a scale that is one
 * over a whole number becomes a division, if the offset is a whole number of steps.
 */
export function scalingOf(scale: number, offset: number): Scaling {
  const divisor = Math.round(1 / scale);
  const steps = Math.round(offset * divisor);
  const isExact = 1 / divisor === scale && steps / divisor === offset && Math.abs(steps) < 2 ** 52;
  return isExact ? [1, steps, divisor] : [scale, offset, 1];
}

export function scaled(stored: number, scaling: Scaling): number {
  return (stored * scaling[0] + scaling[1]) / scaling[2];
}

/**
 * Coordinates are decoded as the standard says, so that they have the bits that other programs give.
 * This turns those that still are as they were read into the decimals that they stand for.
 */
export function snapToDecimals(coordinates: Float64Array, scale: number, offset: number): void {
  const scaling = scalingOf(scale, offset);
  for (let at = 0; at < coordinates.length; at++) {
    const stored = Math.round((coordinates[at] - offset) / scale);
    if (stored * scale + offset === coordinates[at]) coordinates[at] = scaled(stored, scaling);
  }
}

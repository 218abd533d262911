/** Where the least and the greatest value first are, NaN left out; -1 where there is none. */
export function findExtremes(values: ArrayLike<number | bigint>): {
  least: number;
  greatest: number;
} {
  let [least, greatest] = [-1, -1];
  let [min, max]: (number | bigint)[] = [NaN, NaN];
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (value !== value) continue;
    if (!(value >= min)) {
      min = value;
      least = at;
    }
    if (!(value <= max)) {
      max = value;
      greatest = at;
    }
  }
  return { least, greatest };
}

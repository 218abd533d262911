// Order statistics without sorting.

type Floats = Float32Array | Float64Array;

/** Reorders `values` so that the one at `rank` is where sorting would put it, with none lower after it. It looks only from `first` to `last`, and moves `items` alike. */
export function select(
  values: Floats,
  rank: number,
  first = 0,
  last = values.length - 1,
  items?: Uint32Array,
): void {
  while (first < last) {
    const pivot = values[(first + last) >> 1];
    let low = first;
    let high = last;
    while (low <= high) {
      while (values[low] < pivot) low++;
      while (values[high] > pivot) high--;
      if (low > high) break;
      if (items) {
        const item = items[low];
        items[low] = items[high];
        items[high] = item;
      }
      const value = values[low];
      values[low++] = values[high];
      values[high--] = value;
    }
    if (rank <= high) last = high;
    else first = rank >= low ? low : last;
  }
}

/** The value that sorting would put at `rank`, and the next one, or the same again at the end. It reorders `values`. */
export function valuesAtRank(values: Floats, rank: number): [number, number] {
  select(values, rank);
  let next = values[values.length - 1];
  for (let at = rank + 1; at < values.length; at++) if (values[at] < next) next = values[at];
  return [values[rank], next];
}

/** The mean of two values, which does not overflow. */
export function halfway(low: number, high: number): number {
  return low === high ? low : low / 2 + high / 2;
}

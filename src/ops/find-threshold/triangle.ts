// Zack's triangle method, with the roundings and the ties of scikit-image's `threshold_triangle`.
import type { Histogram } from "../../core/otsu.js";

/**
 * The bin that lies farthest below the line from the peak to the end of the longer tail. The centres
 * are whole numbers that rise, and any that they skip are empty bins.
 */
export function triangleCut({ counts, centers }: Histogram): number {
  const filled = Array.from(counts, (_, bin) => bin).filter((bin) => counts[bin] > 0);
  const peak = filled.reduce((best, bin) => (counts[bin] > counts[best] ? bin : best));
  const [first, top, last] = [filled[0], peak, filled.at(-1)!].map((bin) => centers[bin]);
  const [end, direction] = top - first < last - top ? [last, -1] : [first, 1];
  if (direction < 0) filled.reverse();
  const width = Math.abs(top - end);
  const norm = Math.sqrt(counts[peak] ** 2 + width ** 2);
  let [best, farthest, previous] = [0, -Infinity, -1];
  const visit = (x: number, count: number): void => {
    const distance = (counts[peak] / norm) * x - (width / norm) * count;
    if (distance > farthest) [best, farthest] = [x, distance];
  };
  for (const bin of filled) {
    const x = Math.abs(centers[bin] - end);
    // Of a run of empty bins, the one nearest the peak lies farthest below the line.
    if (x - 1 > previous) visit(x - 1, 0);
    if (bin === peak) break;
    visit(x, counts[bin]);
    previous = x;
  }
  return end + direction * best;
}

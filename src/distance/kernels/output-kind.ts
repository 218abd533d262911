/** What a transform writes for each cell. The host imports this file too. */
export const enum Output {
  Distance,
  /** The distance minus the one that the slot holds. */
  Difference,
  /** The distances, and a list of the pixel with the highest in each run of one label along x. */
  RunPeaks,
  Squared,
  Near,
  NotNear,
  /** The distance and the nearest site. */
  Voronoi,
  /** The nearest site if it is near, and else the pixel itself. */
  NearSite,
}

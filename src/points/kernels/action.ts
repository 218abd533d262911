/** What a search does with the points that it finds. The host imports this file too. */
export const enum Action {
  Neighbors,
  MeanDistance,
  Normal,
  Count,
  List,
  Link,
  Claim,
  /** The IDW of a map's pixel, and a point's height above its IDW. */
  Pixel,
  Height,
}

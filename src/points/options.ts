// The options of a tree's searches. `plan.ts` checks them against the queries.
import { finite, flag, length, limit, orElse, required, whole } from "../core/declarations.js";

export const MAX_K = 1024;

export const NEAREST_TO_OPTIONS = {
  /** How many of the nearest points to find for each query. */
  k: orElse(whole(1, MAX_K), 1),
  /** Leaves out points that are farther away than this. */
  maxDistance: length(),
  /** Searches faster by allowing distances of up to 1 + epsilon times the true ones. */
  epsilon: orElse(finite(0), 0),
};

export const SELF_OPTIONS = {
  /** Leaves each point out of its own neighbours when a cloud is searched from its own points. Its duplicates stay. */
  excludeSelf: flag(),
};

export const NEAREST_OPTIONS = {
  ...NEAREST_TO_OPTIONS,
  ...SELF_OPTIONS,
};

export const RADIUS_OPTIONS = {
  /** Finds the points that lie at this distance or nearer. */
  radius: required(length()),
};

export const COUNT_OPTIONS = {
  ...RADIUS_OPTIONS,
  ...SELF_OPTIONS,
};

export const LIST_OPTIONS = {
  /** Orders each list of neighbours by distance, and then by index. */
  sorted: flag(true),
  /** Returns each neighbour's distance as well as its index. */
  distances: flag(true),
};

export const WITHIN_OPTIONS = {
  ...COUNT_OPTIONS,
  /** Keeps only this many of the nearest neighbours of each query. */
  limit: limit(),
  ...LIST_OPTIONS,
};

export const WITHIN_OF_OPTIONS = {
  ...RADIUS_OPTIONS,
  ...LIST_OPTIONS,
};

export const ALONG_RAY_OPTIONS = {
  /** Considers the points that lie at this distance from the ray or nearer. */
  radius: required(length()),
};

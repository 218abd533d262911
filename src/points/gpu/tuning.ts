export const TUNING = {
  /** The most points in a leaf, unless they are in one place. A leaf's candidates fit one mask. */
  leafPoints: 32,
  /** Queries per workgroup. They share nothing, and small groups free their registers sooner. */
  lanes: 64,
  /** The list lengths that are compiled. A longer list would leave the registers. */
  listLengths: [1, 4, 8, 16, 32, 64],
  /** From this length on, a list keeps its positions in workgroup memory. The longest fills 16 KiB. */
  leastTagged: 8,
  /** A longer row has room for this many candidates a neighbour. With less, more queries walk twice. */
  candidateRoom: 2,
  /** The numbers of candidates that a workgroup's sort is compiled for. The last fills 16 KiB. */
  heldLengths: [512, 2048],
  /** Candidates take this much a point at most, or the second in all. */
  candidateBytes: 48,
  leastCandidateBytes: 2 ** 26,
  /** Where some list is longer than this, a workgroup sorts each: one invocation would hold up the rest. */
  longestHeap: 128,
  /** Coordinates of this many bits or fewer are a lattice, on which equal distances are common. */
  latticeBits: 20,
  /** A pass's first submission finds this many neighbours, or at worst tests this many points. */
  firstNeighbors: 2 ** 26,
  firstTests: 2 ** 32,
  /** Each submission takes queries from this many stretches of the cloud, so it meets its dense parts too. */
  bands: 128,
};

export const TUNING = {
  /**
   * The most points in a leaf, unless they coincide. A leaf's candidates then fit one 32-bit mask.
   */
  leafPoints: 32,
  /** Queries per workgroup. They share nothing, and small groups free their registers sooner. */
  lanes: 64,
  /** The list lengths for which variants are compiled. A longer list would not fit in registers. */
  listLengths: [1, 4, 8, 16, 32, 64],
  /** A search starts with this many points around the query for each place of its list, and at least so many. */
  windowPerPlace: 2,
  leastWindow: 8,
  /** A query that leaves more children for later than this is searched again without a stack. */
  stackDepth: 24,
  /** From this length on, a list keeps its positions in workgroup memory. The longest fills 16 KiB. */
  leastTagged: 8,
  /**
   * A longer row has space for this many candidates for each neighbour. With less, more queries
   * walk the tree twice.
   */
  candidateRoom: 2,
  /** The numbers of candidates that a workgroup's sort is compiled for. The last fills 16 KiB. */
  heldLengths: [512, 2048],
  /**
   * Candidates use at most this many bytes for each point, or the next number in all if that is
   * more.
   */
  candidateBytes: 48,
  leastCandidateBytes: 2 ** 26,
  /**
   * If any list is longer than this, each is sorted by a whole workgroup, because one slow
   * invocation would delay the rest.
   */
  longestHeap: 128,
  /** `within` notes the hits of this many leaves for each query. A query with more walks the tree twice. */
  notes: 10,
  /** Coordinates of this many bits or fewer are a lattice, on which equal distances are common. */
  latticeBits: 20,
  /** A pass's first submission finds this many neighbours, or at worst tests this many points. */
  firstNeighbors: 2 ** 26,
  firstTests: 2 ** 32,
  /**
   * Each submission takes its queries from this many ranges of the cloud, so that its time also
   * reflects the dense parts.
   */
  bands: 128,
};

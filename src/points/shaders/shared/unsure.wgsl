// The queries that float32 leaves open. Word 0 counts those that must be searched again, whose slots
// follow from word 2 on. Word 1 counts those whose rows only need ordering, listed from the end.
var<storage, read_write> unsure: array<atomic<u32>>;

fn unsurePlace(onlyOrder: bool, number: u32) -> u32 {
  return select(2u + number, arrayLength(&unsure) - 1u - number, onlyOrder);
}

fn listUnsure(onlyOrder: bool) {
  atomicStore(&unsure[unsurePlace(onlyOrder, atomicAdd(&unsure[u32(onlyOrder)], 1u))], slot);
}

// With LEFT_OVER, `nearby.wgsl` has run, and has flagged the workgroups that still have work.

#if LEFT_OVER
// The second word is the complement of a workgroup from which on all have. The flags follow.
var<storage> leftOver: array<u32>;

fn isDone(group: u32) -> bool {
  let last = arrayLength(&leftOver) - 1u;
  return group + 2u > last || (group < ~leftOver[1] && leftOver[min(group + 2u, last)] == 0u);
}
#else
fn isDone(group: u32) -> bool {
  return false;
}
#endif

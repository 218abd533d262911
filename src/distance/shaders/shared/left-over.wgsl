// With LEFT_OVER, `nearby.wgsl` has run, and has flagged the workgroups that still have work.

#if LEFT_OVER
var<storage> leftOver: array<u32>;

fn isDone(group: u32) -> bool {
  return group + 1u >= arrayLength(&leftOver) || leftOver[min(group + 1u, arrayLength(&leftOver) - 1u)] == 0u;
}
#else
fn isDone(group: u32) -> bool {
  return false;
}
#endif

// Where an invocation stands in a dispatch that the host may have folded into two dimensions.
// A folded dispatch has spare workgroups, so every pass checks its index.

const GROUP_SIZE = 256u;
const FOLDED_ROW = 32768u;
const NONE = 0xffffffffu;

struct Invocation {
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
}

fn groupIndex(group: vec3u) -> u32 {
  return group.x + group.y * FOLDED_ROW;
}

fn itemIndex(invocation: Invocation) -> u32 {
  return groupIndex(invocation.group) * GROUP_SIZE + invocation.lane;
}

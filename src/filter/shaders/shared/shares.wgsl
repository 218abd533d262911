// For passes whose few workgroups each take many cells, in turns.
#include "../../../gpu/shaders/shared/dispatch.wgsl"

struct Shares {
  cells: u32,
  groups: u32,
}
var<uniform> shares: Shares;

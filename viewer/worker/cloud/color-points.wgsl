// Colours each point on the engine's device, a texel a point. The twin of `HostCloud.paint`.

const CLUSTER = 0u;
const NORMAL = 2u;
const INFINITY = 0x7f800000u;

struct Picture {
  coloring: u32,
  selected: u32,
  noiseColor: u32,
}

@group(0) @binding(0) var<storage> picture: Picture;
@group(0) @binding(1) var<storage> palette: array<u32>;
@group(0) @binding(2) var<storage> labels: array<u32>;
// A colour for each point, or the normals' bits.
@group(0) @binding(3) var<storage> field: array<u32>;
@group(0) @binding(4) var colors: texture_storage_2d<rgba8unorm, write>;

fn colorOf(point: u32, label: u32) -> u32 {
  if picture.coloring == CLUSTER && label != 0u {
    return palette[(label - 1u) % arrayLength(&palette)];
  }
  if picture.coloring != NORMAL {
    return field[point];
  }
  let sizes = vec3u(field[3u * point], field[3u * point + 1u], field[3u * point + 2u]) & vec3u(0x7fffffffu);
  if sizes.x > INFINITY {
    return picture.noiseColor;
  }
  return dot(vec3u(255.0 * bitcast<vec3f>(sizes)), vec3u(1u, 0x100u, 0x10000u));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) texel: vec3u) {
  let width = textureDimensions(colors).x;
  let point = texel.y * width + texel.x;
  if texel.x >= width || point >= arrayLength(&labels) {
    return;
  }
  let label = labels[point];
  let color = colorOf(point, label);
  let isDimmed = picture.selected != 0u && label != picture.selected;
  let shown = select(color, (color >> 1u) & 0x7f7f7fu, isDimmed);
  textureStore(colors, texel.xy, vec4f(unpack4x8unorm(shown).rgb, 1.0));
}

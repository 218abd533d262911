// Colours a patch of a slice straight from the engine's buffers. The twin of `HOST_PAINTER.paint`.

const GREYS = 0u;
const EDGES = 2u;
const ON_SCALE = 3u;
const TERRITORIES = 4u;
const SCALE_COLORS = 256u;

// A step backward through the cells wraps around.
struct Picture {
  origin: u32,
  across: u32,
  down: u32,
  width: u32,
  height: u32,
  edge: u32,
  painting: u32,
  litCount: u32,
  peak: f32,
}

@group(0) @binding(0) var<storage> picture: Picture;
// Four pixels a word.
@group(0) @binding(1) var<storage> greys: array<u32>;
// The labels that are not dimmed, in order.
@group(0) @binding(2) var<storage> lit: array<u32>;
// The labels' colours, and then the scale's.
@group(0) @binding(3) var<storage> palette: array<u32>;
@group(0) @binding(4) var<storage> labels: array<u32>;
// Lengths, Voronoi regions, or the labels again.
@group(0) @binding(5) var<storage> field: array<u32>;

fn halved(color: u32) -> u32 {
  return (color >> 1u) & 0x7f7f7fu;
}

fn isEdge(cell: u32, place: vec2u) -> bool {
  let label = labels[cell];
  let edge = picture.edge;
  return (place.x >= edge && labels[cell - edge * picture.across] != label) ||
    (place.x + edge < picture.width && labels[cell + edge * picture.across] != label) ||
    (place.y >= edge && labels[cell - edge * picture.down] != label) ||
    (place.y + edge < picture.height && labels[cell + edge * picture.down] != label);
}

fn colorAt(cell: u32, place: vec2u) -> u32 {
  let pixel = place.y * picture.width + place.x;
  let grey = extractBits(greys[pixel / 4u], 8u * (pixel % 4u), 8u) * 0x010101u;
  let value = field[cell];
  let labelColors = arrayLength(&palette) - SCALE_COLORS;
  let color = palette[(value - 1u) % labelColors];
  if picture.painting == GREYS {
    return grey;
  }
  if picture.painting == EDGES {
    return select(grey, color, value != 0u && isEdge(cell, place));
  }
  if value == 0u {
    return halved(grey);
  }
  if picture.painting == ON_SCALE {
    // Bit patterns order as lengths do, and an infinity is safe among them.
    if value >= bitcast<u32>(picture.peak) {
      return palette[labelColors + SCALE_COLORS - 1u];
    }
    let step = u32(f32(SCALE_COLORS) * bitcast<f32>(value) / picture.peak);
    return palette[labelColors + min(step, SCALE_COLORS - 1u)];
  }
  return select(halved(color), color, labels[cell] != 0u);
}

fn isDimmed(label: u32) -> bool {
  var first = 0u;
  for (var count = picture.litCount; count > 1u; count -= count / 2u) {
    if lit[first + count / 2u] <= label {
      first += count / 2u;
    }
  }
  return picture.litCount > 0u && lit[first] != label;
}

// One triangle that covers the target.
@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(4.0 * vec2f(vec2u(corner & 1u, corner >> 1u)) - 1.0, 0.0, 1.0);
}

@fragment
fn paint(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  let place = vec2u(pixel.xy);
  let cell = picture.origin + place.y * picture.down + place.x * picture.across;
  let owner = select(labels[cell], field[cell], picture.painting == TERRITORIES);
  let color = colorAt(cell, place);
  return vec4f(unpack4x8unorm(select(color, halved(color), isDimmed(owner))).rgb, 1.0);
}

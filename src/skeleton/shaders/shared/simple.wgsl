// Tells which of the 32 pixels of a word are simple, which means that removing one alone changes no
// topology. Every variable holds one bit for each pixel. The including pass declares `remaining`.
//
// A voxel is simple if the foreground touches its surface in one piece, and the background too. The
// foreground's pieces are the components of a graph on the cube's 8 corners, which an edge links if
// the foreground touches it. The background's are those of a graph on the 6 faces, which an edge links
// if the foreground does not touch it. Both are counted by taking away one vertex after another and
// linking its neighbours: a component ends at each vertex that has no neighbour left.
#include "tiles.wgsl"

// The indices of the words to the left and to the right, and for each a mask that is 0 beyond the block.
fn wordsBeside(at: vec3u) -> vec4u {
  let word = indexIn(block.size, at);
  let exists = vec2(at[2] > 0u, at[2] + 1u < block.size[2]);
  return vec4u(word - u32(exists.x), word + u32(exists.y), vec2u(exists) * NONE);
}

// The neighbours to the left of the pixels of a word, the pixels, and the neighbours to the right.
fn rowOf(left: u32, own: u32, right: u32) -> vec3u {
  return vec3u((own << 1u) | (left >> 31u), own, (own >> 1u) | (right << 31u));
}

fn rowBeside(place: vec3u, slices: i32, rows: i32) -> vec3u {
  let at = place + block.before + vec3u(vec3i(slices, rows, 0));
  if any(at >= block.size) {
    return vec3u();
  }
  let beside = wordsBeside(at);
  return rowOf(remaining[beside.x] & beside.z, remaining[indexIn(block.size, at)], remaining[beside.y] & beside.w);
}

// The other rows around a word: up, down, back and front, and the four between those.
struct Rows {
  up: vec3u,
  down: vec3u,
#if VOLUME
  back: vec3u,
  front: vec3u,
  ub: vec3u,
  db: vec3u,
  uf: vec3u,
  df: vec3u,
#endif
}

fn rowsAround(place: vec3u) -> Rows {
  return Rows(
    rowBeside(place, 0, -1),
    rowBeside(place, 0, 1),
#if VOLUME
    rowBeside(place, -1, 0),
    rowBeside(place, 1, 0),
    rowBeside(place, -1, -1),
    rowBeside(place, -1, 1),
    rowBeside(place, 1, -1),
    rowBeside(place, 1, 1),
#endif
  );
}

// Whether at least one, and at least two, of some bits are set.
fn tally(count: vec2u, bits: u32) -> vec2u {
  return count | vec2u(bits, count.x & bits);
}

fn tallyRow(count: vec2u, row: vec3u) -> vec2u {
  return tally(tally(tally(count, row.x), row.y), row.z);
}

fn tallyFour(count: vec2u, bits: vec4u) -> vec2u {
  return tally(tallyRow(count, bits.xyz), bits.w);
}

// Whether a graph has one component. Its last vertices are a, b, c and d, with the links from a to the
// others, and then bc, bd and cd. `ended` tallies the components that have ended before.
fn isOnePiece(ended: vec2u, vertices: vec4u, fromA: vec3u, others: vec3u) -> u32 {
  let links = others | (fromA.xxy & fromA.yzz);
  let cd = links.z | (links.x & links.y);
  let linked = vec4u(fromA.x | fromA.y | fromA.z, links.x | links.y, cd, 0u);
  let count = tallyFour(ended, vertices & ~linked);
  return count.x & ~count.y;
}

fn withTwoNeighbours(own: vec3u, rows: Rows) -> u32 {
  var count = tallyRow(tallyRow(tally(vec2u(own.x, 0u), own.z), rows.up), rows.down);
#if VOLUME
  count = tallyRow(tallyRow(tallyRow(count, rows.back), rows.ub), rows.db);
  count = tallyRow(tallyRow(tallyRow(count, rows.front), rows.uf), rows.df);
#endif
  return count.y;
}

// The faces are left, right, up, down, back and front. Edges and corners have their initials.
fn simpleAmong(own: vec3u, rows: Rows) -> u32 {
  // Left, right, up and down.
  let faces = vec4u(own.xz, rows.up.y, rows.down.y);
#if VOLUME
  // The edges that the foreground touches: lu, ld, ru and rd; and those of `faces` with b and with f.
  let sides = faces.xxyy | faces.zwzw | vec4u(rows.up.x, rows.down.x, rows.up.z, rows.down.z);
  let b = faces | vec4u(rows.back.y) | vec4u(rows.back.xz, rows.ub.y, rows.db.y);
  let f = faces | vec4u(rows.front.y) | vec4u(rows.front.xz, rows.uf.y, rows.df.y);

  // The back and the front are taken away first.
  let loneBack = b.x & b.y & b.z & b.w & ~rows.back.y;
  let loneFront = f.x & f.y & f.z & f.w & ~rows.front.y;
  let oneBackground = isOnePiece(
    tally(vec2u(loneBack, 0u), loneFront),
    ~faces,
    ~(vec3u(NONE, sides.xy) & (b.xxx | b.yzw) & (f.xxx | f.yzw)),
    ~(vec3u(sides.zw, NONE) & (b.yyz | b.zww) & (f.yyz | f.zww))
  );

  // The corners luf, ldb, rub and rdf are taken away first, which leaves lub, ldf, ruf and rdb.
  let alongY = vec4u(f.x, b.x, b.y, f.y);
  let alongX = vec4u(f.z, b.w, b.z, f.w);
  let loneCorners = vec4u(rows.uf.x, rows.db.x, rows.ub.z, rows.df.z) & ~(sides | alongY | alongX);
  let oneForeground = isOnePiece(
    tallyFour(vec2u(), loneCorners),
    vec4u(rows.ub.x, rows.df.x, rows.uf.z, rows.db.z) | sides | alongY.yxwz | alongX.zwxy,
    (vec3u(sides.xx, b.x) & vec3u(f.xz, b.w)) | (vec3u(sides.yz, b.y) & b.xzz),
    (vec3u(f.x, sides.yz) & vec3u(f.z, b.wy)) | (vec3u(f.y, sides.ww) & f.wwy)
  );
  return oneBackground & oneForeground;
#else
  // In an image, a pixel is simple if exactly one run of foreground starts on the ring around it.
  let starts = tallyFour(vec2u(), ~faces & (vec4u(rows.up.x, rows.down.z, rows.up.z, rows.down.x) | faces.zwyx));
  return starts.x & ~starts.y;
#endif
}

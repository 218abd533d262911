// One page of a mask with a byte for each pixel.
var<storage, read_write> mask: array<atomic<u32>>;

// Does nothing for a pixel of another page.
fn setPixel(pixel: u32) {
  if pixel / 4u < arrayLength(&mask) {
    atomicOr(&mask[pixel / 4u], 1u << (8u * (pixel % 4u)));
  }
}

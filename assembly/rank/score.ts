import { allocate, allocateFilled, releaseScratch } from "../memory/arena";

// Scratch of a call, from low addresses to high:
//
//   | weights: i16, padded with zeros to whole vectors | features: u8, row by row | scores: i32 |
//
// A row's last vector runs on into the next row, where it meets only the padding.

const LANES: u32 = 8;

let weights: usize = 0;
let features: usize = 0;

/** Makes room for a table of features. Returns where its weights go. */
export function openFeatures(rows: u32, width: u32): usize {
  releaseScratch();
  weights = allocateFilled(<u64>(width + LANES) * sizeof<i16>(), 0);
  features = allocate(<u64>rows * width);
  return weights;
}

export function featureRows(): usize {
  return features;
}

/** Returns the address of each row's weighted sum, which lasts until the next call. */
export function scoreFeatures(rows: u32, width: u32): usize {
  const scores = allocate(<u64>rows * sizeof<i32>());
  for (let row: u32 = 0; row < rows; row++) {
    const values = features + row * width;
    let sums = i32x4.splat(0);
    for (let column: u32 = 0; column < width; column += LANES) {
      const products = i32x4.dot_i16x8_s(v128.load8x8_u(values + column), v128.load(weights + column * sizeof<i16>()));
      sums = i32x4.add(sums, products);
    }
    const low = i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1);
    store<i32>(scores + row * sizeof<i32>(), low + i32x4.extract_lane(sums, 2) + i32x4.extract_lane(sums, 3));
  }
  return scores;
}

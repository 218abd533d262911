// Known answers for the generated inputs, and the milliseconds that CUDA libraries took for them on
// one H100 80GB HBM3, with the data on the GPU. BKE and BUF are YACCLAB's, and do not number their
// labels. PBA+ had its best band setting for each row, and cuBQL its best builder. Tuned cuBQL has its
// points in tree order and its candidates in registers, and does not order ties.

/** 8192² and 512³, at the fullest connectivity: grain, density, 2D count, BKE, 3D count, BUF. */
export const LABELLING = [
  [1, 0.1, 4_294_433, 0.55, 1_684_945, 2.17],
  [1, 0.5, 217_324, 1.25, 6, 4.35],
  [1, 0.9, 1, 1.04, 1, 2.5],
  [4, 0.1, 268_629, 0.55, 28_293, 1.33],
  [4, 0.5, 14_158, 0.97, 1, 3.1],
  [4, 0.9, 1, 1.02, 1, 2.63],
  [16, 0.1, 16_880, 0.5, 528, 0.97],
  [16, 0.5, 943, 0.79, 1, 1.68],
  [16, 0.9, 1, 0.98, 1, 1.95],
].map(([grain, density, count2, BKE, count3, BUF]) => ({
  grain,
  density,
  2: { facts: { count: count2 }, reference: { BKE } },
  3: { facts: { count: count3 }, reference: { BUF } },
}));

/** 8192² and 512³: grain, density, 2D largest distance, PBA+, 3D largest distance, PBA+. */
export const DISTANCE = [
  [1, 0.0001, 224.829, 2.73, 41, 5.64],
  [1, 0.01, 26.249, 3.43, 8.367, 7.54],
  [1, 0.5, 3, 5.49, 2, 6.17],
  [16, 0.5, 34.928, 6.02, 22.627, 5.53],
].map(([grain, density, largest2, time2, largest3, time3]) => ({
  grain,
  density,
  2: { facts: { largest: largest2 }, reference: { "PBA+": time2 } },
  3: { facts: { largest: largest3 }, reference: { "PBA+": time3 } },
}));

/** Build and search with k = 16. */
export const NEAREST = [
  ["uniform", 1e6, 0.0109858, 6.9],
  ["scan", 1e6, 0.16319813, 6.9],
  ["uniform", 1e7, 0.00508054, 17.5, "tuned cuBQL"],
  ["scan", 1e7, 0.05257841, 66.8],
].map(([cloud, size, mean, time, peer = "cuBQL"]) => ({
  cloud,
  size,
  facts: { mean },
  reference: { [peer]: time },
}));

/** Build and search, unsorted and without distances. */
export const WITHIN = [
  {
    cloud: "uniform",
    size: 1e6,
    radius: 0.02,
    facts: { pairs: 33_746_176 },
    reference: { PCL: 4.5 },
  },
  { cloud: "scan", size: 1e6, radius: 0.1, facts: { pairs: 112_266_272 } },
  { cloud: "uniform", size: 1e7, radius: 0.009, reference: { PCL: 49.8 } },
];

export const CLUSTER = [
  { cloud: "uniform", size: 1e6, radius: 0.008, facts: { count: 247_373 } },
  { cloud: "uniform", size: 1e7, radius: 0.0037 },
];

// The GPU's rows on real data, mirrored up to size. The figures of CUDA codes are for an H100.
import { hasJobFile } from "./mirrored.js";

const NUCLEI = ["plate/site_D.tif", 31];
const ELECTRODE = ["electrode.tif", 0];
const SURVEY = "ground/sample-11.laz";

export function realRows(scale) {
  if (!hasJobFile(SURVEY)) return [];
  const [image, volume] = [8192, 512].map((side, at) =>
    Array(2 + at).fill(Math.round(side * scale ** (1 / (2 + at)))),
  );
  const onGrid = (job, title, shape, source, reference) => ({
    name: `${job} real ${title}`,
    group: `${job} real`,
    job,
    input: ["mirroredMask", shape, ...source],
    items: shape.reduce((pixels, side) => pixels * side),
    peer: "CuPy",
    reference,
  });
  const items = Math.round(9_730_560 * scale);
  const onSurvey = (title, isFloat64, reference) => ({
    name: `nearest real ${title}`,
    group: `nearest real ${title}`,
    job: "nearest",
    input: ["mirroredCloud", items, SURVEY, isFloat64],
    options: { k: 16 },
    items,
    reference,
  });
  return [
    onGrid("label", "nuclei", image, NUCLEI, { BKE: 0.58 }),
    onGrid("label", "electrode", volume, ELECTRODE, { BKE: 2 }),
    onGrid("distance", "nuclei", image, NUCLEI, { "PBA+": 6.02 }),
    onGrid("distance", "nuclei, inverted", image, [...NUCLEI, true], { "PBA+": 4.34 }),
    onGrid("distance", "electrode", volume, ELECTRODE, { "PBA+": 6.6 }),
    onSurvey("survey", false, { "tuned cuBQL": 12 }),
    onSurvey("survey in float64", true),
  ];
}

// The surveys that the recipes of docs/terrain.md read, generated.
import { transform } from "vicinal";
import { writeCloud } from "vicinal/node";
import { site, writeSite } from "../../bench/site.js";
import { poseOf } from "../support/poses.js";

/** A cone of 12 m radius and 6 m height, which holds 905 m³, beside a pit of 75 m³. */
function stockpile(x, y) {
  const cone = (u, v, radius, height) =>
    height * Math.max(1 - Math.hypot(x - u, y - v) / radius, 0);
  return cone(18, 22, 12, 6) - cone(38, 36, 6, 2);
}

export async function writeSurveyInputs(path) {
  await writeSite(path("flight"), 2, 18_000, 60);
  await writeCloud(path("yard-may.laz"), site(15_000, 50, { isBare: true }));
  await writeCloud(
    path("yard-june.laz"),
    site(15_000, 50, { isBare: true, seed: 1, lift: stockpile }),
  );
  await writeCloud(path("west.laz"), site(25_000, 90, { seed: 5 }));
  const east = site(25_000, 90, { seed: 6, left: 25 });
  await writeCloud(
    path("east.laz"),
    transform(east, poseOf(115, [30, -20, 4], [500_070, 5_400_045])),
  );
}

// A user's program on the CPU, which is compiled and run where the package is installed.
import { buildOctree, distanceTransform, type Grid, label, openCpu, toImageData } from "vicinal";
import { decodeGrid, encodeImage } from "vicinal/io";
import { readGrid } from "vicinal/node";

const image = await readGrid("cells.png");
const labels: Grid<Uint32Array> = (await label(image)).labels;
const distances: Float32Array = (await distanceTransform(image)).data;
const picture = await decodeGrid(await encodeImage(toImageData(labels)), { channel: 0 });

const tree = await buildOctree(Float32Array.of(0, 0, 0, 3, 4, 0));
const nearest = await tree.nearest("self", { excludeSelf: true });
const saved = new Blob([await tree.toBytes()]);

// Large enough to start the workers, whose script must be in the package too.
using engine = await openCpu({ threads: 2 });
const large = await engine.label({ data: new Uint8Array(2 ** 20).fill(1), shape: [1024, 1024] });

// @ts-expect-error The types are real: there is no such connectivity.
const refusal = await label(image, { connectivity: 5 }).catch((error) => error.code);

console.log(
  JSON.stringify({
    labels: [...labels.data],
    distances: [...distances],
    picture: picture.shape,
    nearest: [...nearest.distances],
    saved: saved.size,
    large: large.count,
    refusal,
  }),
);

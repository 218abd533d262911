import { checkMesh, type Mesh } from "../../core/mesh.js";
import { type CallOptions, checkOptions } from "../../core/options.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { buildTree } from "../../mesh/cpu/build.js";
import { CpuMeshTree } from "../../mesh/cpu/tree.js";
import { kernels } from "../../mesh/kernels.generated.js";
import type { MeshTree } from "../../mesh/tree.js";

/** With fewer triangles than this, one thread finishes before the workers could start to help. */
const MANY_TRIANGLES = 2 ** 17;

export async function buildMeshTree(
  cpu: CpuCaller,
  input: Mesh,
  options?: CallOptions<never>,
): Promise<MeshTree> {
  const mesh = checkMesh(input);
  checkOptions("buildMeshTree", options, []);
  const built: MeshTree[] = [];
  try {
    await cpu.run(kernels, mesh.indices.length >= 3 * MANY_TRIANGLES, options, async (job) =>
      built.push(new CpuMeshTree(cpu, job, await buildTree(job, mesh))),
    );
    return built[0];
  } catch (error) {
    built[0]?.dispose();
    throw error;
  }
}

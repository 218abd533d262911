import type { CallOptions } from "../../core/options.js";
import type { Elsewhere, MeshIn } from "../../core/places.js";
import type { MeshTree } from "../../mesh/tree.js";

export type MeshTreeIn<P> = P extends Elsewhere ? P["meshTree"] : MeshTree;

export interface MeshTreeOperation<P> {
  /** A tree of a mesh's triangles, for nearest points, rays and the inside. It keeps a copy of the mesh. */
  buildMeshTree(mesh: MeshIn<P>, options?: CallOptions<never>): Promise<MeshTreeIn<P>>;
}

// What the host tells the LAZ kernels.

export let isWriting: bool = false;
/** The bytes of a point's record, and those of them that its point format defines. */
export let stride: u32 = 0;
export let standardBytes: u32 = 0;
export let pointFormat: u32 = 0;
/** Where in a slot the compressed chunk lies. */
export let packedOffset: usize = 0;
/** The part of a thread's scratch, before the models, in which a writer's layers wait. */
export let roomBytes: usize = 0;
/** The address of a byte for each 16 × number of returns + return number: its context. */
export let returnContexts: usize = 0;
/** The address of the descriptions of the fields that have columns, and their number. */
export let fields: usize = 0;
export let fieldCount: u32 = 0;
/** The address of six float64 values: the scale of x, y and z, and then their offsets. */
export let lattice: usize = 0;
/** Where in a slot the column of interleaved xyz lies, and its type. */
export let positionsOffset: usize = 0;
export let isFloat64: bool = false;

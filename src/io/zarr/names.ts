/** A folder that has one of these files is a Zarr array or group. */
export const ZARR_METADATA = ["zarr.json", ".zarray", ".zgroup"];

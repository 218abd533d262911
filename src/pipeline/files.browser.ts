import { filesOf } from "./given-files.js";

/** A browser has no files but those that the caller's functions give. */
export const defaultFiles = filesOf({});

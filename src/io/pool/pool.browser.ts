import { through } from "../codecs/platform.browser.js";
import { INLINE_POOL } from "./inline.js";
import type { Compress, AcquirePool } from "./pool.js";

export const acquirePool: AcquirePool = () => INLINE_POOL;

export const compress: Compress = (parts, wrapping) =>
  through(parts, new CompressionStream(wrapping));

/** Recognises a file's content later without keeping it. */
import { withUnixEndings } from "../../domain/change/Diff.ts"

/** A larger file gets no fingerprint. */
export const MOST_BYTES = 4 * 1024 * 1024

/** Line endings do not count, since git may convert them. `node:crypto` is loaded late because most events need none. */
export const fromBytes = (bytes: Uint8Array): string =>
  process
    .getBuiltinModule("node:crypto")
    .createHash("sha1")
    .update(withUnixEndings(bytes), "latin1")
    .digest("base64url")
    .slice(0, 12)

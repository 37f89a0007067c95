/** Reads part of a file, and gives fewer bytes than `length` at its end. */
export type ReadAt = (offset: number, length: number) => Uint8Array

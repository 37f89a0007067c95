/** Reads part of an open file. At the end of the file it returns fewer bytes than `length`. */
export type ReadAt = (offset: number, length: number) => Uint8Array

/** Limits on sizes and times. Input past one is refused. docs/failures.md lists them for users. */

const MIB = 1024 * 1024

export const artifactBytes = 32 * MIB
export const artifactDepth = 64
export const eventBytes = 32 * MIB
export const pathsPerChange = 100_000
export const untrackedFilesWatched = 5_000
export const groupSize = 10_000
export const evidenceCommandsPerCall = 50
export const evidenceCommandMillis = 5_000
export const evidenceOutputBytes = 4 * MIB
export const verifyMillis = 20_000
export const judgedFileBytes = 64 * MIB
export const gitOutputBytes = 64 * MIB
export const gitMillis = 60_000

/** Past these, the search for leftovers goes on and reports what it left out. */
export const searchedFileBytes = 8 * MIB
export const searchedTreeBytes = 256 * MIB
export const searchedChangeBytes = 64 * MIB
export const searchedChangeFiles = 2_000
export const searchInHookMillis = 3_000

/** A host gives the hook 10 seconds. Waiting for the event and then judging it must both fit in that. */
export const hookGitMillis = 5_000
export const untrackedSearchMillis = 3_500
export const hookMillis = 7_000
export const eventMillis = 2_000

export const inMebibytes = (bytes: number): string => `${bytes / MIB} MiB`

/** A change alters a manifest's dependencies or its own version: a lockfile that does not agree is left over. */
import * as Parts from "../../paths/Parts.ts"
import * as Text from "../../Text.ts"
import { FORMATS, type LockfileFormat } from "../packages/Lockfiles.ts"
import * as Manifest from "../packages/Manifest.ts"
import { type EditedFile, type LeftoverKind, lineAt, type Search, type Sighting } from "../Search.ts"
import type * as TreeListing from "../TreeListing.ts"
import type { TextFile } from "../text/TextFile.ts"

interface Disagreement {
  /** Its offset in the package's entry, or -1 if the entry has no line for it. */
  readonly offset: number
  readonly why: string
}

/** Normalizes a package's name. The lockfiles' patterns ignore case, and Python treats `-`, `_` and `.` alike. */
const normalized = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-")

const isSame = (left: Manifest.Dependency, right: Manifest.Dependency): boolean =>
  left.name === right.name && left.spec === right.spec

const shown = ({ name, spec }: Manifest.Dependency): string => Text.quote(`${name} ${spec}`.trim(), 100)

/**
 * Finds where a lockfile's entry disagrees with what the change did to the manifest. `now` is the manifest in the
 * searched tree, which for an audit is newer than `after`: an edit that was undone since is ignored.
 */
const disagreementsIn = (
  entry: string,
  format: LockfileFormat,
  cause: string,
  { before, after, now }: Readonly<Record<"before" | "after" | "now", Manifest.Manifest>>,
): ReadonlyArray<Disagreement> => {
  const offsetOf = (dependency: Manifest.Dependency): number =>
    entry.search(new RegExp(format.dependency(dependency), "im"))
  const isIn = ({ dependencies }: Manifest.Manifest, dependency: Manifest.Dependency): boolean =>
    dependencies.some((each) => isSame(each, dependency))
  // A lockfile that lacks the dependencies that did not change is another package's, or is in a form that we cannot
  // read.
  const kept = now.dependencies.filter((each) => isIn(before, each))
  if (kept.filter((each) => offsetOf(each) >= 0).length < kept.length / 2) return []

  const manifest = Text.fileName(cause)
  const earlierFor = (dependency: Manifest.Dependency): Manifest.Dependency | undefined =>
    before.dependencies.find(({ name }) => name === dependency.name)
  // If the lockfile did not have the old version either, an override decides it.
  const followedTheManifest = (earlier: Manifest.Dependency | undefined): boolean => !earlier || offsetOf(earlier) >= 0
  const wanted = after.dependencies.filter(
    (each) => !isIn(before, each) && isIn(now, each) && offsetOf(each) < 0 && followedTheManifest(earlierFor(each)),
  )
  const dropped = before.dependencies.filter(({ name }) =>
    [after, now].every(({ dependencies }) => dependencies.every((each) => normalized(each.name) !== normalized(name))),
  )
  const version = format.version?.exec(entry)
  const isOldVersion = before.version !== after.version && now.version !== undefined && version?.[1] !== now.version
  return [
    ...wanted.map((dependency) => ({
      offset: offsetOf(earlierFor(dependency) ?? dependency),
      why: `${manifest} now asks for ${shown(dependency)}, which this lockfile does not have`,
    })),
    ...(format.listsOnlyDirect ? dropped.filter((each) => offsetOf(each) >= 0) : []).map((dependency) => ({
      offset: offsetOf(dependency),
      why: `${manifest} no longer asks for ${Text.quote(dependency.name, 100)}`,
    })),
    ...(version && isOldVersion
      ? [{ offset: version.index, why: `${manifest} now has the version ${Text.quote(now.version ?? "", 40)}` }]
      : []),
  ]
}

const searchFor = (cause: string, before: Manifest.Manifest, after: Manifest.Manifest, lockName: string): Search => {
  let now: Manifest.Manifest | undefined
  let lock: TextFile | undefined
  const folder = Parts.folderOf(cause).slice(Parts.folderOf(lockName).length).replace(/^\//, "")
  const sightingsIn = (file: TextFile, current: Manifest.Manifest, format: LockfileFormat): ReadonlyArray<Sighting> => {
    const pattern = format.entry?.({ name: current.name ?? "", folder })
    const entry = new RegExp(pattern ?? String.raw`[\s\S]*`, "im").exec(file.text())
    // With no entry to go by, a lockfile further up may not cover this package at all.
    const mayNotCoverIt = pattern === undefined && folder !== "" && before.dependencies.length === 0
    if (entry === null || mayNotCoverIt) return []
    return disagreementsIn(entry[0], format, cause, { before, after, now: current }).map(({ offset, why }) => {
      const start = entry.index + Math.max(0, offset)
      const linesUpToIt = file
        .text()
        .slice(0, start + 1)
        .split("\n")
      return { ...lineAt(file, linesUpToIt.length - 1), cause, why }
    })
  }
  return {
    phrases: [],
    files: [cause, lockName],
    see: (file) => {
      if (file.name === cause) now = Manifest.read(cause, file.text())
      else lock = file
    },
    sightings: () =>
      FORMATS.filter(({ file }) => file === Parts.basename(lockName))
        .map((format) => (lock && now ? sightingsIn(lock, now, format) : []))
        .find(({ length }) => length > 0) ?? [],
  }
}

/** Returns the lockfiles in the nearest folder that has any: a workspace keeps one for all its packages. */
const lockfilesOf = (manifest: string, listing: TreeListing.TreeListing): ReadonlyArray<string> => {
  const names = new Set(
    FORMATS.filter((format) => format.manifest === Parts.basename(manifest)).map(({ file }) => file),
  )
  return (
    [...Parts.foldersAbove(manifest), ""]
      .map((folder) => [...names].map((name) => Parts.inFolder(folder, name)).filter(listing.has))
      .find(({ length }) => length > 0) ?? []
  )
}

const manifestsOf = ({ name, before, after }: EditedFile) => ({
  before: Manifest.read(name, before?.text()),
  after: Manifest.read(name, after?.text()),
})

export const staleLockfiles: LeftoverKind = ({ files, listing }) =>
  files.flatMap((file) => {
    const { before, after } = manifestsOf(file)
    if (before === undefined || after === undefined || file.after?.purpose === "data") return []
    if (Manifest.needTheSameLockfile(before, after)) return []
    return lockfilesOf(file.name, listing).map((lockName) => searchFor(file.name, before, after, lockName))
  })

/** Returns the lockfiles whose manifests changed, but in nothing that a lockfile records. They need no edit. */
export const unaffected = (files: ReadonlyArray<EditedFile>, listing: TreeListing.TreeListing): ReadonlySet<string> => {
  const spared = new Set<string>()
  const affected = new Set<string>()
  for (const file of files.filter(({ name }) => Manifest.isManifest(name))) {
    const { before, after } = manifestsOf(file)
    const isSpared = before !== undefined && after !== undefined && Manifest.needTheSameLockfile(before, after)
    for (const name of lockfilesOf(file.name, listing)) (isSpared ? spared : affected).add(name)
  }
  return new Set([...spared].filter((name) => !affected.has(name)))
}

/** What the tools share: common schema fields, the folder that a call is about, and which file a path means there. */

import * as Path from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Location from "../../domain/artifact/Location.ts"
import type { Partner } from "../../domain/artifact/Workspace.ts"
import * as Key from "../../domain/Key.ts"
import * as Listing from "../../domain/rules/Listing.ts"
import * as Text from "../../domain/Text.ts"
import * as Assessment from "../../domain/verdict/Assessment.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import * as Wording from "../../domain/verdict/Wording.ts"
import { Assessor } from "../../services/assess/Assessor.ts"
import * as HiddenArtifact from "../../services/gate/HiddenArtifact.ts"
import * as MistypedPaths from "../../services/gate/MistypedPaths.ts"
import type { GitError } from "../../services/git/GitError.ts"
import { Repository } from "../../services/git/Repository.ts"
import { withCurrentPairs } from "../../services/history/CurrentPairs.ts"
import { Disk } from "../../services/system/Disk.ts"
import * as Log from "../../services/system/Log.ts"
import * as Notes from "../../services/workspace/Notes.ts"
import type { Place } from "../../services/workspace/RootLocator.ts"
import { Rulebook } from "../../services/workspace/Rulebook.ts"
import * as Viewpoint from "../../services/workspace/Viewpoint.ts"
import { ArtifactAbsent, type LoadError } from "../../services/workspace/WorkspaceLoader.ts"
import * as NamedFiles from "../NamedFiles.ts"
import { cutFields, type Shortener } from "./Budget.ts"

const pathText = (description: string): Schema.Codec<string> =>
  Schema.String.annotate({ description }).check(Schema.isMinLength(1), Schema.isMaxLength(4_096))

export const path = pathText("A file, relative to the repository root, or absolute")
export const cwd = Schema.optionalKey(pathText("A folder in another worktree or package, to ask about that one"))

export const OneFile = Schema.Struct({ path, cwd })

export const commonFields = {
  notes: Schema.Array(Schema.String).annotate({
    description: "Paths that do not exist, the age of mined evidence, and flaws in the artifact",
  }),
  ...cutFields,
}

const PartnerDetail = Schema.Struct({
  path: Schema.String,
  source: Assessment.Source,
  basis: Schema.String.annotate({ description: "The rule's kind, with its strength or counts" }),
})

/** What the two tools about one file both say. */
export const fileFields = {
  path: Schema.String,
  exists: Schema.Boolean,
  nearest: Schema.optionalKey(
    Schema.String.annotate({ description: "If it does not exist, the file that was likely meant" }),
  ),
  partnerDetails: Schema.Array(PartnerDetail),
  rules: Schema.Array(Schema.String).annotate({
    description: "The one-way rules, generators, waivers and dismissals that name it",
  }),
}

/**
 * Says whether a path exists. If not, it gives a note with the nearest name. `upshot` tells the reader what that means
 * for the answer.
 */
const absence = Effect.fnUntraced(function* (path: string, kind: "file" | "folder", base: string, upshot: string) {
  const disk = yield* Disk
  if (yield* disk.lstat(path)) return { exists: true, notes: [] }
  const found = yield* MistypedPaths.nearest(path, kind)
  const nearest = found && Key.relativeTo(base, found)
  const offer = nearest ? ` The nearest name is ${Text.fileName(nearest)}.` : ""
  const note = `No such ${kind}: ${Text.fileName(Key.relativeTo(base, path))} does not exist, ${upshot}.${offer}`
  return { exists: false, ...(nearest ? { nearest } : {}), notes: [note] }
})

/** Finds the folder that a call is about, and its rules. `given` is the call's `cwd` argument. */
export const open = Effect.fnUntraced(function* (sessionFolder: string, given: string | undefined) {
  const rulebook = yield* Rulebook
  const place = given === undefined ? rulebook.start : yield* rulebook.place(Path.resolve(sessionFolder, given))
  const home = yield* rulebook.rulesAt(place)
  const base = home?.root ?? place.checkout ?? place.folder
  const view = yield* Viewpoint.from(sessionFolder)
  const { notes } = yield* absence(place.folder, "folder", base, "so this answer is for the folder above it")
  return {
    place,
    home,
    base,
    view,
    locate: (name: string): Effect.Effect<string, never, Disk> => NamedFiles.locate(base, place, name),
    /** An answer's notes: any doubt about `cwd`, then these. */
    notesWith: (...own: ReadonlyArray<string>): ReadonlyArray<string> => [...notes, ...own],
  }
})

/**
 * The rules for a folder. If there are none, the error says where they are: hidden by a sparse checkout, or in a
 * monorepo's packages.
 */
export const requireRules = (
  place: Place,
): Effect.Effect<RuleSet, GitError | LoadError | HiddenArtifact.ArtifactHidden, Disk | Repository | Rulebook> =>
  Effect.catchTag(
    Rulebook.use((rulebook) => rulebook.requireRules(place)),
    "ArtifactAbsent",
    Effect.fnUntraced(function* (absent) {
      const repository = yield* Repository
      const { checkout, folder } = place
      if (checkout === undefined) return yield* absent
      const elsewhere = (yield* Effect.catchTag(
        repository.artifacts(checkout),
        "GitError",
        Log.noting("the tracked artifacts", []),
      ))
        .map((name) => Location.rootOf(Key.toHost(checkout, name)))
        .filter((root) => !Key.isWithin(root, folder))
      const hidden = yield* HiddenArtifact.find(checkout, [folder])
      return yield* hidden ?? new ArtifactAbsent({ path: absent.path, elsewhere })
    }),
  )

export const notesOn = (
  rules: RuleSet,
  reader: Wording.Invocation,
): Effect.Effect<ReadonlyArray<string>, never, Assessor | Notes.NotesServices> =>
  Assessor.use((assessor) => Effect.flatMap(assessor.freshnessOf(rules), (age) => Notes.onRules(rules, age, reader)))

export const versionOf = (rules: RuleSet | undefined): string | null =>
  rules?.workspace.version == null ? null : Text.excerpt(rules.workspace.version, 40)

/** Gathers what the two tools about one file both need. */
export const aboutFile = Effect.fnUntraced(function* (input: typeof OneFile.Type, sessionFolder: string) {
  const assessor = yield* Assessor
  const rulebook = yield* Rulebook
  const { base, view, locate, notesWith } = yield* open(sessionFolder, input.cwd)
  const { path, place } = yield* rulebook.resolve(yield* locate(input.path))
  const rules = yield* withCurrentPairs(yield* requireRules(place))
  const key = Key.fromHost(rules.root, path)
  if (key === undefined) return yield* new ArtifactAbsent({ path })
  const partners = (yield* assessor.livePartners(rules, key)).map((partner: Partner): typeof PartnerDetail.Type => ({
    path: Wording.pathOf(base, rules, partner.key),
    source: Assessment.sourceOf(partner.origin),
    basis: Wording.basisOf(partner),
  }))
  const show = (pattern: string): string => Text.fileName(Wording.pathOf(base, rules, pattern))
  // Fragility and groups have fields of their own.
  const recorded = Listing.about(rules.workspace.recorded, key, yield* Clock.currentTimeMillis, show)
    .filter(({ kind }) => kind !== "fragile" && kind !== "group")
    .map(Listing.sentence)
  const { notes, ...existence } = yield* absence(path, "file", base, "so it is taken as new")
  const sent = Text.cap(input.path, 1_000)

  /** The shared fields at one level of detail, and their lines in the text. */
  const shorten = (cut: Shortener) => {
    const partnerDetails = cut.list(partners, cut.entries)
    const sentences = cut.list(recorded, cut.detail.partners).map((sentence) => cut.text(sentence, 2))
    return {
      fields: { path: sent, ...existence, partnerDetails, rules: sentences },
      partnerLines: partnerDetails.map(({ path, basis }) => `- ${Text.fileName(path)} (${basis})`),
      ruleLines: sentences.length === 0 ? [] : ["Recorded rules:", ...sentences.map((sentence) => `- ${sentence}`)],
    }
  }
  const name = Text.fileName(sent)
  return { rules, key, name, partners, recorded, shorten, notes: notesWith(...notes, ...(yield* notesOn(rules, view))) }
})

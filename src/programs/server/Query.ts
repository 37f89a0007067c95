/** What the tools share: where a call stands, and which file a path means from there. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Location from "../../domain/artifact/Location.ts"
import type { Partner } from "../../domain/artifact/Workspace.ts"
import * as Key from "../../domain/Key.ts"
import * as Text from "../../domain/Text.ts"
import * as Assessment from "../../domain/verdict/Assessment.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import * as Wording from "../../domain/verdict/Wording.ts"
import { Repository } from "../../services/git/Repository.ts"
import { Assessor } from "../../services/rules/Assessor.ts"
import type { Place } from "../../services/rules/RootLocator.ts"
import { Rulebook } from "../../services/rules/Rulebook.ts"
import { ArtifactAbsent, type LoadError } from "../../services/rules/WorkspaceLoader.ts"
import type { Disk } from "../../services/system/Disk.ts"
import * as NamedFiles from "../NamedFiles.ts"
import { cutFields } from "./Budget.ts"

const pathText = (description: string): Schema.Codec<string> =>
  Schema.String.annotate({ description }).check(Schema.isMinLength(1), Schema.isMaxLength(4_096))

export const path = pathText("A file, relative to the repository root, or absolute")
export const cwd = Schema.optionalKey(pathText("A folder in another worktree or package, to ask about that one"))

export const OneFile = Schema.Struct({ path, cwd })

export const commonFields = {
  notes: Schema.Array(Schema.String).annotate({ description: "The age of mined evidence, and flaws in the artifact" }),
  ...cutFields,
}

export const PartnerDetail = Schema.Struct({
  path: Schema.String,
  source: Assessment.Source,
  basis: Schema.String.annotate({ description: "The rule's kind, with its strength or counts" }),
})

export const open = Effect.fnUntraced(function* (sessionFolder: string, given: string | undefined) {
  const rulebook = yield* Rulebook
  const place = given === undefined ? rulebook.start : yield* rulebook.place(Path.resolve(sessionFolder, given))
  const home = yield* rulebook.rulesAt(place)
  const base = home?.root ?? place.checkout ?? place.folder
  const locate = (name: string): Effect.Effect<string, never, Disk> => NamedFiles.locate(base, place, name)
  return { place, home, base, locate }
})

/** In a monorepo the rules may all belong to its packages. */
export const requireRules = (place: Place): Effect.Effect<Rules, LoadError, Repository | Rulebook> =>
  Effect.catchTag(
    Rulebook.use((rulebook) => rulebook.requireRules(place)),
    "ArtifactAbsent",
    Effect.fnUntraced(function* (absent) {
      const { checkout } = place
      if (checkout === undefined) return yield* absent
      const names = yield* Effect.orElseSucceed((yield* Repository).artifacts(checkout), () => [])
      const elsewhere = names
        .map((name) => Location.rootOf(Key.toHost(checkout, name)))
        .filter((root) => !Key.isWithin(root, place.folder))
      return yield* new ArtifactAbsent({ path: absent.path, elsewhere })
    }),
  )

export const notesOn = (rules: Rules): Effect.Effect<ReadonlyArray<string>, never, Assessor> =>
  Assessor.use((assessor) => Effect.map(assessor.freshnessOf(rules), (age) => Assessment.notesOn(rules, age)))

export const versionOf = (rules: Rules | undefined): string | null =>
  rules?.workspace.version == null ? null : Text.excerpt(rules.workspace.version, 40)

export const aboutFile = Effect.fnUntraced(function* (input: typeof OneFile.Type, sessionFolder: string) {
  const rulebook = yield* Rulebook
  const { base, locate } = yield* open(sessionFolder, input.cwd)
  const { path, place } = yield* rulebook.resolve(yield* locate(input.path))
  const rules = yield* requireRules(place)
  const key = Key.fromHost(rules.root, path)
  if (key === undefined) return yield* new ArtifactAbsent({ path })
  const partners = (yield* (yield* Assessor).livePartners(rules, key)).map(
    (partner: Partner): typeof PartnerDetail.Type => ({
      path: Wording.pathOf(base, rules, partner.key),
      source: Assessment.sourceOf(partner.origin),
      basis: Wording.basisOf(partner),
    }),
  )
  return { rules, key, partners, sent: Text.cap(input.path, 1_000), notes: yield* notesOn(rules) }
})

export const partnerLines = (partners: ReadonlyArray<typeof PartnerDetail.Type>): ReadonlyArray<string> =>
  partners.map(({ path, basis }) => `- ${Text.fileName(path)} (${basis})`)

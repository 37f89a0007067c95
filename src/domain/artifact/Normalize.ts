/** Parses an artifact's text into a Workspace. Every reader of an artifact goes through it. */
import * as Data from "effect/Data"
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as Fields from "../json/Fields.ts"
import * as JsonText from "../json/JsonText.ts"
import { error, type Problem } from "../json/Problem.ts"
import { once } from "../Lazy.ts"
import * as Recorded from "../rules/Recorded.ts"
import * as Text from "../Text.ts"
import * as Descriptive from "./Descriptive.ts"
import * as Imported from "./Imported.ts"
import * as Location from "./Location.ts"
import * as Mined from "./Mined.ts"
import * as RepeatedKeys from "./RepeatedKeys.ts"
import type { Workspace } from "./Workspace.ts"

export class ArtifactMalformed extends Data.TaggedError("ArtifactMalformed")<{
  readonly file: string
  readonly detail: string
}> {
  readonly remedy: string = "Fix it, or restore it from git."

  override get message(): string {
    return `${Text.fileName(this.file)} is malformed: ${this.detail}. ${this.remedy}`
  }
}

export class ArtifactForeign extends Data.TaggedError("ArtifactForeign")<{ readonly file: string }> {
  readonly remedy: string = "wjson leaves it alone; move it aside to use wjson here."

  override get message(): string {
    return `${Text.fileName(this.file)} is not a workspace.json artifact: it has no "manual" or "generated" section, so it may be another tool's file. ${this.remedy}`
  }
}

export const KNOWN_VERSIONS: ReadonlyArray<string> = ["0.3", "0.4"]
const GENERATED_MARKS = ["specVersion", "fileIndex", "frameworkManifest", "coChange", "fragility"]
const RULE_SECTIONS = ["fragileFiles", "coChangePatterns"]

/** Tells an artifact from another tool's workspace.json. */
const hasOurShape = (root: Fields.Members): boolean => {
  const { manual, generated } = root
  return (
    Predicate.isObject(manual) ||
    (Predicate.isObject(generated) && GENERATED_MARKS.some((name) => name in generated)) ||
    RULE_SECTIONS.some((name) => name in root)
  )
}

const asVersion = (raw: unknown): string | undefined =>
  Predicate.isString(raw) || Predicate.isNumber(raw) ? String(raw) : undefined

/** Says what is wrong with the artifact's version, if anything. The root's `version` must repeat `specVersion`. */
const versionFlaw = (version: string | undefined, rootVersion: string | undefined): string | undefined => {
  if (version === undefined) return undefined
  if (!KNOWN_VERSIONS.includes(version)) return `version ${Text.quote(version, 20)} is unknown`
  return rootVersion === undefined || rootVersion === version
    ? undefined
    : `specVersion ${version} contradicts the root's version ${Text.quote(rootVersion, 20)}`
}

const normalize = (root: Fields.Members, text: string): Workspace => {
  const problems = Recorded.FIRST_SECTIONS.filter((name) => name in root).map((name) =>
    error([name], "is not read at the root", 'Move it into "manual".'),
  )
  const stated = Fields.object(root.generated, ["generated"], problems) ?? {}
  const version = asVersion(stated.specVersion ?? root.version ?? root.schemaVersion)
  const flaw = versionFlaw(version, asVersion(root.version))
  if (flaw !== undefined) {
    const remedy = `Use one version, ${KNOWN_VERSIONS.join(" or ")}, or upgrade wjson.`
    problems.push(error(["generated", "specVersion"], `generated is ignored: ${flaw}`, remedy))
  }
  const generated = flaw === undefined ? stated : {}
  const { basisRevision, generatedAt } = generated
  const recorded = Recorded.read(RepeatedKeys.wholeManual(text, root.manual))
  const mined = Mined.read(generated, recorded.exclude(), problems) ?? Imported.read(generated)
  if (!recorded.wantsMined) problems.push(...Mined.droppedIn(generated))
  const indexProblems: Array<Problem> = []
  const index = once(() => Descriptive.readIndex(generated.fileIndex, indexProblems))
  return {
    version: version ?? null,
    basis: Predicate.isString(basisRevision) && Imported.isCommitId(basisRevision) ? basisRevision : undefined,
    generatedAt: Predicate.isString(generatedAt) ? generatedAt : undefined,
    recorded,
    mined,
    index,
    frameworks: () => Descriptive.readFrameworks(generated.frameworkManifest),
    problems: once(() => {
      // Reading the index is what fills `indexProblems`.
      index()
      return [
        ...problems,
        ...recorded.all().problems,
        ...mined.problems(),
        ...indexProblems,
        ...RepeatedKeys.problemsIn(text),
      ]
    }),
  }
}

export const parse = (file: string, text: string): Result.Result<Workspace, ArtifactMalformed | ArtifactForeign> => {
  const parsed = JsonText.toValue(text)
  if (Result.isFailure(parsed)) {
    const isSomeoneElses =
      Location.isPossibleName(file) && !Location.isStandardName(file) && !/"(manual|specVersion)"/.test(text)
    return Result.fail(
      isSomeoneElses ? new ArtifactForeign({ file }) : new ArtifactMalformed({ file, detail: parsed.failure }),
    )
  }
  return Predicate.isObject(parsed.success) && hasOurShape(parsed.success)
    ? Result.succeed(normalize(parsed.success, text))
    : Result.fail(new ArtifactForeign({ file }))
}

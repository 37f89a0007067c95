/** Writes the report: reads the history, replays some of it, and fills the page that the build made. */

import * as Path from "node:path"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Runtime from "../../domain/install/Runtime.ts"
import * as Compile from "../../domain/report/Compile.ts"
import * as Page from "../../domain/report/Page.ts"
import * as Text from "../../domain/Text.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import type { GitError } from "../git/GitError.ts"
import { Journal } from "../journal/Journal.ts"
import { Disk, orAbsent } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import { Settings } from "../system/Settings.ts"
import * as ReportInput from "./ReportInput.ts"

/** Several times the page of the largest repository that we support. */
const MOST_PAGE_BYTES = 256 * 1024 * 1024

export class PageMissing extends Data.TaggedError("PageMissing") {
  override get message(): string {
    return "The report is not part of an installed copy of the runtime. Run wjson report from the full package."
  }
}

export class NotOurPage extends Data.TaggedError("NotOurPage")<{ readonly file: string }> {
  override get message(): string {
    return `${Text.fileName(this.file)} exists and is not a wjson report, so it was left alone. Give --out another name.`
  }
}

export interface ReportRequest {
  readonly rules: RuleSet
  readonly file: string
  /** The page gets shared, and the journal is one person's, so it is added only on request. */
  readonly withJournal: boolean
  readonly onProgress: (text: string) => void
}

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const journal = yield* Journal
  const { runtimeFolder } = yield* Settings
  const inputServices = yield* Effect.context<ReportInput.InputServices>()

  /** An empty file, such as mktemp makes, holds nothing to lose. */
  const mayOverwrite = Effect.fn("Reporter.mayOverwrite")(function* (file: string) {
    const entry = yield* disk.stat(file)
    if (entry === undefined) return true
    if (entry.kind !== "file" || entry.size > MOST_PAGE_BYTES) return false
    return entry.size === 0 || Page.isOurs(new TextDecoder().decode(yield* disk.readBytes(file, MOST_PAGE_BYTES)))
  })

  const write = Effect.fn("Reporter.write")(function* ({ rules, file, withJournal, onProgress }: ReportRequest) {
    const template = yield* orAbsent(disk.readText(Path.join(runtimeFolder, Runtime.REPORT_PAGE)))
    if (template === undefined) return yield* new PageMissing()
    if (!(yield* mayOverwrite(file))) return yield* new NotOurPage({ file })
    const reading = withJournal ? yield* journal.read(rules.root) : undefined
    const report = Compile.compile({
      ...(yield* Effect.provideContext(ReportInput.gather(rules, onProgress), inputServices)),
      name: Path.basename(rules.root),
      journal: reading?.totals,
      now: yield* Clock.currentTimeMillis,
    })
    yield* disk.write(file, Page.fill(template, report))
  })

  return Reporter.of({ write })
})

export class Reporter extends Context.Service<
  Reporter,
  {
    /** Replaces nothing but an earlier report. Without a history, the page shows the rules alone and says why. */
    readonly write: (request: ReportRequest) => Effect.Effect<void, PageMissing | NotOurPage | DiskError | GitError>
  }
>()("workspacejson-codex/services/Reporter") {
  static readonly layerNoDeps: Layer.Layer<Reporter, never, ReportInput.InputServices | Journal | Settings> =
    Layer.effect(Reporter, make)
}

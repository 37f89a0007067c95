/** A `generated` section as the user's cache keeps it, and how it is put under a repository's own rules. */
import * as Result from "effect/Result"
import type { Members } from "../json/Fields.ts"
import { once } from "../Lazy.ts"
import * as Product from "../Product.ts"
import * as Descriptive from "./Descriptive.ts"
import * as Stored from "./Mined.ts"
import * as Normalize from "./Normalize.ts"
import type { Workspace } from "./Workspace.ts"

export interface Mined {
  /** Its file index has only the fragile files. */
  readonly generated: Members & { readonly basisRevision?: string; readonly generatedAt?: string }
  readonly index: () => ReadonlySet<string>
  readonly notes?: ReadonlyArray<string>
  readonly failure?: string
}

const LINE_FEED = 10

/** Two lines of JSON. The list of all files is the second, since it is the larger and a hook seldom needs it. */
export const encode = (generated: object, tree: ReadonlySet<string>): Uint8Array =>
  new TextEncoder().encode(`${JSON.stringify(generated)}\n${JSON.stringify([...tree])}`)

/** For what `encode` gave, which the cache's checksum vouches for. */
export const decode = (stored: Uint8Array): Mined => {
  const [decoder, end] = [new TextDecoder(), stored.indexOf(LINE_FEED)]
  return {
    generated: JSON.parse(decoder.decode(stored.subarray(0, end))),
    index: once(() => new Set<string>(JSON.parse(decoder.decode(stored.subarray(end))))),
  }
}

/** Stands in while nothing has been mined, so that what needs no mined rules can already speak. */
export const nothingYet = (budgetPercent: number): Mined => ({
  generated: {
    by: { name: Product.name },
    [Stored.KEY]: {
      version: Stored.VERSION,
      run: { commits: 0, budgetPerMille: Math.round(10 * budgetPercent), excluded: [] },
    },
  },
  index: () => new Set(),
})

const noRules = once(() => Result.getOrThrow(Normalize.parse("", '{"manual":{},"version":"0.4"}')))

/** A server asks for the same pair on every edit, and a Workspace remembers what it has decoded. */
const joined = new WeakMap<Mined, { readonly own: Workspace; readonly workspace: Workspace }>()

export const under = (committed: Workspace | undefined, local: Mined): Workspace => {
  const [own, known] = [committed ?? noRules(), joined.get(local)]
  if (known?.own === own) return known.workspace
  const { generated, index, notes = [], failure } = local
  const workspace = {
    ...own,
    basis: generated.basisRevision,
    generatedAt: generated.generatedAt,
    mined: { ...(Stored.read(generated, own.recorded.exclude(), []) ?? own.mined), localNotes: notes, failure },
    index,
    frameworks: () => Descriptive.readFrameworks(generated.frameworkManifest),
  }
  joined.set(local, { own, workspace })
  return workspace
}

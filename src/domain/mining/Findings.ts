/** What mining finds in a history. */

import type { FragileFile } from "../artifact/Mined.ts"
import type { FileHistory } from "../artifact/MinedModel.ts"
import * as FragileFiles from "./FragileFiles.ts"
import * as Lineage from "./Lineage.ts"
import * as Pairs from "./Pairs.ts"
import { isLongEnough, type Past } from "./Past.ts"

export interface Findings {
  readonly commits: number
  /** False if the history is too short to mine, and then nothing is found. */
  readonly isLongEnough: boolean
  /** The history of each file that has a possible partner. */
  readonly histories: ReadonlyMap<string, FileHistory>
  readonly fragile: ReadonlyArray<FragileFile>
  /** Best first. */
  readonly pairs: ReadonlyArray<Pairs.UndirectedPair>
}

export const inHistory = ({ lineage, unfolded }: Past): Findings => {
  const { commits } = unfolded
  if (!isLongEnough(lineage))
    return { commits: commits.length, isLongEnough: false, histories: new Map(), fragile: [], pairs: [] }
  return {
    commits: commits.length,
    isLongEnough: true,
    histories: Lineage.historiesOf(lineage),
    fragile: FragileFiles.find(commits, unfolded.lineage),
    pairs: Pairs.strongest(lineage),
  }
}

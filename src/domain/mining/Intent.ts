/** What a commit was for, as far as its title, its author and its files tell. */

import { type Commit, titleOf } from "../git/LogParser.ts"
import { once } from "../Lazy.ts"
import { listsDependencies } from "../paths/Role.ts"
import { isRevert } from "./Repair.ts"

/** `routine` is a dependency bump, a release, a reformat or a bot's work, whatever its subject calls it. */
export type Intent = "revert" | "fix" | "routine" | "other"

/** Joins patterns into one on first use, since the hook loads this file and seldom needs it. */
const anyOf = (...patterns: ReadonlyArray<RegExp>): (() => RegExp) =>
  once(() => new RegExp(patterns.map(({ source }) => source).join("|"), "iu"))

/** What may stand before the verb: `[tag]`, `type(scope):`, and the `Revert "` that quotes an earlier subject. */
const LEAD = /^(\[[^\]]*\] *|[\w./-]+(\([^)]*\))?!?: *|revert:? "?)*/i

const FIX = anyOf(
  /\b((bug|hot)?fix(e[sd])?|regression)\b/,
  /^\W*bug\b|\bbug ?[#:-]? ?\d+/,
  /🐛|🚑|🩹|:(bug|ambulance|adhesive_bandage):/,
  /修复|修復|修正|解决|解決|バグ|不具合/,
)

/** Work that says "fix" and repairs no behaviour. */
const NO_REPAIR = anyOf(
  /^(docs?|chore|ci|style|tests?|build|feat)\b|^fixup!|^\w+\((docs?|ci|tests?|style)\)/,
  /\b(typos?|spelling|lint(ing)?|readme)\b/,
  /^(📝|✏|💚|🚨|✅|🎨|👷|✨|:(memo|pencil2?|green_heart|rotating_light|white_check_mark|art|sparkles):)/,
  /错别字|錯別字|错字|拼写|文档|注释|誤字|誤記|タイポ|ドキュメント|コメント/,
)

const ROUTINE_MARK = anyOf(
  /^(revert:? "?)?(\w+\((deps|dependenc|release)[\w-]*\)!?|deps):/,
  /^(⬆|⬇|📌|🔖|:(arrow_up|arrow_down|pushpin|bookmark):)/,
  /(升级|升級|更新)依[赖賴]|依存(関係|パッケージ)[をの]更新|发布版本/,
)

/** Matched against the title without its LEAD. */
const ROUTINE_VERB = anyOf(
  /^bump(s|ed)?\b.*(\d\.\d|\bv\d|\b(version|deps|dependenc))/,
  /^(update|upgrade|pin)d? (all |dev |the )*(deps|dependenc(y \S+ to |ies\W*$))/,
  /^((prepare|cut|tag|publish|release[ds]?|version|for) )*v?\d+\.\d+(\.\d|\S*$)/,
  /^(prepare (for |the |next )*)?release\W*$/,
)

/** An upgrade, if a dependency file changes too. Otherwise it may be "update the timeout to 1.5 s". */
const UPGRADE_VERB = /^(bump|update|upgrade|downgrade|pin)(s|e?d)?\b.*(\d\.\d|\bv\d|\b(deps|dependenc))/i

const classify = (commit: Commit): Intent => {
  const { changes, isMechanical } = commit
  const opening = titleOf(commit).slice(0, 200)
  const rest = opening.replace(LEAD, "")
  const dependencyFiles = changes.filter(({ path }) => listsDependencies(path)).length
  const isBump = dependencyFiles > 0 && (dependencyFiles === changes.length || UPGRADE_VERB.test(rest))
  if (isMechanical || isBump || ROUTINE_MARK().test(opening) || ROUTINE_VERB().test(rest)) return "routine"
  if (isRevert(opening)) return "revert"
  return FIX().test(opening) && !NO_REPAIR().test(opening) ? "fix" : "other"
}

const known = new WeakMap<Commit, Intent>()

export const intentOf = (commit: Commit): Intent => {
  const intent = known.get(commit) ?? classify(commit)
  known.set(commit, intent)
  return intent
}

export const isRoutine = (commit: Commit): boolean => intentOf(commit) === "routine"

export const isRepair = (commit: Commit): boolean => ["fix", "revert"].includes(intentOf(commit))

/** Tells whether a commit id is in the text of a .git-blame-ignore-revs, whole or abbreviated. */
export const listedIn = (ignoreRevs: string): ((id: string) => boolean) => {
  const listed = new Set(ignoreRevs.toLowerCase().match(/(?<=^\s{0,9})[0-9a-f]{7,64}\b/gm))
  const lengths = [...new Set([...listed].map(({ length }) => length))]
  return (id) => lengths.some((length) => listed.has(id.slice(0, length)))
}

/** The features that describe a change as a whole, and so hint at whether anything is missing from it. */

import { bitOf, ROLES, type Role } from "../paths/Role.ts"
import {
  type DiffMention,
  isDangling,
  isIdentifier,
  isNew,
  type JudgedChange,
  type JudgedFile,
} from "./JudgedChange.ts"
import * as Names from "./Names.ts"
import type { Features } from "./Sheet.ts"

const REPAIR_WORDS = new Set(["fixed", "fixes", "incorrect", "crash", "regression", "issues"].map(Names.fromWord))

export const describe = ({ changedFiles, mentions }: JudgedChange): Features => {
  const sum = (measure: (changedFile: JudgedFile) => number): number =>
    changedFiles.reduce((total, each) => total + measure(each), 0)
  const linesOf = (...roles: ReadonlyArray<Role>): number =>
    sum(({ pathInfo, added, removed }) => (roles.includes(pathInfo.role) ? 1 + added + removed : 0))
  const fresh = mentions.filter((mention) => isNew(mention) && mention.changedFile.pathInfo.role === "code")
  const dangling = mentions.filter(isDangling)
  const count = (some: ReadonlyArray<DiffMention>, holds: (mention: DiffMention) => unknown): number =>
    some.filter(holds).length
  const [main] = changedFiles
  const isRead = main?.hunks !== undefined
  return {
    files: changedFiles.length,
    addedFiles: sum(({ status }) => (status === "added" ? 1 : 0)),
    deletedFiles: sum(({ status }) => (status === "deleted" ? 1 : 0)),
    inertShare: sum(({ changesNoCode }) => (changesNoCode ? 1 : 0)) / changedFiles.length,
    linesAdded: sum(({ added }) => added),
    linesRemoved: sum(({ removed }) => removed),
    hunks: sum(({ hunks }) => hunks?.length ?? 0),
    mainRole: ROLES.indexOf(main?.pathInfo.role ?? "code"),
    mainAdded: isRead ? main.added : -1,
    mainRemoved: isRead ? main.removed : -1,
    mainGrowth: isRead ? (main.added + 1) / (main.added + main.removed + 2) : -1,
    codeLines: linesOf("code"),
    testLines: linesOf("test"),
    docLines: linesOf("doc"),
    changelogLines: linesOf("changelog"),
    manifestLines: linesOf("manifest"),
    lockLines: linesOf("lock"),
    configLines: linesOf("config", "build"),
    setsVersion: sum(({ setsVersion }) => (setsVersion ? 1 : 0)),
    newBranches: sum(({ branches, pathInfo }) => (pathInfo.role === "code" ? branches : 0)),
    pairedShare:
      sum((one) => (changedFiles.some((other) => other !== one && other.pathInfo.stem === one.pathInfo.stem) ? 1 : 0)) /
      changedFiles.length,
    folders: new Set(changedFiles.map(({ pathInfo }) => pathInfo.folder)).size,
    keptShare:
      count(mentions, ({ fate }) => fate === "edited") / (1 + count(mentions, ({ fate }) => fate !== "nearby")),
    newPairs: count(
      mentions,
      ({ fate, use, holders }) => fate === "arrived" && use.flags & Names.PAIR && holders.length === 0,
    ),
    newInTests: count(mentions, (each) => isNew(each) && each.total.roles === bitOf("test")),
    newInProse: count(
      mentions,
      (each) => isNew(each) && (each.total.roles & ~(bitOf("doc") | bitOf("changelog"))) === 0,
    ),
    newShared: count(mentions, (each) => isNew(each) && each.total.files > 1),
    saysFix: count(mentions, ({ name, use }) => use.added > 0 && REPAIR_WORDS.has(name)),
    newNames: fresh.length,
    newUntested: count(fresh, ({ total }) => (total.roles & bitOf("test")) === 0),
    newDefinitions: count(fresh, ({ use }) => use.addedFlags & Names.DEFINED),
    unusedDefinitions: count(fresh, ({ use, total }) => use.addedFlags & Names.DEFINED && total.added === 1),
    newInOneFile: count(fresh, ({ total }) => total.files === 1),
    dangling: dangling.length,
    danglingUses: count(dangling, ({ total, use }) => total.flags & Names.USED && !(use.flags & Names.PLAIN)),
    danglingInCode: count(dangling, ({ changedFile }) => changedFile.pathInfo.role === "code"),
    newPhrases: count(
      mentions,
      ({ fate, use, changedFile }) =>
        fate === "arrived" &&
        use.addedFlags & Names.PHRASE &&
        use.addedFlags & Names.IN_CODE &&
        changedFile.pathInfo.role === "code",
    ),
    goneNames: count(mentions, (each) => each.fate === "gone" && each.total.added === 0 && isIdentifier(each)),
    changedDefinitions: count(mentions, ({ use }) => use.removedFlags & Names.DEFINED),
  }
}

/**
 * What one kind of evidence says about the files that a change leaves alone: features for the model, and facts for
 * people.
 */
import type { FileId } from "./Corpus.ts"
import type { Fact } from "./Fact.ts"

export type Features = Readonly<Record<string, number>>

/** More than one is kept, since the best may prove untrue or a coincidence when it is checked. */
const FACTS_OF_A_KIND = 3

export class Sheet<R extends Features> {
  readonly rows = new Map<FileId, R>()
  readonly facts = new Map<FileId, Array<Fact>>()
  readonly blank: () => R

  constructor(blank: () => R) {
    this.blank = blank
  }

  /** A file's features, to be filled in. They start as zeros. */
  at(file: FileId): R {
    let row = this.rows.get(file)
    if (row === undefined) {
      row = this.blank()
      this.rows.set(file, row)
    }
    return row
  }

  /**
   * Keeps a fact if it is among the best of its kind. An edit to comments alone supports only facts about what it
   * removed.
   */
  note(file: FileId, fact: Fact): void {
    if (fact.changedFile.changesNoCode && fact._tag !== "Removed" && fact._tag !== "Orphaned") return
    const facts = this.facts.get(file) ?? []
    this.facts.set(file, facts)
    let rivals = 0
    let weakest = fact
    for (const other of facts) {
      if (other._tag !== fact._tag) continue
      rivals++
      if (other.weight < weakest.weight) weakest = other
    }
    if (rivals < FACTS_OF_A_KIND) facts.push(fact)
    else if (weakest !== fact) facts[facts.indexOf(weakest)] = fact
  }
}

/** One source of evidence about the files that a change leaves alone: a row of figures for each, and its best facts. */
import type { FileId } from "./Corpus.ts"
import type { Fact } from "./Fact.ts"

export type Row = Readonly<Record<string, number>>

/** More than one is kept, since the best may prove untrue or a coincidence when it is checked. */
const FACTS_OF_A_KIND = 3

export class Sheet<R extends Row> {
  readonly rows = new Map<FileId, R>()
  readonly facts = new Map<FileId, Array<Fact>>()
  readonly blank: () => R

  constructor(blank: () => R) {
    this.blank = blank
  }

  at(file: FileId): R {
    let row = this.rows.get(file)
    if (row === undefined) {
      row = this.blank()
      this.rows.set(file, row)
    }
    return row
  }

  /** Keeps the weightiest facts of each kind. A file whose code is unchanged is a reason only for what it took away. */
  note(file: FileId, fact: Fact): void {
    if (fact.member.isInert && fact._tag !== "Removed" && fact._tag !== "Orphaned") return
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

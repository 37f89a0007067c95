/** One source of evidence about the files that a change leaves alone: a row of figures for each, and its best fact. */
import type { FileId } from "./Corpus.ts"
import type { Fact } from "./Fact.ts"

export type Row = Readonly<Record<string, number>>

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

  /** Keeps the weightiest fact of each kind. */
  note(file: FileId, fact: Fact): void {
    const facts = this.facts.get(file) ?? []
    this.facts.set(file, facts)
    const rival = facts.findIndex(({ _tag }) => _tag === fact._tag)
    if (rival < 0) facts.push(fact)
    else if ((facts[rival]?.weight ?? 0) < fact.weight) facts[rival] = fact
  }
}

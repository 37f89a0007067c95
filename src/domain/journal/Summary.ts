/** What a journal adds up to, for `wjson log` and the report. */
import type { Note } from "./Note.ts"
import * as Outcomes from "./Outcomes.ts"

/** One time that a host's hook fired. */
export interface HookRun {
  readonly host: string
  readonly time: number
}

export type OutcomeCounts = Readonly<Record<Outcomes.PairOutcome, number>>

/** Only counts. It names no file, so the report can show it on a page that is shared. */
export interface Totals {
  /** The time of the oldest note that is kept. */
  readonly since: number | undefined
  readonly turns: { readonly judged: number; readonly interrupted: number }
  /** Denies and missing partners. */
  readonly findings: OutcomeCounts
  readonly leads: OutcomeCounts
  readonly looks: { readonly asked: number; readonly ledToEdit: number }
  readonly failedOpen: number
}

/** A second look after which the agent edited something. */
export interface LookEdit {
  readonly time: number
  readonly files: ReadonlyArray<string>
}

export interface Summary {
  readonly totals: Totals
  /** Oldest first. */
  readonly entries: ReadonlyArray<Outcomes.JournalEntry>
  readonly oftenLeft: ReadonlyArray<Outcomes.OftenLeft>
  /** Oldest first. */
  readonly lookEdits: ReadonlyArray<LookEdit>
  readonly lastFailure: (HookRun & { readonly cause: string }) | undefined
}

const countOutcomes = (entries: ReadonlyArray<Outcomes.JournalEntry>): OutcomeCounts => {
  const counts = { edited: 0, waived: 0, left: 0, open: 0 }
  for (const { outcome } of entries) counts[outcome]++
  return counts
}

export const fromNotes = (notes: ReadonlyArray<Note>): Summary => {
  const entries = Outcomes.entries(notes)
  const turns = notes.filter((note) => note.kind === "judged")
  const failures = notes.filter((note) => note.kind === "failed")
  const lookEdits = notes.filter((note) => note.kind === "look edited")
  return {
    totals: {
      since: notes[0]?.time,
      turns: { judged: turns.length, interrupted: turns.filter(({ interrupted }) => interrupted).length },
      findings: countOutcomes(entries.filter(({ level }) => level !== "lead")),
      leads: countOutcomes(entries.filter(({ level }) => level === "lead")),
      looks: { asked: notes.filter(({ kind }) => kind === "look asked").length, ledToEdit: lookEdits.length },
      failedOpen: failures.length,
    },
    entries,
    oftenLeft: Outcomes.oftenLeft(notes),
    lookEdits,
    lastFailure: failures.at(-1),
  }
}

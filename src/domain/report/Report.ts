/** What the report page shows. Every string in it is already printable, and is only ever set as text. */

/** A sentence. A path in it is a link, if the report has that file. */
export type Phrase = ReadonlyArray<string | { readonly path: string }>

/** One row of a list. */
export interface Item {
  readonly says: Phrase
  /** Smaller lines below it. */
  readonly asides: ReadonlyArray<string>
}

export interface Counts {
  readonly commits: number
  /** Commits that were fixes or reverts. */
  readonly repairs: number
}

export interface ReportCommit {
  readonly id: string
  readonly date: string
  readonly subject: string
}

export interface ReportPartner {
  readonly path: string
  readonly basis: string
  /** From 0 to 1, where there are counts. */
  readonly share?: number
  /** The newest commits that changed both files, as places in `Report.commits`. */
  readonly commits: ReadonlyArray<number>
}

export interface ReportFile extends Counts {
  readonly path: string
  readonly fragility?: {
    readonly tier: string
    readonly source: string
    readonly reason: string
    readonly evidence: ReadonlyArray<{ readonly claim: string; readonly command: string }>
  }
  readonly partners?: ReadonlyArray<ReportPartner>
  readonly morePartners?: number
  /** The entries that name it, as places in `rules`, `dismissals` and `waivers` laid end to end. */
  readonly entries?: ReadonlyArray<number>
}

export interface Figure {
  readonly value: string
  readonly label: string
  /** The two numbers behind the value. */
  readonly counts: string
}

/** The benefits, or the costs. The first figure is the one that matters most. */
export interface Side {
  readonly figures: ReadonlyArray<Figure>
  readonly examples: ReadonlyArray<Item>
}

export interface ReportBacktest {
  readonly method: string
  readonly benefits: Side
  readonly costs: Side
}

export interface Report {
  readonly name: string
  readonly summary: ReadonlyArray<string>
  /** What the counts take in and leave out. */
  readonly counting: ReadonlyArray<string>
  /** The files that exist: fragile ones first, then the busiest. */
  readonly files: ReadonlyArray<ReportFile>
  /** By path, with its closing slash; the top folder is "". A commit counts once, however many files it changed there. */
  readonly folders: ReadonlyArray<readonly [string, Counts]>
  readonly commits: ReadonlyArray<ReportCommit>
  readonly fragile: Readonly<Record<"mined" | "recorded", ReadonlyArray<Item>>>
  readonly links: ReadonlyArray<Item>
  readonly rules: ReadonlyArray<Item>
  readonly waivers: ReadonlyArray<Item>
  readonly dismissals: ReadonlyArray<Item>
  /** Files that the artifact names, and that have been deleted or renamed. */
  readonly gone: ReadonlyArray<Item>
  readonly backtest: ReportBacktest | undefined
  /** Empty unless it was asked for. */
  readonly journal: ReadonlyArray<string>
  readonly notes: ReadonlyArray<string>
}

/** Stands in the built page where the data goes. */
export const DATA_SLOT = "<!--data-->"
export const DATA_ID = "report-data"

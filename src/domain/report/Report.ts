/** What the report page shows. Every string in it is already printable, and is only ever set as text. */

export interface Path {
  readonly path: string
  /** A rule names it, and it should exist but does not. */
  readonly isGone?: boolean
}

/** Part of a sentence: words, a path, a list of paths, or code that is shown exactly as it is, to be copied. */
export type Piece = string | Path | { readonly paths: ReadonlyArray<Path> } | { readonly code: string }

export interface ReportEvidence {
  readonly claim: string
  /** Empty if there is none. */
  readonly command: string
}

/** One row of a list. */
export interface Item {
  /** A path in it is a link, if the report has that file. */
  readonly says: ReadonlyArray<Piece>
  /** Smaller lines below it. */
  readonly asides: ReadonlyArray<string>
  readonly evidence?: ReadonlyArray<ReportEvidence>
}

/** The page may be opened long after it was written, so it holds both wordings and picks one by the reader's clock. */
export interface ReportWaiver {
  /** In milliseconds since 1970. */
  readonly expires: number
  readonly inForce: Item
  readonly expired: Item
}

export interface ChurnCounts {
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
  /** The newest commits that changed both files, as positions in `Report.commits`. */
  readonly commits: ReadonlyArray<number>
}

export interface ReportFile extends ChurnCounts {
  readonly path: string
  /** How many of its commits were routine, such as version bumps. */
  readonly routine?: number
  readonly fragility?: {
    readonly tier: string
    /** What the tier means for a change to this file. */
    readonly meaning: string
    readonly source: string
    readonly reason: string
    readonly evidence: ReadonlyArray<ReportEvidence>
  }
  readonly partners?: ReadonlyArray<ReportPartner>
  readonly morePartners?: number
  /** The entries that name it, as positions in `rules`, `dismissals` and `waivers` laid end to end. */
  readonly entries?: ReadonlyArray<number>
}

export interface Figure {
  /** A percentage. Undefined if there were too few cases for one. */
  readonly value: string | undefined
  readonly label: string
  /** The two numbers behind the value. */
  readonly counts: string
}

/** The benefits, or the costs. */
export interface Side {
  /** The figures that matter most, which the top of the page repeats. */
  readonly headlines: ReadonlyArray<Figure>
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
  /**
   * By path, with its closing slash; the top folder is "". A commit counts once, however many files it changed there.
   */
  readonly folders: ReadonlyArray<readonly [string, ChurnCounts]>
  readonly commits: ReadonlyArray<ReportCommit>
  readonly fragile: Readonly<Record<"mined" | "recorded", ReadonlyArray<Item>>>
  readonly links: ReadonlyArray<Item>
  readonly rules: ReadonlyArray<Item>
  readonly waivers: ReadonlyArray<ReportWaiver>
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

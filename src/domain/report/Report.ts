/** What the report page shows. Every string in it is already printable, and is only ever set as text. */

export interface ReportPartner {
  readonly path: string
  readonly basis: string
  /** From 0 to 1, where there are counts. */
  readonly share?: number
}

export interface ReportFile {
  readonly path: string
  readonly commits: number
  /** Commits that were fixes or reverts. */
  readonly repairs: number
  readonly fragility?: {
    readonly tier: string
    readonly source: string
    readonly reason: string
    readonly evidence: ReadonlyArray<{ readonly claim: string; readonly command: string }>
  }
  readonly partners?: ReadonlyArray<ReportPartner>
  readonly morePartners?: number
}

export interface ReportWaiver {
  readonly path: string
  readonly partner: string
  readonly reason: string
  readonly expires: string
  readonly isInForce: boolean
}

export interface Report {
  readonly name: string
  readonly summary: string
  /** Fragile files first, then the busiest. */
  readonly files: ReadonlyArray<ReportFile>
  readonly links: ReadonlyArray<{ readonly file: string; readonly partner: string; readonly basis: string }>
  readonly waivers: ReadonlyArray<ReportWaiver>
  readonly figures: ReadonlyArray<{ readonly value: string; readonly label: string }>
  readonly notes: ReadonlyArray<string>
}

/** Stands in the built page where the data goes. */
export const DATA_SLOT = "<!--data-->"
export const DATA_ID = "report-data"

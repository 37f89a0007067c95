/** Paired, interleaved timing. A ratio within one round cancels whatever the machine was doing at the time. */

export type Case = () => unknown

export const median = (values: ReadonlyArray<number>): number =>
  values.toSorted((left, right) => left - right)[values.length >> 1] ?? Number.NaN

/** The milliseconds that a case takes. A case returns this to leave its own set-up out of its time. */
export const timed = async (run: Case): Promise<number> => {
  const start = performance.now()
  const own = await run()
  return typeof own === "number" ? own : performance.now() - start
}

/** Each case's milliseconds in every round, after one round of warming up. The order rotates. */
export const interleave = async (
  cases: Readonly<Record<string, Case>>,
  rounds: number,
): Promise<ReadonlyMap<string, ReadonlyArray<number>>> => {
  const all = Object.entries(cases)
  const times = new Map(all.map(([name]): [string, Array<number>] => [name, []]))
  for (let round = 0; round <= rounds; round++) {
    const first = round % all.length
    for (const [name, run] of [...all.slice(first), ...all.slice(0, first)]) {
      const millis = await timed(run)
      if (round > 0) times.get(name)?.push(millis)
    }
  }
  return times
}

/** Prints each case as a multiple of the first. */
export const compare = async (title: string, cases: Readonly<Record<string, Case>>, rounds = 31): Promise<void> => {
  const times = await interleave(cases, rounds)
  const [baseline = []] = times.values()
  console.log(`\n${title} (median of ${rounds} rounds)`)
  for (const [name, own] of times) {
    const ratio = median(own.map((millis, round) => millis / (baseline[round] ?? Number.NaN)))
    console.log(`${ratio.toFixed(2).padStart(8)}x ${median(own).toFixed(1).padStart(9)} ms  ${name}`)
  }
}

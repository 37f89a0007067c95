/**
 * Computes a value on first use, and keeps it. The hook then spends no time on the parts of an artifact it never reads.
 */
export const once = <A>(compute: () => A): (() => A) => {
  let cell: { readonly value: A } | undefined
  return () => {
    cell ??= { value: compute() }
    return cell.value
  }
}

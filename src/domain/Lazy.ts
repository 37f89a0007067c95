/** The hook pays only for what it looks at, so most of an artifact is decoded on first use. */

export const once = <A>(compute: () => A): (() => A) => {
  let cell: { readonly value: A } | undefined
  return () => {
    cell ??= { value: compute() }
    return cell.value
  }
}

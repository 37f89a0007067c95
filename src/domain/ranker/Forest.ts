/** Adds up boosted decision trees. scripts/train/train.py writes them. */

export interface Packed {
  /** For each node, in preorder: the column that it tests, and how far on its right branch is. A leaf has no branch. */
  readonly nodes: string
  /** For each node, as a 32-bit float: the highest value that takes the left branch, or a leaf's value. */
  readonly values: string
}

export type Forest = (features: ArrayLike<number>) => number

export const unpack = (packed: Packed): Forest => {
  const nodes = Buffer.from(packed.nodes, "base64")
  const values = new Float32Array(new Uint8Array(Buffer.from(packed.values, "base64")).buffer)
  const roots: Array<number> = []
  for (let node = 0; node < values.length; node++) {
    roots.push(node)
    while (nodes[2 * node + 1] !== 0) node += nodes[2 * node + 1] ?? 0
  }
  return (features) => {
    let sum = 0
    for (let tree = 0; tree < roots.length; tree++) {
      let node = roots[tree] ?? 0
      for (let right = nodes[2 * node + 1] ?? 0; right !== 0; right = nodes[2 * node + 1] ?? 0)
        node += (features[nodes[2 * node] ?? 0] ?? 0) <= (values[node] ?? 0) ? 1 : right
      sum += values[node] ?? 0
    }
    return sum
  }
}

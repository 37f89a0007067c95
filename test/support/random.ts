/** Seeded generators. WJSON_FUZZ multiplies the number of rounds, and WJSON_SEED moves to other cases. */
export const rounds = (quick) => Math.ceil(quick * Number(process.env.WJSON_FUZZ ?? 1))
export const SEED = Number(process.env.WJSON_SEED ?? 1)

export const generator = (seed) => {
  let state = Math.imul(seed + SEED * 1_000_003, 2654435761) | 1
  const below = (bound) => {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return (state >>> 0) % bound
  }
  const pick = (items) => items[below(items.length)]
  const some = (most, make) => Array.from({ length: below(most + 1) }, (_, index) => make(index))
  const shuffled = (items) =>
    items
      .map((item) => [below(1e9), item])
      .sort(([left], [right]) => left - right)
      .map(([, item]) => item)
  return { below, pick, some, shuffled, chance: (percent) => below(100) < percent }
}

export const forSeeds = (quick, check) => {
  for (let seed = 0; seed < rounds(quick); seed++) {
    try {
      check(generator(seed))
    } catch (error) {
      error.message = `round ${seed}: ${error.message}`
      throw error
    }
  }
}

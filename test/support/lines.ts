/** Some distinct lines of code, each of which has `word` in it. */
export const linesOf = (word, count) =>
  Array.from({ length: count }, (_, index) => `export const ${word}${index} = ${index}\n`).join("")

export const append = (repo, name, text) => repo.write({ [name]: (repo.has(name) ? repo.read(name) : "") + text })

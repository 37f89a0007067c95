/** Random work on a small project, of the kinds that have misled the ranker: moves, re-indents, releases, bulk commits. */
import * as Fs from "node:fs"

const TOPICS = ["invoice", "basket", "coupon", "parcel", "refund", "ledger"]
const ERRORS = "src/errors.js"
const MODEL = "src/model.js"
const VERSIONED = "src/version.js"

export const workOn = (repo, { below, pick, chance }) => {
  let serial = 0
  const fresh = () => `${pick(TOPICS)}Step${serial++}`
  const append = (path, line) => repo.write({ [path]: `${repo.has(path) ? repo.read(path) : ""}${line}\n` })
  const filesIn = (folder) => Fs.readdirSync(repo.path(folder)).map((name) => `${folder}/${name}`)
  const anyModule = () => pick(filesIn("lib"))
  const namesIn = (path) => repo.read(path).match(/[a-z]+Step\d+/g) ?? ["absentName"]
  const rewrite = (path, edit) => repo.write({ [path]: edit(repo.read(path)) })
  const inAnyStyle = (name) => (chance(70) ? name : name.replace("Step", "_step"))

  /** Each takes the chance, in percent, that it also edits the files that go with it, and gives a subject. */
  const steps = {
    error: (care) => {
      const code = `ERR_KIND${serial++}`
      append(ERRORS, `export const ${code} = ${serial}`)
      if (chance(care)) append("docs/errors.md", `- ${code}`)
    },
    helper: (care) => {
      const path = anyModule()
      const name = fresh()
      append(path, `export const ${name} = (rows) => ${pick(namesIn(anyModule()))}(rows)`)
      if (chance(care)) append("docs/guide.md", `Call ${inAnyStyle(name)} from ${path} first.`)
      if (chance(care)) append(path.replace("lib", "spec").replace(".js", ".test.js"), `check(${name})`)
    },
    copy: () => append(anyModule(), repo.read(anyModule()).split("\n").at(-2)),
    module: (care) => {
      const name = fresh()
      repo.write({ [`lib/${name}.js`]: `export const ${fresh()} = 1\nexport const ${fresh()} = 2\n` })
      if (chance(care)) append("Makefile", `MODULES += ${name}`)
    },
    field: (care) => {
      const name = fresh()
      append(MODEL, `fields.push("${name}")`)
      if (chance(care)) repo.write({ [`migrations/${1000 + serial}_${name}.sql`]: `alter table add ${name};\n` })
    },
    rename: () => {
      const path = anyModule()
      const pattern = new RegExp(`${pick(namesIn(path))}\\b`, pick(["", "g"]))
      rewrite(path, (text) => text.replace(pattern, fresh()))
    },
    signature: () => rewrite(anyModule(), (text) => text.replace(/ = (.*)\n$/, ` = $1 + ${serial++}\n`)),
    move: () => {
      const path = anyModule()
      repo.write({ [`lib/${fresh()}.js`]: repo.read(path), [path]: null })
    },
    remove: () => filesIn("lib").length > 4 && repo.write({ [anyModule()]: null }),
    indent: () => rewrite(pick([ERRORS, anyModule()]), (text) => text.replace(/^(?=.)/gm, "  ")),
    rewrap: () => rewrite(ERRORS, (text) => text.replaceAll(" = ", " =\n ")),
    minify: () => rewrite(anyModule(), (text) => `${text.replaceAll("\n", ";")} ${"+ 0".repeat(400)}\n`),
    prune: () => rewrite("docs/errors.md", (text) => text.split("\n").slice(below(6)).join("\n")),
    dependency: (care) => {
      append(VERSIONED, `use(${fresh()})`)
      append(chance(care) ? "package.json" : "docs/guide.md", fresh())
    },
    release: () => {
      const version = `1.${serial++}.0`
      rewrite(VERSIONED, (text) => text.replace(/1\.\d+\.0/, version))
      append("docs/guide.md", `Install ${version}`)
      return `Release ${version}`
    },
  }
  const kinds = [...Object.keys(steps), "error", "error", "helper", "helper", "helper", "field", "field", "module"]
  const bulk = () => {
    for (let index = 0; index < 31; index++) append(`data/${index}.txt`, serial++)
  }

  const lines = (count, make) => Array.from({ length: count }, (_, index) => `${make(index)}\n`).join("")
  repo.write({
    [ERRORS]:
      lines(8, (index) => `export const ERR_OLD${index} = 0`) + lines(pick([0, 900]), (index) => `n${index} = 0`),
    "docs/errors.md": lines(8, (index) => `- ERR_OLD${index}`),
    [VERSIONED]: 'export const version = "1.0.0"\n',
  })
  for (let index = 0; index < 5; index++) steps.module(100)

  return {
    /** One commit of the history. Some are bulk, and some have a version in their subject but are no release. */
    commit: () => {
      const subject = steps[pick(kinds.filter((kind) => kind !== "rewrap" && kind !== "minify"))](90)
      if (chance(5)) bulk()
      repo.commit(typeof subject === "string" ? subject : pick(["Work", "Work", "Fix a crash on 18.2.0"]))
    },
    /** Careless work, left staged. */
    change: () => {
      for (const kind of new Set([pick(kinds), pick(kinds), pick(kinds)])) steps[kind](20)
      repo.git("add", "--all")
    },
  }
}

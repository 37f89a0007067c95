/** Checks a sentence of the ranker against the files and git, with none of the ranker's code. */
import { expect } from "vitest"

const fold = (word) => word.replace(/[-_]/g, "").toLowerCase()
const wordsOf = (text) => text.match(/\w+(-\w+)*/g) ?? []
const titleOf = (path) => path.split("/").at(-1).split(".")[0]
const unquoted = (shown) => (shown.startsWith('"') ? JSON.parse(shown) : shown)
/** A long line is quoted only up to an ellipsis. */
const says = (text, shown) => {
  const quoted = unquoted(shown)
  if (quoted.endsWith("…")) return text.includes(quoted.slice(0, -1))
  return new RegExp(`(?<!\\w)v?${quoted.replace(/[^\w ]/g, "\\$&")}(?!\\w|\\.\\d)`).test(text)
}
const inGlob = (glob) => (path) => new RegExp(`^${glob.replaceAll(".", "\\.").replaceAll("*", "[^/]*")}$`).test(path)

const NAME = String.raw`("(?:[^"\\]|\\.)*"|[\w.-]+)`
const LARGE = 30

/** The first-parent commits up to a revision, newest first, each with the files that it changed. */
const logOf = (repo, revision) =>
  repo
    .git("log", "--first-parent", "--diff-merges=first-parent", "-M", "--name-status", "--format=@%h", revision)
    .split("@")
    .slice(1)
    .map((entry) => {
      const [id, ...rows] = entry.split("\n").filter(Boolean)
      const changes = rows
        .map((row) => row.split("\t"))
        .map((cells) => ({ status: cells[0][0], from: cells[1], path: cells.at(-1) }))
      return { id, changes }
    })

/** The commits of a file, through its renames and back to the one that added it. */
const commitsOfFile = (log, path) => {
  const commits = []
  let name = path
  for (const commit of log) {
    const change = commit.changes.find((each) => each.path === name)
    if (change === undefined) continue
    commits.push(commit)
    if (change.status === "A") break
    name = change.from
  }
  return commits
}

/** The change must be staged. The result gives the kind of each sentence that it has checked. */
export const oracleFor = (repo) => {
  const logs = new Map()
  const staged = repo
    .git("diff", "--cached", "-M", "--name-status")
    .split("\n")
    .map((row) => row.split("\t"))
  const oldPathOf = (file) => staged.find((cells) => cells.at(-1) === file)[1]
  const now = (path) => (repo.has(path) ? repo.read(path) : "")
  const diffs = new Map()
  const diffOf = (file, marks) => {
    if (!diffs.has(file))
      diffs.set(file, repo.git("diff", "--cached", "-M", "--ignore-space-change", "--", file, oldPathOf(file)))
    const lines = diffs.get(file).split("\n")
    return lines.filter((line) => marks.includes(line[0]) && !/^(---|\+\+\+) /.test(line)).join("\n")
  }

  const checkCounts = ({ file, partner }, [, verb, together, outOf, scope, remarks = "", example]) => {
    const revision = /as of (\w+)/.exec(remarks)?.[1] ?? "HEAD"
    if (!logs.has(revision)) logs.set(revision, logOf(repo, revision))
    const log = logs.get(revision)
    const [, glob] = /that added (\S+)/.exec(scope) ?? []
    const [, folder] = /directly in (.+)/.exec(scope) ?? []
    const isInFolder = inGlob(`${folder === "the top folder" ? "" : folder}*`)
    const isInRun = ({ status, path, from }) =>
      glob ? status === "A" && inGlob(glob)(path) : !folder || isInFolder(path) || isInFolder(from)
    const isOwn = scope === "" || scope.startsWith(" of ")
    const all = isOwn ? commitsOfFile(log, oldPathOf(file)) : log.filter(({ changes }) => changes.some(isInRun))
    const run = all
      .filter(({ changes }) => changes.length <= LARGE || !remarks.includes("large"))
      .slice(0, Number(outOf))
    const joined = verb.startsWith("a new file")
      ? run.filter(({ changes }) => changes.some(({ status, path }) => status === "A" && path.startsWith(partner)))
      : run.filter((commit) => commitsOfFile(log, partner).includes(commit))
    expect(run).toHaveLength(Number(outOf))
    expect(joined).toHaveLength(Number(together))
    expect(joined.map(({ id }) => id)).toContain(example)
    if (partner.endsWith("/"))
      expect(staged.filter(([status, path]) => status === "A" && path.startsWith(partner))).toEqual([])
    return `${verb}${scope.replace(/ (\S*[/.]\S*|the top folder)$/, "").replace(/^ of$/, "")}`
  }

  const checkFamily = ({ file, partner }, [, held, size, label, revision, fresh, freshLine, example, exampleLine]) => {
    const present = new Set(wordsOf(now(partner)).map(fold))
    expect(present).not.toContain(fold(freshLine ? fresh : titleOf(fresh)))
    expect(says(now(partner).split("\n")[exampleLine - 1], example)).toBe(true)
    if (freshLine) expect(says(now(file).split("\n")[freshLine - 1], fresh)).toBe(true)
    const [, prefix] = /^(?!neighbouring)(\S+) names/.exec(label) ?? []
    const [, glob] = /^(\S+) files/.exec(label) ?? []
    const inFile = [...new Set(wordsOf(now(file)))]
    if (prefix === undefined && glob === undefined) {
      expect(inFile.filter((word) => present.has(fold(word))).length).toBeGreaterThanOrEqual(Number(held))
      return "neighbours"
    }
    if (revision !== undefined) return "files, as of an older commit"
    const members = glob
      ? repo.git("ls-files").split("\n").filter(inGlob(glob)).map(titleOf)
      : inFile.filter((word) => word.startsWith(prefix))
    expect(members).toHaveLength(Number(size))
    expect(members.filter((word) => present.has(fold(word)))).toHaveLength(Number(held))
    return glob ? "files" : "names"
  }

  const checkLine = ({ file, partner }, [, lineNumber, verb, there, original, rest]) => {
    expect(says(now(partner).split("\n")[lineNumber - 1], there)).toBe(true)
    const [, removed] = new RegExp(`^and this change removed ${NAME}(?: from|$)`).exec(rest) ?? []
    const [, fate, path] = /^and this change (removed|moved) (\S*\/\S*)$/.exec(rest) ?? []
    const word = original ?? removed ?? there
    expect(fold(word)).toBe(fold(there))
    if (path !== undefined || verb === "mentions") {
      expect(titleOf(there)).toBe(titleOf(path ?? file))
      if (path === undefined) return "mentions"
      expect(staged.find((cells) => cells[1] === path)[0][0]).toBe(fate === "moved" ? "R" : "D")
      return `file ${fate}`
    }
    if (rest.includes("this change removed")) {
      expect(says(diffOf(file, "-"), word)).toBe(true)
      if (!word.includes("…")) expect(says(now(file), word)).toBe(false)
      if (verb === "still says") expect(word).toBe(there)
      return verb
    }
    const declares = (text) => new RegExp(`(const|function) ${word}\\b`).test(text)
    if (verb === "declares") expect(declares(now(partner).split("\n")[lineNumber - 1])).toBe(true)
    const [claim] = /^(whose declaration changed|which is on a line changed|which is next to the edit)/.exec(rest)
    expect(says(diffOf(file, claim.includes("next to") ? " " : "+-"), word)).toBe(true)
    if (claim.startsWith("whose")) expect(declares(diffOf(file, "-"))).toBe(true)
    return verb === "declares" ? verb : claim
  }

  const checkNamesake = ({ partner }, [, path]) => {
    expect(titleOf(partner)).toBe(titleOf(path))
    return "named like"
  }

  const SENTENCES = [
    [/^(.+) in (\d+) of (?:its|the) last (\d+) commits?([^(,]*?)(?: \((.*)\))?, such as (\w+) /, checkCounts],
    [
      /^\S+ lists (\d+) of the (\d+) (.*?)(?: \(as of (\w+)\))?, but not (\S+)(?: \(line (\d+)\))?; see (\S+) on its line (\d+)$/,
      checkFamily,
    ],
    [
      new RegExp(
        `^\\S+:(\\d+) (still says|says|also has|has|declares|mentions) ${NAME}(?:, a spelling of ${NAME})?, (.*)$`,
      ),
      checkLine,
    ],
    [/^named like (\S+)$/, checkNamesake],
  ]

  return (statement) => {
    const [pattern, check] = SENTENCES.find(([each]) => each.test(statement.why)) ?? []
    try {
      if (check === undefined) throw new Error("no check knows this sentence")
      return check(statement, pattern.exec(statement.why))
    } catch (error) {
      error.message = `${JSON.stringify(statement)}: ${error.message}`
      throw error
    }
  }
}

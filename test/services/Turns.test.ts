/** Random turns in real git, against an oracle that knows who made each edit. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { expect, it } from "vitest"
import { protocol } from "../../src/hosts/codex/Protocol.ts"
import * as Respond from "../../src/programs/hook/Respond.ts"
import * as Judging from "../../src/services/Judging.ts"
import * as Subprocess from "../../src/services/system/Subprocess.ts"
import { ARTIFACT, artifact, emptyRepo } from "../support/fixtures.ts"
import { generator, rounds } from "../support/random.ts"

const TRACKED = ["a.txt", "b.txt", "c.txt"]
const FILES = [...TRACKED, "new1.txt", "new2.txt"]
const SLOTS = 40
const LONG_AGO = { GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z", GIT_AUTHOR_DATE: "2020-01-01T00:00:00Z" }

/** Prints the id of a new commit that holds the working tree, and changes nothing else. */
const SNAPSHOT =
  "export GIT_INDEX_FILE=.git/snapshot; git read-tree HEAD; git add -A; git commit-tree -p HEAD -m snapshot $(git write-tree)"

/** Each edit has a line of its own, away from the others, so that git can always merge two edits. */
const START = Array.from({ length: SLOTS }, (_, slot) => `slot ${slot}\n-\n-\n-\n`).join("")

/** Every file needs a partner that nobody edits, so the end of a turn names exactly the files that it blames. */
const RULES = artifact({ coChangePatterns: FILES.map((name) => ({ files: [name, "partner.txt"] })) })

const world = ({ pick, chance }) => {
  const repo = emptyRepo()
  const steps = []
  let env = LONG_AGO
  const git = (command, folder = repo) => {
    steps.push(`${folder === repo ? "" : "upstream: "}git ${command}`)
    return folder.run("git", command.split(" "), { env }).code === 0
  }
  const shell = (script) => {
    steps.push(script)
    return repo.run("sh", ["-c", `test -z "$(git ls-files --unmerged)" && ${script}`], { env }).code === 0
  }
  repo.write({ ...Object.fromEntries(TRACKED.map((name) => [name, START])), "partner.txt": "", [ARTIFACT]: RULES })
  for (const command of [
    "add -A",
    "commit -qm start",
    "branch side",
    "clone -q . ../upstream",
    "remote add origin ../upstream",
  ])
    git(command)
  if (chance(25)) git("config core.autocrlf true")
  const upstream = repo.at("../upstream")

  let slot = 0
  /** Makes one edit, and gives a test of whether a version of that file holds it. */
  const edit = (who, folder = repo) => {
    const name = pick(folder === repo ? FILES : TRACKED)
    const [own, mark] = [`slot ${slot}`, `${who} ${slot++}`]
    const removes = TRACKED.includes(name) && chance(25)
    const text = folder.has(name) ? folder.read(name) : START
    steps.push(`${who} ${removes ? "removes" : "rewrites"} ${own} of ${name}`)
    folder.write({ [name]: text.replace(new RegExp(`^${own}(\\r?\\n)`, "m"), removes ? "" : `${mark}$1`) })
    const holds = (line, version) => version.split(/\r?\n/).includes(line)
    return { name, isIn: (version) => (removes ? !holds(own, version) : holds(mark, version)) }
  }

  const branch = () => pick(["main", "side"])
  const commit = () => git("add -A") && git(`commit -qm c${steps.length}`)
  const orAbort = (command, abort) => git(command) || git(abort)
  const theirCommit = () => edit("upstream", upstream) && git(`commit -qam u${steps.length}`, upstream)
  const everyday = [
    commit,
    commit,
    () => git("add -A"),
    () => git("stash -q"),
    () => git("stash -qu"),
    () => git(`switch -q ${branch()}`),
  ]
  const habits = [
    ...everyday,
    () => git("stash pop -q"),
    () => git("stash -qu") && git("stash pop -q"),
    // Taking a line out of the very commit that added it only undoes the user's edit, so the first commit is not amended.
    () => git("rev-parse HEAD~") && git("add -A") && git("commit -q --amend --no-edit"),
    () => git(`switch -qc topic${steps.length}`),
    () => orAbort(`merge -q --no-edit --autostash ${branch()}`, "merge --abort"),
    () => git(`merge -q --squash ${branch()}`) && commit(),
    () => orAbort(`rebase -q --autostash ${branch()}`, "rebase --abort"),
    () => orAbort(`cherry-pick ${pick(["", "-n "])}${branch()}`, "cherry-pick --abort"),
    () => git(`checkout -q ${branch()} -- ${pick(TRACKED)}`),
    () => git("reset -q --soft HEAD~") && commit(),
    () => git(`reset -q --hard ${pick(["HEAD", "HEAD~"])}`),
    () => theirCommit() && orAbort("pull -q --rebase --autostash origin main", "rebase --abort"),
    () => theirCommit() && orAbort("pull -q --no-rebase --no-edit --autostash origin main", "merge --abort"),
    () => git(`push -q origin HEAD:refs/heads/review${steps.length}`),
    // A snapshot of the working tree under a ref of its own, as jj and checkpoint tools make.
    () => shell(`git update-ref ${pick(["refs/jj/keep", "refs/heads/checkpoints"])}/${steps.length} $(${SNAPSHOT})`),
    // A commit without git's usual words in the reflog, as jj and stacking tools make.
    () => shell(`git update-ref ${pick(["-m export", "--no-deref", ""])} HEAD $(${SNAPSHOT}) && git reset -q`),
    () => shell(`git reset -q $(${SNAPSHOT})`),
    () => git("reflog expire --expire=30.days.ago HEAD"),
    () =>
      git("diff-index --quiet HEAD") &&
      git("format-patch -1 --output=../last.patch") &&
      git("reset -q --hard HEAD~") &&
      orAbort("am ../last.patch", "am --abort"),
  ]
  const startTheClock = () => {
    env = {}
  }
  return { repo, steps, edit, everyday, habits, startTheClock }
}

const send = (repo, name) =>
  Respond.respond(protocol, { hook_event_name: name, session_id: "s", turn_id: "t", cwd: repo.root }, "project").pipe(
    Effect.provide(
      Layer.provideMerge(Respond.layerNoDeps, Judging.system(Subprocess.run, { cwd: repo.root, env: repo.env })),
    ),
    Effect.runPromise,
  )

it.each(Array.from({ length: rounds(40) }, (_, seed) => seed))(
  "blames the agent's edits and no others, in turn %i",
  async (seed) => {
    const random = generator(seed)
    const { repo, steps, edit, everyday, habits, startTheClock } = world(random)
    random.some(8, () => (random.chance(50) ? edit("user") : random.pick(everyday)()))
    startTheClock()
    await send(repo, "UserPromptSubmit")
    steps.push("the turn begins")
    const edits = []
    random.some(10, () => (random.chance(30) ? edits.push(edit("agent")) : random.pick(habits)()))
    const { reply } = await send(repo, "Stop")

    // An edit is kept if the working tree or a branch that is not checked out holds it.
    const otherBranches = repo
      .git("for-each-ref", "--format=%(if)%(HEAD)%(then)%(else)%(refname)%(end)", "refs/heads")
      .split("\n")
      .filter((ref) => ref !== "" && !ref.includes("checkpoints"))
    const isKept = ({ name, isIn }) =>
      (repo.has(name) && isIn(repo.read(name))) ||
      otherBranches
        .map((ref) => repo.run("git", ["show", `${ref}:${name}`]))
        .some(({ code, stdout }) => code === 0 && isIn(stdout))
    const inConflict = repo.git("diff", "--name-only", "--diff-filter=U").split("\n")
    const named = (test) => FILES.filter((name) => !inConflict.includes(name) && test(name))
    expect(reply._tag, reply.text).not.toBe("Notice")
    expect(
      named((name) => reply.text?.includes(`: ${name} `)),
      steps.join("\n"),
    ).toEqual(named((name) => edits.some((each) => each.name === name && isKept(each))))
  },
)

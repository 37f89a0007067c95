import { describe, expect, it } from "vitest"
import { B, C, guardedRepo } from "../support/fixtures.ts"
import { append, linesOf } from "../support/lines.ts"
import { HOSTS, times, wired } from "./fixtures.ts"
import { create, finish, shell, subagent } from "./rig/Model.ts"

const looks = ({ heard }) => times(heard, "Take a second look")
const adding = (word, count) => shell(`seq -f '${word} %g' ${count} >> ${C}`)

describe.each(HOSTS)("the second look in %s", (host) => {
  const looking = () => wired(host, { repo: guardedRepo({}), flags: ["--second-look"] })

  it("continues a 40-line change exactly once, and logs what came of it", async () => {
    const { repo, agent } = looking()
    const turn = await agent.turn([create("src/new.ts", linesOf("task", 40)), finish, adding("found", 40), finish])
    expect(looks(turn)).toBe(1)
    expect(turn.heard).toHaveLength(3)
    expect(turn.heard[1]).toContain("You changed src/new.ts.")
    expect(JSON.parse(repo.wjson(["log", "--json"]).stdout).secondLooks.edits[0].files).toEqual([C])
  })

  it("leaves a 3-line change alone, beside the user's 40 lines, and asks once in a dozen such turns", async () => {
    const { repo, agent } = looking()
    append(repo, B, linesOf("users", 40))
    append(repo, C, linesOf("users", 40))
    const asked = []
    for (let step = 1; step <= 12; step++)
      if (looks(await agent.turn([adding(`step${step}`, 3)], { resumes: step > 1 })) > 0) asked.push(step)
    expect(asked).toEqual([10])
  }, 600_000)

  it("asks the parent, and not its subagent", async () => {
    const { agent } = looking()
    const turn = await agent.turn([subagent([adding("delegated", 40)])])
    expect(looks(turn)).toBe(1)
    expect(looks({ heard: turn.subagents[0] })).toBe(0)
  })
})

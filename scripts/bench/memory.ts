/** Measures how much memory a run of the product takes. */
import { type Folder, HOST_NODE } from "../support/Scratch.ts"

export const peakMegabytes = (repository: Folder, args: ReadonlyArray<string>): string => {
  repository.write({ "../peak.cjs": 'process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS))' })
  const { stderr } = repository.run(HOST_NODE, ["--require", repository.path("../peak.cjs"), ...args])
  return `${Math.round(Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024)} MB`
}

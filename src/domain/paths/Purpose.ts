/** What a file is for, as far as leftovers care, judged by its path. */
import { basename } from "./Parts.ts"
import * as Role from "./Role.ts"

export type Purpose =
  /** Code that ships. What it says is how things are. */
  | "product"
  /** Code beside the product: build files, scripts, examples and benchmarks. */
  | "script"
  | "test"
  | "doc"
  | "config"
  | "lock"
  /** Test data, data sets, media and other people's code, which nobody brings up to date. */
  | "data"

const DATA =
  /(^|\/)(_*test_?data_*|_*fixtures?_*|_*snapshots?_*|cassettes|golden|licen[sc]es|vendor|third[-_]?party|node_modules|deps|(\w+_)?dist)\/|\.(snap|golden|jsonl(\.\w+)?|ndjson|csv|tsv|svg|map|log|patch|diff|ipynb|pot?|min\.\w+|bak|backup|orig|old|png|jpe?g|gif|webp|ico|pdf|woff2?|[ot]tf|mp[34]|mov|zip|t?gz|jar|wasm|db|sqlite3?)$/i
/** Folders of tests that are not simply called so. */
const AMONG_TESTS = /(^|\/)(\w+_tests?|tests?_\w+|\w+test\/integration|regress)\//i
const BESIDE_THE_PRODUCT =
  /(^|\/)(scripts?|tools?|hack|examples?|samples?|demos?|bench\w*|docs?|website|e2e|testing|testutils?|_*mocks?_*|\.[\w-]+)\/|\.config\.\w+$/i

export const fromPath = (name: string): Purpose => {
  if (DATA.test(name)) return "data"
  switch (AMONG_TESTS.test(name) ? "test" : Role.roleOf(name)) {
    case "code":
      return BESIDE_THE_PRODUCT.test(name) ? "script" : "product"
    case "test":
      // Whatever else lies among tests is their input or their expected output.
      return Role.roleOf(basename(name).replace(/test|spec/gi, "x")) === "code" ? "test" : "data"
    case "build":
      return "script"
    case "changelog":
    case "doc":
      return "doc"
    case "manifest":
    case "config":
      return "config"
    case "lock":
      return "lock"
  }
}

export const isWrittenByHand = (purpose: Purpose): boolean => purpose !== "data" && purpose !== "lock"

const PROGRAM =
  /\.([cm]?[jt]sx?|vue|svelte|py|rb|go|rs|java|kts?|scala|swift|cs|php|[ch](c|pp|xx)?|mm?|dart|exs?|lua|p[lm]|r|jl|hs|zig|sh|bash|ps1)$/i

/** Whether a file is in a language whose declarations can be read. A template or an unknown file may hold any text. */
export const isProgram = (name: string): boolean => PROGRAM.test(name)

export const isCode = (purpose: Purpose): boolean => purpose === "product" || purpose === "script" || purpose === "test"

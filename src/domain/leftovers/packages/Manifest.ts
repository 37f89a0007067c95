/** Reads the manifests of the common package managers into one shape. */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import { parse as parseToml } from "smol-toml"
import { basename } from "../../paths/Parts.ts"

export interface Dependency {
  readonly name: string
  /** The version or range, as it is written. Empty if there is none. */
  readonly spec: string
}

export interface Manifest {
  readonly name: string | undefined
  readonly version: string | undefined
  readonly dependencies: ReadonlyArray<Dependency>
  /** The versions of a language or a runtime that the package asks for, such as `node` or `python`. */
  readonly runtimes: ReadonlyArray<Dependency>
  /** Other settings that a lockfile depends on, such as overrides. It is only ever compared. */
  readonly otherLockedSettings: unknown
}

const at = (value: unknown, path: string): unknown =>
  path.split(".").reduce((inner, key) => (Predicate.isObject(inner) ? inner[key] : undefined), value)
const textAt = (value: unknown, path: string): string | undefined => [at(value, path)].find(Predicate.isString)
const valuesOf = (table: unknown): ReadonlyArray<unknown> => (Predicate.isObject(table) ? Object.values(table) : [])

/** Reads `{name: "1.2"}`, or `{name: {version: "1.2"}}`. In Cargo, `package` gives a renamed dependency's own name. */
const inTable = (table: unknown): ReadonlyArray<Dependency> =>
  Object.entries(Predicate.isObject(table) ? table : {}).map(([key, value]) => ({
    name: textAt(value, "package") ?? key,
    spec: Predicate.isString(value) ? value : (textAt(value, "version") ?? ""),
  }))
const inTables = (value: unknown, paths: string): ReadonlyArray<Dependency> =>
  paths.split(" ").flatMap((path) => inTable(at(value, path)))

/** Reads `["name[extra]>=1.2; marker"]`. */
const inRequirements = (list: unknown): ReadonlyArray<Dependency> =>
  (Array.isArray(list) ? list : []).filter(Predicate.isString).map((requirement) => {
    const [, name = "", spec = ""] = /^([\w.-]*)(?:\[.*?\])?\s*([^;@]*)/.exec(requirement) ?? []
    return { name, spec: spec.replace(/[\s()]/g, "") }
  })

const matching = (text: string, pattern: RegExp): ReadonlyArray<Dependency> =>
  Array.from(text.matchAll(pattern), ([, name = "", spec = ""]) => ({ name, spec }))

const runtime = (name: string, spec: string | undefined): ReadonlyArray<Dependency> => (spec ? [{ name, spec }] : [])

/** Composer lists PHP and its extensions among the packages. Only a package's name has a slash. */
const isPlatform = ({ name }: Dependency): boolean => !name.includes("/")

/** Leaves out a module that `replace` redirects, since go.sum then lists only what stands in for it. */
const goModulesIn = (text: string): ReadonlyArray<Dependency> => {
  const replaced = new Set(matching(text, /^(?:replace |\t)(\S+)(?: v\S+)? =>/gm).map(({ name }) => name))
  const required = matching(
    text.replace(/^(replace|exclude|retract) \([^)]*\)/gm, ""),
    /^(?:require |\t)(\S+) (v\S+)/gm,
  )
  return required.filter(({ name }) => !replaced.has(name))
}

const READERS: Readonly<Record<string, (text: string) => Manifest>> = {
  "package.json": (text) => {
    const json: unknown = JSON.parse(text)
    return {
      name: textAt(json, "name"),
      version: textAt(json, "version"),
      dependencies: inTables(json, "dependencies devDependencies optionalDependencies"),
      runtimes: inTables(json, "engines"),
      otherLockedSettings: "peerDependencies overrides resolutions pnpm workspaces"
        .split(" ")
        .map((key) => at(json, key)),
    }
  },
  "composer.json": (text) => {
    const json: unknown = JSON.parse(text)
    const required = inTables(json, "require require-dev")
    return {
      name: textAt(json, "name"),
      version: textAt(json, "version"),
      dependencies: required.filter((each) => !isPlatform(each)),
      runtimes: required.filter(isPlatform),
      otherLockedSettings: [required, at(json, "config.platform"), at(json, "extra"), at(json, "conflict")],
    }
  },
  "Cargo.toml": (text) => {
    const toml = parseToml(text)
    const own = toml.package ?? at(toml, "workspace.package")
    const holders = [toml, ...valuesOf(toml.target)]
    return {
      name: textAt(toml, "package.name"),
      version: textAt(own, "version") ?? textAt(toml, "workspace.package.version"),
      dependencies: holders.flatMap((each) => inTables(each, "dependencies dev-dependencies build-dependencies")),
      runtimes: runtime("rust", textAt(own, "rust-version")),
      otherLockedSettings: [toml.workspace, toml.patch, toml.features, toml.dependencies],
    }
  },
  "pyproject.toml": (text) => {
    const toml = parseToml(text)
    const poetry = at(toml, "tool.poetry")
    const lists = [at(toml, "project.optional-dependencies"), toml["dependency-groups"]].flatMap(valuesOf)
    const byPoetry = [poetry, ...valuesOf(at(poetry, "group"))].flatMap((each) => inTables(each, "dependencies"))
    const python = textAt(toml, "project.requires-python") ?? textAt(poetry, "dependencies.python")
    return {
      name: textAt(toml, "project.name") ?? textAt(poetry, "name"),
      version: textAt(toml, "project.version") ?? textAt(poetry, "version"),
      dependencies: [
        ...[at(toml, "project.dependencies"), ...lists].flatMap(inRequirements),
        ...byPoetry.filter(({ name }) => name !== "python"),
      ],
      runtimes: runtime("python", python),
      otherLockedSettings: [python, at(toml, "tool.uv")],
    }
  },
  "go.mod": (text) => ({
    name: /^module (\S+)/m.exec(text)?.[1],
    version: undefined,
    dependencies: goModulesIn(text),
    runtimes: matching(text, /^(go) (\S+)/gm),
    otherLockedSettings: text.match(/.*=>.*/g),
  }),
  Gemfile: (text) => ({
    name: undefined,
    version: undefined,
    dependencies: matching(text, /^\s*gem\s+["']([^"']+)["'](?:,\s*["']([^"']+)["'])?/gm),
    runtimes: matching(text, /^(ruby)\s+["']([^"']+)/gm),
    otherLockedSettings: text.match(/^\s*(gem|ruby|source)\b[^#\n]*/gm),
  }),
}

export const FILE_NAMES: ReadonlyArray<string> = Object.keys(READERS)

export const isManifest = (name: string): boolean => FILE_NAMES.includes(basename(name))

/** Returns undefined if the file is no manifest, or does not parse. */
export const read = (name: string, text: string | undefined): Manifest | undefined =>
  text === undefined || !isManifest(name)
    ? undefined
    : Result.getOrUndefined(Result.try(() => READERS[basename(name)]?.(text)))

/** Whether a lockfile that agreed with one manifest agrees with the other too. */
export const needTheSameLockfile = (left: Manifest, right: Manifest): boolean => {
  const locked = ({ name, version, dependencies, otherLockedSettings }: Manifest): string =>
    JSON.stringify([name, version, dependencies.map((each) => `${each.name} ${each.spec}`).sort(), otherLockedSettings])
  return locked(left) === locked(right)
}

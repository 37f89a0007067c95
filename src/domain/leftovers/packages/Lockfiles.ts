/** How each kind of lockfile records a package and its dependencies. */
import { forRegExp } from "../../Text.ts"
import type { Dependency } from "./Manifest.ts"

/** The package whose manifest changed. `folder` is relative to the lockfile's, and is empty if they are the same. */
export interface LocalPackage {
  readonly name: string
  readonly folder: string
}

export interface LockfileFormat {
  readonly file: string
  readonly manifest: string
  /** Returns a regular expression for the package's own entry. Without it, the whole lockfile is the entry. */
  readonly entry?: (local: LocalPackage) => string
  /** Returns a regular expression that matches in the entry if the lockfile agrees with this dependency. */
  readonly dependency: (dependency: Dependency) => string
  /** Matches the package's own version in the entry, as the first group. */
  readonly version?: RegExp
  /** The entry lists only direct dependencies, so one that the manifest has dropped must go too. */
  readonly listsOnlyDirect: boolean
}

const TOML_VERSION = /^version = "(.*)"/m

/** Python takes `-`, `_` and `.` in a name for the same. */
const pythonName = (name: string): string =>
  name
    .split(/[-_.]+/)
    .map(forRegExp)
    .join("[-_.]")

/** Matches the local package's entry, and not that of a copy of it from a registry. */
const tomlPackage = (name: string): string =>
  String.raw`^name = "${name}"\n(?!.*\nsource = (?:"|\{ registry))[\s\S]*?(?=^\[\[package\]\]|(?![\s\S]))`

const jsonEntry = ({ folder }: LocalPackage): string => String.raw`^(\s+)"${forRegExp(folder)}": \{\n[\s\S]*?^\1\}`
const jsonDependency = ({ name, spec }: Dependency): string => `"${forRegExp(name)}": "${forRegExp(spec)}"`

/** A Cargo.lock has no ranges, only the version that was chosen. It must be in the range's major version. */
const cargoSeries = (spec: string): string => forRegExp(/^[\^~=]?(0\.\d+|[1-9]\d*)[\d.]*$/.exec(spec)?.[1] ?? "")

export const FORMATS: ReadonlyArray<LockfileFormat> = [
  ...["package-lock.json", "npm-shrinkwrap.json"].map((file) => ({
    file,
    manifest: "package.json",
    entry: jsonEntry,
    dependency: jsonDependency,
    version: /"version": "(.*)"/,
    listsOnlyDirect: true,
  })),
  { file: "bun.lock", manifest: "package.json", entry: jsonEntry, dependency: jsonDependency, listsOnlyDirect: true },
  {
    file: "pnpm-lock.yaml",
    manifest: "package.json",
    entry: ({ folder }) => String.raw`^  ${forRegExp(folder || ".")}:.*\n(?:    .*\n)*`,
    // Before pnpm 8 the range follows the name directly, in a list of its own.
    dependency: ({ name, spec }) => String.raw`\s'?${forRegExp(name)}'?:\s+(?:specifier: )?'?${forRegExp(spec)}'?$`,
    listsOnlyDirect: true,
  },
  {
    file: "yarn.lock",
    manifest: "package.json",
    dependency: ({ name, spec }) => `(?:^|[ "])${forRegExp(name)}@(?:npm:)?${forRegExp(spec)}[",:]`,
    listsOnlyDirect: false,
  },
  {
    file: "composer.lock",
    manifest: "composer.json",
    dependency: ({ name }) => `"name": "${forRegExp(name)}"`,
    listsOnlyDirect: false,
  },
  {
    file: "Cargo.lock",
    manifest: "Cargo.toml",
    entry: ({ name }) => tomlPackage(forRegExp(name)),
    dependency: ({ name }) => `^ "${forRegExp(name)}[ "]`,
    version: TOML_VERSION,
    listsOnlyDirect: true,
  },
  {
    file: "Cargo.lock",
    manifest: "Cargo.toml",
    dependency: ({ name, spec }) => String.raw`^name = "${forRegExp(name)}"\nversion = "${cargoSeries(spec)}`,
    listsOnlyDirect: false,
  },
  {
    file: "uv.lock",
    manifest: "pyproject.toml",
    entry: ({ name }) => tomlPackage(pythonName(name)),
    dependency: ({ name, spec }) =>
      `name = "${pythonName(name)}"${spec
        .split(",")
        .map((bound) => `(?=.*${forRegExp(bound)})`)
        .join("")}`,
    version: TOML_VERSION,
    listsOnlyDirect: true,
  },
  ...["poetry.lock", "pdm.lock"].map((file) => ({
    file,
    manifest: "pyproject.toml",
    dependency: ({ name }: Dependency) => `^name = "${pythonName(name)}"`,
    listsOnlyDirect: false,
  })),
  {
    file: "go.sum",
    manifest: "go.mod",
    dependency: ({ name, spec }) => `^${forRegExp(name)} ${forRegExp(spec)}[ /]`,
    listsOnlyDirect: false,
  },
  {
    file: "Gemfile.lock",
    manifest: "Gemfile",
    entry: () => String.raw`^DEPENDENCIES\n(?:  .*\n)*`,
    dependency: ({ name, spec }) => `^  ${forRegExp(name)}(?![\\w-]).*${forRegExp(/\d[\d.]*/.exec(spec)?.[0] ?? "")}`,
    listsOnlyDirect: true,
  },
]

/** Frameworks that the root's manifests depend on. Other readers of the artifact use them; we only pass them on. */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as JsonText from "../json/JsonText.ts"

export interface Framework {
  readonly name: string
  readonly version?: string
  readonly confidence: number
}

const PYTHON = ["django", "fastapi", "flask", "pytest"]
const KNOWN: Readonly<Record<string, ReadonlyArray<string>>> = {
  "package.json": [
    "@angular/core",
    "@nestjs/core",
    "astro",
    "effect",
    "electron",
    "express",
    "fastify",
    "jest",
    "next",
    "nuxt",
    "react",
    "svelte",
    "vite",
    "vitest",
    "vue",
  ],
  "pyproject.toml": PYTHON,
  "requirements.txt": PYTHON,
  "Cargo.toml": ["actix-web", "axum", "clap", "rocket", "tokio"],
  "go.mod": ["github.com/gin-gonic/gin", "github.com/labstack/echo", "github.com/spf13/cobra"],
  Gemfile: ["rails", "rspec", "sinatra"],
}

export const MANIFESTS: ReadonlyArray<string> = Object.keys(KNOWN)

const declared = (text: string, name: string): ReadonlyArray<Framework> => {
  const manifest = Result.getOrUndefined(JsonText.toValue(text))
  const sections = Predicate.isObject(manifest) ? [manifest.dependencies, manifest.devDependencies] : []
  const version = sections
    .filter(Predicate.isObject)
    .map((section) => section[name])
    .find(Predicate.isString)
  return version === undefined ? [] : [{ name, version, confidence: 1 }]
}

/** A name that opens a line or a list item. The file is not parsed, hence the lower confidence. */
const mentioned = (text: string, name: string): ReadonlyArray<Framework> =>
  new RegExp(`(^\\s*(gem |require )?|[[,]\\s*)["']?${name.replaceAll(".", "\\.")}(?![\\w-])`, "im").test(text)
    ? [{ name, confidence: 0.8 }]
    : []

export const detect = (manifests: ReadonlyMap<string, string>): ReadonlyArray<Framework> => {
  const found = [...manifests].flatMap(([file, text]) =>
    (KNOWN[file] ?? []).flatMap((name) => (file === "package.json" ? declared : mentioned)(text, name)),
  )
  return [...new Map(found.map((framework) => [framework.name, framework])).values()]
}

/**
 * Stands in the hook bundle for two libraries that only some artifacts need: those with comments, and those with
 * globs. The build points their imports here, and the real ones load from a sibling bundle on first use.
 */
import * as Runtime from "../../domain/install/Runtime.ts"
import type * as Libraries from "./libraries.ts"

const libraries = (): typeof Libraries => require(`./${Runtime.LIBRARIES}`)

export const parse: typeof Libraries.parse = (...args) => libraries().parse(...args)
export const parseTree: typeof Libraries.parseTree = (...args) => libraries().parseTree(...args)
export const make: typeof Libraries.make = (...args) => libraries().make(...args)
export const match = (path: string): ReturnType<typeof Libraries.matchPath> => libraries().matchPath(path)

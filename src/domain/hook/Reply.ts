/** What the hook has to say. Each host's protocol gives it the form that the host reads. */
import type { HookEvent } from "./HookEvent.ts"

/** Stops a turn from ending, and gives the model this text to act on. */
export interface Continue {
  readonly _tag: "Continue"
  readonly text: string
  /** One line for the person, such as why the turn goes on. A host that cannot show it leaves it out. */
  readonly notice?: string | undefined
}

export type Reply =
  | { readonly _tag: "Silence" }
  /** With an edit: the model reads it once the edit has landed. */
  | { readonly _tag: "Advice"; readonly text: string }
  | { readonly _tag: "Deny"; readonly text: string }
  | Continue
  /** For the person, not the model. */
  | { readonly _tag: "Notice"; readonly text: string }

export const silence: Reply = { _tag: "Silence" }

/**
 * The reply when the hook cannot judge: advice for an edit, and otherwise a notice. Unreadable input is treated as an
 * edit.
 */
export const unavailable = (event: HookEvent | undefined, cause: string): Reply =>
  event === undefined || event._tag === "BeforeEdit" || event._tag === "AfterEdit"
    ? { _tag: "Advice", text: `Workspace intelligence unavailable: ${cause} This edit was not checked.` }
    : { _tag: "Notice", text: `Workspace intelligence unavailable: ${cause} This turn is not checked.` }

/** The one adapter to Codex's hook output. Codex drops a reply with any field that it does not know. */

export type Reply =
  | { readonly _tag: "Silence" }
  /** Before an edit: the model reads it once the edit has landed. */
  | { readonly _tag: "Advice"; readonly text: string }
  | { readonly _tag: "Deny"; readonly text: string }
  /** At the end of a turn: the model gets one more go. */
  | { readonly _tag: "Continue"; readonly text: string }
  /** For the person, not the model. */
  | { readonly _tag: "Notice"; readonly text: string }

export const silence: Reply = { _tag: "Silence" }

const beforeEdit = (fields: Readonly<Record<string, string>>): string =>
  JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } })

export const toJson = (reply: Reply): string | undefined => {
  switch (reply._tag) {
    case "Silence":
      return undefined
    case "Advice":
      return beforeEdit({ additionalContext: reply.text })
    case "Deny":
      // In code mode a script can catch the denial and hide its reason; the context still arrives.
      return beforeEdit({
        permissionDecision: "deny",
        permissionDecisionReason: reply.text,
        additionalContext: reply.text,
      })
    case "Continue":
      return JSON.stringify({ decision: "block", reason: reply.text })
    case "Notice":
      return JSON.stringify({ systemMessage: reply.text })
  }
}

/** The fail-open reply, in the form that the event's kind allows. */
export const unavailable = (eventName: string | null | undefined, cause: string): Reply =>
  (eventName ?? "PreToolUse") === "PreToolUse"
    ? { _tag: "Advice", text: `Workspace intelligence unavailable: ${cause} This edit was not checked.` }
    : { _tag: "Notice", text: `Workspace intelligence unavailable: ${cause} This turn is not checked.` }

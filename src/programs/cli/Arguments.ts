/** Declares the kinds of flag that the commands share. */
import * as Flag from "effect/cli/Flag"
import * as Text from "../../domain/Text.ts"

/** A flag that takes no value, and is off by default. */
export const toggle = (name: string, description: string): Flag.Flag<boolean> =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withDefault(false))

/** A flag whose value may not be blank. */
export const text = (name: string, placeholder: string, description: string): Flag.Flag<string> =>
  Flag.String(name).pipe(
    Flag.withMetavar(placeholder),
    Flag.withDescription(description),
    Flag.filter(
      (value) => !Text.isBlank(value),
      () => "some text",
    ),
  )

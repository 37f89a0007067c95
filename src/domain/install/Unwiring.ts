/** The text that an uninstall should leave in one config. */
import * as Result from "effect/Result"
import * as Editor from "../config/Editor.ts"
import * as Splice from "../config/Splice.ts"
import * as Values from "../config/Values.ts"
import * as Text from "../Text.ts"
import * as FoundConfig from "./FoundConfig.ts"
import * as Handlers from "./Handlers.ts"

export interface Unwired {
  /** Undefined if the file should go. */
  readonly text: string | undefined
  /** The user's own settings on our server, which go with it, since a host rejects a server with no command. */
  readonly dropped: ReadonlyArray<string>
}

const ownServerKeys = ({ config, data }: FoundConfig.FoundConfig): ReadonlyArray<string> =>
  Object.keys(config.entries({ hook: undefined }, () => data).server ?? {})

/**
 * Removes our entries, and restores any server that we replaced. It recognises them by content, so it works on a config
 * that has been edited since.
 */
const byContent = (found: FoundConfig.FoundConfig, text: string): Result.Result<Unwired, string> =>
  Result.gen(function* () {
    const { config, receipt } = found
    const serverPath = FoundConfig.serverPath(config)
    const ownKeys = ownServerKeys(found)
    const withdrawals = FoundConfig.withdraw(found, receipt.added)
    const rest = withdrawals.reduce<unknown>((data, edit) => Values.after(data, edit), found.data)
    const ownsServer =
      FoundConfig.hasOurServer(found) ||
      (FoundConfig.isPredecessors(found) && config.predecessor?.ownsServer(FoundConfig.serverOf(found)))
    const serverEdits: ReadonlyArray<Values.DataEdit> = receipt.replaced
      ? Values.align(found.data, serverPath, receipt.replaced, [...ownKeys])
      : [{ op: "remove", path: serverPath }]
    const edited = yield* Editor.apply(
      config.file,
      config.predecessor ? Editor.withoutComments(config.file, text, config.predecessor.comments) : text,
      [
        ...withdrawals,
        ...Handlers.remove(found.data, FoundConfig.handlersOf(found)),
        ...(ownsServer ? serverEdits : []),
      ],
    )
    const settings = ownsServer && !receipt.replaced ? Object.entries(Values.tableAt(rest, serverPath)) : []
    return {
      text: edited.text,
      dropped: settings
        .filter(([key, value]) => value !== undefined && !ownKeys.includes(key))
        .map(([key, value]) => Editor.formatOf(config.file).printPair(key, value)),
    }
  })

export const uninstall = (found: FoundConfig.FoundConfig): Result.Result<Unwired, string> =>
  Result.gen(function* () {
    const { config, text: before, receipt, digest } = found
    if (before === undefined) return { text: undefined, dropped: [] }
    const { text: left = "", dropped } = yield* byContent(found, before)
    if (left === before) return { text: before, dropped }
    /** The data, without the keys that only make the file valid. */
    const contentOf = (text: string): unknown =>
      Result.match(Editor.parse(config.file, text), {
        onFailure: (detail) => detail,
        onSuccess: (data) => ({ ...config.required, ...data }),
      })
    const exact = receipt.undo?.digest === digest(before) ? Splice.apply(before, receipt.undo.splices) : undefined
    // A receipt is a file that anyone can edit, so it may choose the layout but never the data.
    if (exact !== undefined && Values.isSame(contentOf(exact), contentOf(left)))
      return { text: receipt.created && Text.isBlank(exact) ? undefined : exact, dropped }
    const holdsNothing =
      Values.isSame(contentOf(left), contentOf("")) && Editor.commentsIn(config.file, left).length === 0
    return { text: Text.isBlank(left) || (receipt.created && holdsNothing) ? undefined : left, dropped }
  })

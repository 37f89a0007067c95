/** What the editor needs of a config file's syntax. No text here has a BOM. */
import type * as Result from "effect/Result"
import type { Style } from "../json/Layout.ts"
import type { DataEdit, Table } from "./Values.ts"

export interface ConfigFormat {
  readonly parse: (text: string) => Result.Result<Table, string>
  /**
   * The text after one edit, with every byte outside it kept. The editor checks the result. `usual` is the layout for
   * JSON that shows none of its own.
   */
  readonly edit: (text: string, edit: DataEdit, usual: Style | undefined) => string
  readonly commentsIn: (text: string) => ReadonlyArray<string>
  /** A value as a person would write it beside its key. */
  readonly printPair: (key: string, value: unknown) => string
}

/** Puts a report into the built page, and recognises such a page again. */
import { DATA_ID, DATA_SLOT, type Report } from "./Report.ts"

const DATA_TAG = `<script type="application/json" id="${DATA_ID}">`

/** With every `<` escaped, no text can close the script element. */
export const fill = (template: string, report: Report): string =>
  template.replace(DATA_SLOT, () => `${DATA_TAG}${JSON.stringify(report).replaceAll("<", "\\u003c")}</script>`)

/** Every version has written both marks. Either alone could be in a page of the user's. */
export const isOurs = (html: string): boolean => html.includes("<title>wjson report</title>") && html.includes(DATA_TAG)

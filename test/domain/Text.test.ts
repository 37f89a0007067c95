import { describe, expect, it } from "vitest"
import * as Text from "../../src/domain/Text.ts"

const tags = (text) => String.fromCodePoint(...[...text].map((letter) => 0xe0000 + letter.codePointAt(0)))
const SCOTLAND = `\u{1f3f4}${tags("gbsct\x7f")}`

describe("visible", () => {
  it.each([
    ["Persian", "می\u200cخواهم.md"],
    ["Persian after a digit", "۱۰\u200cها"],
    ["Sinhala", "ශ්\u200dරී.txt"],
    ["Malayalam at the end of a word", "അവന്\u200d.txt"],
    ["Hindi", "क्\u200dष"],
    ["a family", "👨\u200d👩\u200d👧"],
    ["an emoji with a skin tone", "👩🏽\u200d💻"],
    ["an emoji with a presentation selector", "🏳️\u200d🌈"],
    ["a flag made of tags", SCOTLAND],
  ])("keeps the joiners of %s", (_, text) => {
    expect(Text.visible(text)).toBe(text)
    expect(Text.fileName(text)).toBe(`"${text}"`)
    expect(Text.shellWord(text)).toBe(`'${text}'`)
  })

  it.each([
    ["a joiner in Latin", "pay\u200dment.ts", "pay\\u200dment.ts"],
    ["a joiner in Cyrillic", "фа\u200cйл", "фа\\u200cйл"],
    ["a joiner between scripts", "می\u200ca", "می\\u200ca"],
    ["a joiner at either end", "\u200cمی\u200c", "\\u200cمی\\u200c"],
    ["a run of joiners", "ශ්\u200d\u200cර", "ශ්\\u200d\\u200cර"],
    ["a joiner after an emoji alone", "👩\u200d.ts", "👩\\u200d.ts"],
    ["a direction override", "می\u202eخو", "می\\u202eخو"],
    ["a zero-width space", "می\u200bخو", "می\\u200bخو"],
    ["text hidden in tags", `\u{1f3f4}${tags("hi")}`, "\u{1f3f4}\\udb40\\udc68\\udb40\\udc69"],
    ["tags after a flag", SCOTLAND + tags("h"), `${SCOTLAND}\\udb40\\udc68`],
    ["a line break", "a\nb", "a\\nb"],
  ])("escapes %s", (_, text, shown) => expect(Text.visible(text)).toBe(shown))

  it("keeps line breaks of any platform for a page, and nothing else", () => {
    expect(Text.visibleLines("one\r\n\ttwo\rthree\n\u202e\x1b")).toBe("one\n\ttwo\nthree\n\\u202e\\u001b")
  })
})

it.each([
  [-5, "just now"],
  [59, "just now"],
  [60, "1 minute ago"],
  [47 * 3600, "47 hours ago"],
  [72 * 3600, "3 days ago"],
])("words an age of %i seconds", (seconds, words) => expect(Text.ago(0, seconds * 1000)).toBe(words))

import { expect, it } from "vitest"
import * as Hash from "../../src/domain/Hash.ts"

it.each([
  ["", "45h"],
  ["a", "3t1g"],
  ["0199a213-81c0-7800-8aa1-bbab2a035a53", "5sbcrs"],
  ["/home/u/repo", "hd8y2g"],
  ["said to the user", "7lr2vd"],
  ["é😀", "2u06mp"],
])("names %j as the released versions do", (text, name) => expect(Hash.toConversationName(text)).toBe(name))

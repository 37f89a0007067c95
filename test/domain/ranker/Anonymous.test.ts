import { expect, it } from "vitest"
import { anonymous } from "../../../src/domain/mining/FragileFiles.ts"

it.each([
  ["Fix mail to dev@example.test", "Fix mail to …"],
  ["Fix a leak, thanks @someone", "Fix a leak, thanks …"],
  ["Pin @types/node and react@18.2.0", "Pin @types/node and react@18.2.0"],
  ["Fix @Mock and logo@2x.png", "Fix @Mock and logo@2x.png"],
])("the subject %j is shared as %j", (subject, shared) => {
  expect(anonymous(subject)).toBe(shared)
})

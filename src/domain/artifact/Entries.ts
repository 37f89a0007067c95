/** Stands in until the last caller has moved to rules/Evidence.ts. */
export { list as evidenceList } from "../rules/Evidence.ts"

export { INSTRUCTIONS, TOOLS } from "./ToolList.ts"

import { measureReach, printRows } from "../support/Reach.ts"

printRows(measureReach())

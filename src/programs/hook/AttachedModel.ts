/**
 * Reads the ranker's model from the first line of the hook's bundle. The build uses this in place of
 * domain/ranker/TrainedModel.ts. As part of the code, the model would add 2 to 4 ms to every edit, ranked or not.
 */
import { once } from "../../domain/Lazy.ts"
import type { TrainedModel } from "../../domain/ranker/TrainedModel.ts"

/** The JSON in that line. scripts/build/Forms.ts gives it this name. */
declare const attachment: Buffer

export const load: () => TrainedModel = once(() => JSON.parse(attachment.toString("latin1")))

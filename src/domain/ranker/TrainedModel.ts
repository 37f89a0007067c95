/**
 * The trained forests and their thresholds, which scripts/train/train.py writes. The hook's bundle has
 * programs/hook/AttachedModel.ts in place of this file.
 */
import model from "./model.json" with { type: "json" }

export type TrainedModel = typeof model

export const load = (): TrainedModel => model

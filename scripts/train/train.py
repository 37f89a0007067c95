"""Trains the ranker and writes src/domain/ranker/model.json. docs/ranker.md gives the method.

Usage: train.py <work folder> <folder of clones>
The clones are named <owner>+<name>, and may be bare or hold the git directory as `repo`. Extracted cases are kept in
the work folder, so empty it after any change to the features. Needs LightGBM, numpy and Node 22.
"""
import base64
import json
import subprocess
import sys
from pathlib import Path

import lightgbm
import numpy as np

PROJECT = Path(__file__).resolve().parents[2]
NODE = PROJECT / "node_modules/.bin/node"
REPOSITORIES = json.loads((PROJECT / "scripts/train/repositories.json").read_text())
COMMITS = 1400
FOLDS = 3
MEASURES = "caught, substantive, precision, several, warned"
NO_SCORE = -9
BUDGETS = [0.1, 0.5, 1, 1.9, 2, 3, 5, 10, 20, 50]
# A budget is a cap for a repository that training never saw, so the average one is held to this share of it.
MARGIN = 0.7

COMMON = dict(verbose=-1, seed=1, deterministic=True, force_col_wise=True, num_threads=1, max_bin=63,
              feature_fraction=0.2, min_data_in_leaf=200, lambda_l2=20, use_missing=False)
WHICH = dict(COMMON, objective="lambdarank", lambdarank_truncation_level=6, num_leaves=16, learning_rate=0.1, num_iterations=240)
WHETHER = dict(COMMON, objective="binary", num_leaves=12, learning_rate=0.08, num_iterations=300)


def from_product(module):
    script = f"console.log(JSON.stringify({{...await import('{(PROJECT / module).as_uri()}')}}))"
    return json.loads(subprocess.check_output([NODE, "--input-type=module", "-e", script]))


WEIGHED = from_product("src/domain/ranker/Ranking.ts")["WEIGHED"]
LEAST_BUDGET = from_product("src/domain/ranker/Floors.ts")["LEAST_BUDGET"]


class Cases:
    """One repository's cases. Arrays named for a candidate have a row each; `case` maps those rows to cases."""

    def __init__(self, name, prefix):
        stored = json.loads(prefix.with_suffix(".json").read_text())
        cases = stored["cases"]
        self.name = name
        self.columns = stored["columns"]
        self.figures = np.fromfile(prefix.with_suffix(".f32"), dtype=np.float32).reshape(-1, len(self.columns))
        self.sizes = np.array([len(case["candidates"]) for case in cases])
        self.case = np.repeat(np.arange(len(cases)), self.sizes)
        self.kind = np.array([case["kind"] for case in cases])
        self.weight = np.array([case["weight"] for case in cases])
        self.is_substantive = np.array([case["isSubstantive"] for case in cases])
        self.may_insist = np.array([case["mayInsist"] for case in cases])
        self.new_files_asked = np.array([len(case["newFilesAsked"]) for case in cases])
        self.is_forgotten = np.array([path in case["forgotten"] for case in cases for path in case["candidates"]])
        self.has_reason = np.array([each for case in cases for each in case["hasReason"]])
        self.is_floor = np.array([each for case in cases for each in case["isFloor"]])

    def per_case(self, values):
        return np.bincount(self.case, values, len(self.sizes))

    def order(self, scores):
        """Ranks each case's candidates, and adds to the first few the figures of `standingOf` in Ranking.ts."""
        order = np.lexsort((-scores, self.case))
        self.rank = np.empty(len(scores), int)
        self.rank[order] = np.arange(len(scores)) - (np.cumsum(self.sizes) - self.sizes)[self.case[order]]
        by_rank = np.full((len(self.sizes), self.sizes.max() + WEIGHED), -np.inf)
        by_rank[self.case, self.rank] = scores
        odds_from_rank = np.cumsum(np.exp(by_rank)[:, ::-1], 1)[:, ::-1]
        by_rank[np.isinf(by_rank)] = NO_SCORE
        standing = np.column_stack([
            scores,
            np.exp(scores) / odds_from_rank[self.case, 0],
            scores - by_rank[self.case, np.where(self.rank == 0, 1, 0)],
            self.rank,
            np.exp(scores) / odds_from_rank[self.case, self.rank],
            scores - by_rank[self.case, self.rank + 1],
            scores - by_rank[self.case, WEIGHED],
        ]).astype(np.float32)
        self.is_weighed = self.rank < WEIGHED
        self.weighed = np.hstack([self.figures[self.is_weighed], standing[self.is_weighed]])

    def named(self, threshold, has_floors):
        """The candidates that Advice.ts calls missing."""
        named = self.is_floor & self.is_weighed & has_floors
        named[self.is_weighed] |= self.alarm > threshold
        return named & self.has_reason & self.may_insist[self.case]

    def warned(self, threshold, has_floors, kind="whole"):
        partners = self.per_case(self.named(threshold, has_floors)) + self.new_files_asked * has_floors
        return 100 * np.mean(partners[self.kind == kind] > 0)

    def measure(self, threshold):
        """The figures of MEASURES, in percent."""
        named = self.named(threshold, True)
        weight = self.weight * (self.kind == "omission")
        caught = self.per_case(named & self.is_forgotten)
        return np.array([
            100 * np.average(caught, weights=weight),
            100 * np.average(caught, weights=weight * self.is_substantive),
            100 * (weight @ caught) / max(weight @ (self.per_case(named) + self.new_files_asked), 1e-9),
            100 * np.mean(caught[self.kind == "several"] > 0),
            self.warned(threshold, True),
        ])


def extract(work, clones, name):
    prefix = work / name.replace("/", "+")
    if not prefix.with_suffix(".json").exists():
        clone = clones / prefix.name
        directory = clone / "repo" if (clone / "repo").exists() else clone
        script = PROJECT / "scripts/train/extract.ts"
        subprocess.check_call([NODE, script, directory, REPOSITORIES[name], prefix, str(COMMITS)])
    return Cases(name, prefix)


def fit_which(repositories):
    """Learns from the cases whose forgotten file is among the candidates."""
    parts = []
    for each in repositories:
        is_usable = each.per_case(each.is_forgotten) > 0
        rows = is_usable[each.case]
        parts.append((each.figures[rows], each.is_forgotten[rows], each.weight[each.case][rows], each.sizes[is_usable]))
    figures, labels, weights, groups = map(np.concatenate, zip(*parts))
    return lightgbm.train(WHICH, lightgbm.Dataset(figures, labels, weight=weights, group=groups))


def fit_whether(repositories):
    """Whole changes count double, since real work is whole far more often than these cases are."""
    parts = [(each.weighed, each.is_forgotten[each.is_weighed],
              (each.weight * np.where(np.char.endswith(each.kind, "whole"), 2, 1))[each.case][each.is_weighed])
             for each in repositories]
    figures, labels, weights = map(np.concatenate, zip(*parts))
    return lightgbm.train(WHETHER, lightgbm.Dataset(figures, labels, weight=weights))


def fit_folds(repositories, fit):
    """The forest of all repositories, and each repository with a forest that was fitted without it."""
    folds = [[each for index, each in enumerate(repositories) if index % FOLDS != fold] for fold in range(FOLDS)]
    forests = [fit(fold) for fold in folds]
    return fit(repositories), [(each, forests[index % FOLDS]) for index, each in enumerate(repositories)]


def threshold_for(repositories, warned, has_floors, kind):
    low, high = -10, 10
    for _ in range(14):
        middle = (low + high) / 2
        is_over = np.mean([each.warned(middle, has_floors, kind) for each in repositories]) > warned
        low, high = (middle, high) if is_over else (low, middle)
    return round(high, 3)


def thresholds_for(repositories, kind):
    """One for each budget, set on the complete changes of this kind."""
    return [threshold_for(repositories, MARGIN * budget, budget >= LEAST_BUDGET, kind) for budget in BUDGETS]


def pack(forest):
    """The form that src/domain/ranker/Forest.ts reads."""
    def preorder(node):
        if "leaf_value" in node:
            return [(0, 0, node["leaf_value"])]
        left = preorder(node["left_child"])
        return [(node["split_feature"], 1 + len(left), node["threshold"]), *left, *preorder(node["right_child"])]

    nodes = [node for tree in forest.dump_model()["tree_info"] for node in preorder(tree["tree_structure"])]
    arrays = dict(nodes=np.array([node[:2] for node in nodes], np.uint8), values=np.array([node[2] for node in nodes], "<f4"))
    return {name: base64.b64encode(array.tobytes()).decode() for name, array in arrays.items()}


def main(work, clones):
    work.mkdir(parents=True, exist_ok=True)
    repositories = [extract(work, clones, name) for name in REPOSITORIES]
    which, held_out = fit_folds(repositories, fit_which)
    for each, forest in held_out:
        each.order(forest.predict(each.figures, raw_score=True, num_threads=1))
    whether, held_out = fit_folds(repositories, fit_whether)
    for each, forest in held_out:
        each.alarm = forest.predict(each.weighed, raw_score=True, num_threads=1)
    thresholds = thresholds_for(repositories, "whole")

    rows = {each.name: each.measure(thresholds[BUDGETS.index(3)]) for each in repositories}
    print(f"held out, at a budget of 3%: {MEASURES}")
    for name, row in [*rows.items(), ("mean", np.mean([*rows.values()], 0))]:
        print(f"{name:20}", *(f"{value:5.1f}" for value in row), flush=True)

    model = dict(columns=" ".join(repositories[0].columns), budgets=BUDGETS, thresholds=thresholds,
                 thresholdsWithoutDiff=thresholds_for(repositories, "bare whole"),
                 which=pack(which), whether=pack(whether))
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in model.items())
    (PROJECT / "src/domain/ranker/model.json").write_text(f"{{\n{lines}\n}}\n")
    subprocess.check_call([PROJECT / "node_modules/.bin/biome", "format", "--write", "src/domain/ranker/model.json"], cwd=PROJECT)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())

"""Trains the ranker and writes src/domain/ranker/model.json. docs/ranker.md gives the method.

Usage: train.py <work folder> <folder of clones>
The clones are named <owner>+<name>, and may be bare or hold the git directory as `repo`. Extracted cases are kept in
the work folder, so empty it after any change to the features. Needs LightGBM, numpy and Node 22.
"""
import base64
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import lightgbm
import numpy as np

PROJECT = Path(__file__).resolve().parents[2]
NODE = PROJECT / "node_modules/.bin/node"
REPOSITORIES = json.loads((PROJECT / "scripts/train/repositories.json").read_text())
COMMITS = 2000
FOLDS = 3
WEIGHED = 3
BUDGETS = [0.1, 0.5, 1, 1.9, 2, 3, 5, 10, 20, 50]
# A budget is a cap for a repository that training never saw, so the average one is held to this share of it.
MARGIN = 0.65

COMMON = dict(verbose=-1, seed=1, deterministic=True, force_col_wise=True, num_threads=1, max_bin=63,
              feature_fraction=0.2, min_data_in_leaf=200, lambda_l2=20, use_missing=False)
WHICH = dict(COMMON, objective="lambdarank", lambdarank_truncation_level=6, num_leaves=16, learning_rate=0.1, num_iterations=240)
WHETHER = dict(COMMON, objective="binary", num_leaves=12, learning_rate=0.08, num_iterations=300)


def from_product(module):
    script = f"console.log(JSON.stringify({{...await import('{(PROJECT / module).as_uri()}')}}))"
    return json.loads(subprocess.check_output([NODE, "--input-type=module", "-e", script]))


class Cases:
    """One repository's cases. Arrays named for a candidate have a row each; `case` maps those rows to cases."""

    def __init__(self, name, prefix):
        stored = json.loads(prefix.with_suffix(".json").read_text())
        cases = stored["cases"]
        self.name, self.columns = name, stored["columns"]
        self.figures = np.fromfile(prefix.with_suffix(".f32"), dtype=np.float32).reshape(-1, len(self.columns))
        self.sizes = np.array([len(case["candidates"]) for case in cases])
        self.case = np.repeat(np.arange(len(cases)), self.sizes)
        self.is_forgotten = np.array([path in case["forgotten"] for case in cases for path in case["candidates"]])
        self.kind, self.weight, self.is_substantive = (
            np.array([case[field] for case in cases]) for field in ("kind", "weight", "isSubstantive"))

    def column(self, name):
        return self.figures[:, self.columns.index(name)]

    def per_case(self, values):
        return np.bincount(self.case, values, len(self.sizes))

    def order(self, scores):
        """Ranks each case's candidates, and adds to the first few the three figures that the second forest reads."""
        order = np.lexsort((-scores, self.case))
        self.rank = np.empty(len(scores), int)
        self.rank[order] = np.arange(len(scores)) - (np.cumsum(self.sizes) - self.sizes)[self.case[order]]
        best, second = np.full((2, len(self.sizes)), -9.0)
        best[self.case[self.rank == 0]] = scores[self.rank == 0]
        second[self.case[self.rank == 1]] = scores[self.rank == 1]
        chance = np.exp(scores) / self.per_case(np.exp(scores))[self.case]
        margin = scores - np.where(self.rank == 0, second[self.case], best[self.case])
        self.is_weighed = self.rank < WEIGHED
        added = np.column_stack([scores, chance, margin]).astype(np.float32)
        self.weighed = np.hstack([self.figures[self.is_weighed], added[self.is_weighed]])

    def set_floors(self, floors, roles):
        self.is_floored = np.zeros(len(self.case), bool)
        for floor in floors:
            tests = [self.column(name) >= np.float32(least) for name, least in floor["least"].items()]
            tests += [self.column(name) <= np.float32(most) for name, most in floor["most"].items()]
            self.is_floored |= self.is_weighed & np.all([np.isin(self.column("role"), [roles.index(each) for each in floor["roles"]]), *tests], 0)

    def measure(self, threshold, has_floors):
        """Caught, substantive, precision, listed and warned, in percent."""
        named = self.is_floored & has_floors
        named[self.is_weighed] |= self.alarm > threshold
        named &= self.column("inertShare") < 1
        weight = self.weight * (self.kind == "omission")
        caught = self.per_case(named & self.is_forgotten)
        listed = self.per_case((named | self.is_weighed) & self.is_forgotten)
        return 100 * np.array([
            np.average(caught, weights=weight),
            np.average(caught, weights=weight * self.is_substantive),
            weight @ caught / max(weight @ self.per_case(named), 1e-9),
            np.average(listed, weights=weight),
            np.mean(self.per_case(named)[self.kind == "whole"] > 0),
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
    with ThreadPoolExecutor(2) as pool:
        final, *forests = pool.map(fit, [repositories, *folds])
    return final, [(each, forests[index % FOLDS]) for index, each in enumerate(repositories)]


def threshold_for(repositories, warned, has_floors):
    low, high = -10, 10
    for _ in range(14):
        middle = (low + high) / 2
        is_over = np.mean([each.measure(middle, has_floors)[-1] for each in repositories]) > warned
        low, high = (middle, high) if is_over else (low, middle)
    return round(high, 3)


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
    floors, roles = from_product("src/domain/ranker/Floors.ts"), from_product("src/domain/ranker/Role.ts")["ROLES"]
    which, held_out = fit_folds(repositories, fit_which)
    for each, forest in held_out:
        each.order(forest.predict(each.figures, raw_score=True, num_threads=1))
        each.set_floors(floors["FLOORS"], roles)
    whether, held_out = fit_folds(repositories, fit_whether)
    for each, forest in held_out:
        each.alarm = forest.predict(each.weighed, raw_score=True, num_threads=1)
    thresholds = [threshold_for(repositories, MARGIN * budget, budget >= floors["LEAST_BUDGET"]) for budget in BUDGETS]

    rows = {each.name: each.measure(thresholds[BUDGETS.index(3)], True) for each in repositories}
    print("held out, at a budget of 3%: caught, substantive, precision, listed, warned")
    for name, row in [*rows.items(), ("mean", np.mean([*rows.values()], 0))]:
        print(f"{name:20}", *(f"{value:5.1f}" for value in row), flush=True)

    model = dict(columns=" ".join(repositories[0].columns), budgets=BUDGETS, thresholds=thresholds,
                 which=pack(which), whether=pack(whether))
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in model.items())
    (PROJECT / "src/domain/ranker/model.json").write_text(f"{{\n{lines}\n}}\n")
    subprocess.check_call([PROJECT / "node_modules/.bin/biome", "format", "--write", "src/domain/ranker/model.json"], cwd=PROJECT)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())

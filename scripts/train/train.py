"""Trains the ranker and writes src/domain/ranker/model.json. docs/ranker.md gives the method.

Usage: train.py <work folder> <folder of clones>
The clones are named <owner>+<name>, and may be bare or hold the git directory as `repo`. Extracted cases are kept in
the work folder, so empty it after any change to the features. Needs LightGBM, numpy and Node 22.
"""
import base64
import copy
import json
import re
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
# A list of paths is asked about on purpose, and has no leftovers to add warnings, so it may spend the whole budget.
MARGIN_WITHOUT_DIFF = 1
# History alone finds manifests and changelogs easily, and would spend the budget on them. Other omissions weigh more.
SUBSTANTIVE_WEIGHT_WITHOUT_DIFF = 3
SEVERAL_WEIGHT_WITHOUT_DIFF = 0.3
# The shortlists of Candidates.ts that need no diff, and their lengths.
SHORTLISTS_WITHOUT_DIFF = dict(historyPart=14, habitPart=5, namesakePart=4)
# Features that vary with no diff too, but mean something else with one.
READ_FROM_DIFF = re.compile(r"Lines$|^family|^weightedConfidence$")

COMMON = dict(verbose=-1, seed=1, deterministic=True, force_col_wise=True, num_threads=1, max_bin=63,
              feature_fraction=0.2, min_data_in_leaf=200, lambda_l2=20, use_missing=False)
WHICH = dict(COMMON, objective="lambdarank", lambdarank_truncation_level=6, num_leaves=16, learning_rate=0.1, num_iterations=240)
WHETHER = dict(COMMON, objective="binary", num_leaves=12, learning_rate=0.08, num_iterations=300)
# With under half as many columns, each tree may see more of them.
WHETHER_WITHOUT_DIFF = dict(WHETHER, feature_fraction=0.5, num_leaves=20, min_data_in_leaf=100, learning_rate=0.04)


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
        self.features = np.fromfile(prefix.with_suffix(".f32"), dtype=np.float32).reshape(-1, len(self.columns))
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
        self.emphasis = np.ones(len(self.case))

    def per_case(self, values):
        return np.bincount(self.case, values, len(self.sizes))

    def ranks_by(self, scores):
        """Each candidate's place in its case, from 0."""
        order = np.lexsort((-scores, self.case))
        rank = np.empty(len(scores), int)
        rank[order] = np.arange(len(scores)) - (np.cumsum(self.sizes) - self.sizes)[self.case[order]]
        return rank

    def is_bare(self):
        return np.char.startswith(self.kind, "bare")[self.case]

    def without_diff(self, is_known):
        """The same cases as if none had a diff: only the candidates and the columns that need none."""
        column = lambda name: self.features[:, self.columns.index(name)]
        rows = self.is_bare() | (column("siblingShare") > 0)
        for name, length in SHORTLISTS_WITHOUT_DIFF.items():
            rows |= (column(name) > 0) & (self.ranks_by(column(name)) < length)
        blind = copy.copy(self)
        blind.features = np.where(is_known, self.features[rows], 0)
        for name in ("case", "is_forgotten", "has_reason", "is_floor"):
            setattr(blind, name, getattr(self, name)[rows])
        blind.sizes = np.bincount(blind.case, minlength=len(self.sizes))
        blind.emphasis = np.where(self.is_substantive[blind.case] & blind.is_forgotten, SUBSTANTIVE_WEIGHT_WITHOUT_DIFF, 1)
        blind.emphasis = blind.emphasis * np.where(np.char.endswith(self.kind, "several"), SEVERAL_WEIGHT_WITHOUT_DIFF, 1)[blind.case]
        return blind

    def order(self, scores):
        """Ranks each case's candidates, and adds to the first few the features of `standingOf` in Ranking.ts."""
        self.rank = self.ranks_by(scores)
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
        self.weighed = np.hstack([self.features[self.is_weighed], standing[self.is_weighed]])

    def named(self, threshold, has_floors):
        """The candidates that Level.ts calls missing."""
        named = self.is_floor & self.is_weighed & has_floors
        named[self.is_weighed] |= self.alarm > threshold
        return named & self.has_reason & self.may_insist[self.case]

    def warned(self, threshold, has_floors, kind):
        partners = self.per_case(self.named(threshold, has_floors)) + self.new_files_asked * has_floors
        return 100 * np.mean(partners[self.kind == kind] > 0)

    def measure(self, threshold, prefix):
        """The figures of MEASURES, in percent, on the kinds of case that start with `prefix`."""
        named = self.named(threshold, True)
        weight = self.weight * (self.kind == f"{prefix}omission")
        caught = self.per_case(named & self.is_forgotten)
        return np.array([
            100 * np.average(caught, weights=weight),
            100 * np.average(caught, weights=weight * self.is_substantive),
            100 * (weight @ caught) / max(weight @ (self.per_case(named) + self.new_files_asked), 1e-9),
            100 * np.mean(caught[self.kind == f"{prefix}several"] > 0),
            self.warned(threshold, True, f"{prefix}whole"),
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
        parts.append((each.features[rows], each.is_forgotten[rows], each.weight[each.case][rows], each.sizes[is_usable]))
    features, labels, weights, groups = map(np.concatenate, zip(*parts))
    return lightgbm.train(WHICH, lightgbm.Dataset(features, labels, weight=weights, group=groups))


def fit_whether(repositories, parameters):
    """Whole changes count double, since real work is whole far more often than these cases are."""
    parts = [(each.weighed, each.is_forgotten[each.is_weighed],
              (each.weight * np.where(np.char.endswith(each.kind, "whole"), 2, 1))[each.case][each.is_weighed]
              * each.emphasis[each.is_weighed])
             for each in repositories]
    features, labels, weights = map(np.concatenate, zip(*parts))
    return lightgbm.train(parameters, lightgbm.Dataset(features, labels, weight=weights))


def fit_folds(repositories, fit):
    """The forest of all repositories, and each repository with a forest that was fitted without it."""
    folds = [[each for index, each in enumerate(repositories) if index % FOLDS != fold] for fold in range(FOLDS)]
    forests = [fit(fold) for fold in folds]
    return fit(repositories), [(each, forests[index % FOLDS]) for index, each in enumerate(repositories)]


def threshold_for(repositories, warned, has_floors):
    low, high = -10, 10
    for _ in range(14):
        middle = (low + high) / 2
        is_over = np.mean([each.warned(middle, has_floors, "whole") for each in repositories]) > warned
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


def fit_scorer(repositories, prefix, margin, whether_parameters):
    """Both forests, and a threshold for each budget. They are measured on the kinds of case that start with `prefix`."""
    which, held_out = fit_folds(repositories, fit_which)
    for each, forest in held_out:
        each.order(forest.predict(each.features, raw_score=True, num_threads=1))
    whether, held_out = fit_folds(repositories, lambda some: fit_whether(some, whether_parameters))
    for each, forest in held_out:
        each.alarm = forest.predict(each.weighed, raw_score=True, num_threads=1)
    thresholds = [threshold_for(repositories, margin * budget, budget >= LEAST_BUDGET) for budget in BUDGETS]

    rows = {each.name: each.measure(thresholds[BUDGETS.index(3)], prefix) for each in repositories}
    print(f"{prefix}cases held out, at a budget of 3%: {MEASURES}")
    for name, row in [*rows.items(), ("mean", np.mean([*rows.values()], 0))]:
        print(f"{name:20}", *(f"{value:5.1f}" for value in row), flush=True)
    return dict(thresholds=thresholds, which=pack(which), whether=pack(whether))


def without_diffs(repositories):
    bare = np.concatenate([each.features[each.is_bare()] for each in repositories])
    is_known = (np.ptp(bare, axis=0) > 0) & [not READ_FROM_DIFF.search(name) for name in repositories[0].columns]
    return [each.without_diff(is_known) for each in repositories]


def main(work, clones):
    work.mkdir(parents=True, exist_ok=True)
    repositories = [extract(work, clones, name) for name in REPOSITORIES]
    model = dict(columns=" ".join(repositories[0].columns), budgets=BUDGETS,
                 withDiff=fit_scorer(repositories, "", MARGIN, WHETHER),
                 withoutDiff=fit_scorer(without_diffs(repositories), "bare ", MARGIN_WITHOUT_DIFF, WHETHER_WITHOUT_DIFF))
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in model.items())
    (PROJECT / "src/domain/ranker/model.json").write_text(f"{{\n{lines}\n}}\n")
    subprocess.check_call([PROJECT / "node_modules/.bin/biome", "format", "--write", "src/domain/ranker/model.json"], cwd=PROJECT)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())

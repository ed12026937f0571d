"""Partitions (`kmeans`, scikit-learn's clusterers) and trees (`hclust`, scipy's `linkage`)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.values.model import Array, Leeway, RValue
from rparity.values.proxies.view import bare, learnt, matrix, numbers, plain, view

_RENAMED = dict.fromkeys(("cluster", "labels_"), Leeway(up_to="renaming"))


def _partition(labels: Array, centers: Array | None, variables: Any) -> dict[str, Any]:
    """Clusters come in the order of their first members. `labels` count from 0."""
    found, first, sizes = np.unique(labels, return_index=True, return_counts=True)
    order = np.argsort(first)
    fields = {"size": sizes[order]}
    if centers is None:
        return fields
    return {"centers": matrix(centers[found[order]], None, variables), **fields}


def _kmeans(fit: RValue, shown: bool) -> RValue:
    parts = fit.fields()
    labels, centers = parts["cluster"].data, parts["centers"]
    fields = _partition(labels - 1, numbers(centers), centers.labels(1))
    required = {"cluster": labels, "centers": fields["centers"]}
    return view(
        "clusters", required, fields | {"tot.withinss": bare(parts["tot.withinss"])}, _RENAMED
    )


def _clusterer(fit: Any) -> RValue:
    centers, variables = (getattr(fit, x, None) for x in ("cluster_centers_", "feature_names_in_"))
    fields = _partition(fit.labels_, centers, variables)
    fields["tot.withinss"] = getattr(fit, "inertia_", None)
    return view("clusters", {"cluster": fit.labels_}, fields | learnt(fit), _RENAMED)


def _tree(merges: Array, heights: Array) -> RValue:
    """`merges` is numbered as scipy does. Merges of one height may come in any order, so `merge`
    gives, for each case after the first, the earliest case of the cluster that takes it in."""
    earliest = list(range(len(merges) + 1))
    joins, at = np.zeros(len(earliest), int), np.zeros(len(earliest))
    for (left, right), height in zip(merges.astype(int).tolist(), heights, strict=True):
        kept, taken = sorted((earliest[left], earliest[right]))
        joins[taken], at[taken] = kept + 1, height
        earliest.append(kept)
    return view("tree", {"height": heights, "merge": plain(joins[1:]), "merge.height": at[1:]})


def _hclust(tree: RValue, shown: bool) -> RValue:
    merges, heights = (numbers(tree.fields()[name]) for name in ("merge", "height"))
    return _tree(np.where(merges < 0, -merges - 1, merges + len(merges)), heights)


def _linkage(table: RValue) -> RValue | None:
    if table.kind != "double" or table.shape[1:] != (4,):
        return None
    cells = numbers(table)
    if cells[-1, 3] != len(cells) + 1:
        return None
    is_tree = np.array_equal(np.sort(cells[:, :2], axis=None), np.arange(2 * len(cells)))
    return _tree(cells[:, :2], cells[:, 2]) if is_tree else None


R_CLASSES: dict[str, Callable[[RValue, bool], RValue | None]] = {
    "kmeans": _kmeans,
    "hclust": _hclust,
}
PYTHON_CLASSES: dict[str, Callable[[Any], RValue | None]] = {"sklearn.ClusterMixin": _clusterer}
LAYOUTS = [_linkage]

"""A batch as a tree of input histories: trials that have seen the same inputs share a node."""

from typing import NamedTuple

import numpy as np

from taskgeom.compiled import Array


class Tree(NamedTuple):
    """Nodes are numbered timepoint by timepoint."""

    start: Array  # (timepoints + 1,) the first node of each timepoint
    parent: Array  # (nodes,) the node before, counted from the start of its timepoint
    shown: Array  # (nodes,) the row of `inputs` that a node receives
    inputs: Array  # (distinct inputs, inputs)
    targets: Array  # (leaves, responses) the share of the batch that ends here with this response


def index_inputs(inputs: Array) -> tuple[Array, Array]:
    """Turn (trials, timepoints, inputs) into its distinct vectors, and row numbers into those."""
    flat = np.ascontiguousarray(inputs).reshape(-1, inputs.shape[-1])
    as_bytes = flat.view(f"V{flat.itemsize * flat.shape[1]}").ravel()
    _, first, shown = np.unique(as_bytes, return_index=True, return_inverse=True)
    return flat[first], shown.reshape(inputs.shape[:2])


def make_tree(distinct: Array, shown: Array, responses: Array, n_responses: int) -> Tree:
    """Merge the histories ``shown`` (trials, timepoints) from `index_inputs`, with responses."""
    used, shown = np.unique(shown, return_inverse=True)
    node = np.zeros(len(responses), dtype=np.int64)
    start, histories = [0], []
    for now in shown.T:
        found, node = np.unique(node * len(used) + now, return_inverse=True)
        start.append(start[-1] + len(found))
        histories.append(found)
    targets = np.zeros((start[-1] - start[-2], n_responses), dtype=distinct.dtype)
    np.add.at(targets, (node, responses), 1 / len(responses))
    parents, rows = np.divmod(np.concatenate(histories), len(used))
    return Tree(
        np.array(start), parents.astype(np.uint32), rows.astype(np.uint32), distinct[used], targets
    )

"""Exact backpropagation through time that computes each distinct hidden state once.

Trials that have seen the same inputs so far are in the same state, so a batch is a tree of input
histories. A C-PRO batch has 673 nodes where a plain loop computes 1,280 states, and only four of
its ten timepoints need a full-size matrix product. Layer norm and ReLU are fused around those,
and units that are silent throughout a timepoint are skipped.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from taskgeom.compiled import Array, kernel
from taskgeom.cpro.products import add_product, transpose

EPSILON = 1e-5  # torch.nn.LayerNorm's


class Weights(NamedTuple):
    """A network's parameters, or their gradients, in the order of `Network.parameters()`."""

    input: Array  # (units, inputs)
    bias: Array  # (units,)
    recurrent: Array  # (units, units)
    gain: Array  # (units,)
    shift: Array  # (units,)
    readout: Array  # (responses, units)
    readout_bias: Array  # (responses,)


class Tree(NamedTuple):
    """A batch as a tree of input histories. Nodes are numbered timepoint by timepoint."""

    start: Array  # (timepoints + 1,) the first node of each timepoint
    parent: Array  # (nodes,) the node before, counted from the start of its timepoint
    shown: Array  # (nodes,) the row of `inputs` that a node receives
    inputs: Array  # (distinct inputs, inputs)
    targets: Array  # (leaves, responses) the share of the batch that ends here with this response


class Scratch(NamedTuple):
    """Per-node buffers. Allocating them afresh at every step would cost page faults."""

    state: Array  # (nodes, units) after the ReLU
    normed: Array  # (nodes, units) after centring and scaling, before gain and shift
    inverse_sd: Array  # (nodes,)
    passed: Array  # (leaves, units) what one timepoint passes to the next; later, its gradient
    d_state: Array  # (leaves, units) the gradient of one timepoint's states
    transposed: Array  # (units, units) the recurrent weights; later, their gradient


def make_tree(inputs: Array, responses: Array, n_responses: int) -> Tree:
    """Merge the shared histories of inputs (trials, timepoints, inputs), responses (trials,)."""
    n_trials, n_timepoints, n_inputs = inputs.shape
    flat = np.ascontiguousarray(inputs).reshape(-1, n_inputs)
    as_bytes = flat.view(f"V{flat.itemsize * n_inputs}").ravel()
    _, first, shown = np.unique(as_bytes, return_index=True, return_inverse=True)
    node = np.zeros(n_trials, dtype=np.int64)
    start, histories = [0], []
    for now in shown.reshape(n_trials, n_timepoints).T:
        distinct, node = np.unique(node * len(first) + now, return_inverse=True)
        start.append(start[-1] + len(distinct))
        histories.append(distinct)
    targets = np.zeros((start[-1] - start[-2], n_responses), dtype=inputs.dtype)
    np.add.at(targets, (node, responses), 1 / n_trials)
    parents, rows = np.divmod(np.concatenate(histories), len(first))
    return Tree(
        np.array(start), parents.astype(np.uint32), rows.astype(np.uint32), flat[first], targets
    )


def make_scratch(trees: list[Tree], weights: Weights) -> Scratch:
    """Allocate buffers that fit the largest of the trees."""
    nodes, leaves = max(len(t.parent) for t in trees), max(len(t.targets) for t in trees)
    units, dtype = len(weights.bias), weights.bias.dtype
    shapes = [(nodes, units)] * 2 + [(nodes,)] + [(leaves, units)] * 2 + [(units, units)]
    return Scratch(*(_aligned_zeros(shape, dtype) for shape in shapes))


def _aligned_zeros(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    size = math.prod(shape) * dtype.itemsize
    raw = np.zeros(size + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][:size].view(dtype).reshape(shape)


@kernel
def _activate(weights: Weights, tree: Tree, scratch: Scratch, drive: Array, t: int) -> None:
    """Add input to recurrent drive, normalise and rectify, for the nodes of one timepoint."""
    h, z, inverse_sd, passed, _, _ = scratch
    gain, shift = weights.gain, weights.shift
    real, units = gain.dtype.type, len(gain)
    per_unit = real(1 / units)
    # Rows are indexed, not sliced: counting references to slices would double the time.
    for node in range(tree.start[t], tree.start[t + 1]):
        parent, shown = tree.parent[node], tree.shown[node]
        mean = variance = real(0)
        for j in range(units):
            total = passed[parent, j] + drive[shown, j]
            z[node, j] = total
            mean += total
        mean *= per_unit
        for j in range(units):
            centred = z[node, j] - mean
            z[node, j] = centred
            variance += centred * centred
        inverse_sd[node] = real(1) / np.sqrt(variance * per_unit + real(EPSILON))
    for node in range(tree.start[t], tree.start[t + 1]):
        scale = inverse_sd[node]
        for j in range(units):
            normed = z[node, j] * scale
            z[node, j] = normed
            activation = normed * gain[j] + shift[j]
            h[node, j] = real(0) if activation < 0 else activation


@kernel
def _activate_backward(
    weights: Weights, tree: Tree, scratch: Scratch, gradients: Weights, d_drive: Array, t: int
) -> None:
    """Undo `_activate`: sum the gradient in `scratch.d_state` into each node's parent and input."""
    h, z, inverse_sd, d_passed, d, _ = scratch
    gain, d_gain, d_shift = weights.gain, gradients.gain, gradients.shift
    real, units = gain.dtype.type, len(gain)
    per_unit = real(1 / units)
    for row in range(tree.start[t + 1] - tree.start[t]):
        node = tree.start[t] + row
        parent, shown, scale = tree.parent[node], tree.shown[node], inverse_sd[node]
        mean = along = real(0)
        for j in range(units):
            active, normed = d[row, j] * real(h[node, j] > 0), z[node, j]
            d_normed = active * gain[j]
            d_gain[j] += active * normed
            d_shift[j] += active
            d[row, j] = d_normed
            mean += d_normed
            along += d_normed * normed
        mean, along = mean * per_unit, along * per_unit
        for j in range(units):
            d_total = (d[row, j] - mean - z[node, j] * along) * scale
            d_passed[parent, j] += d_total
            d_drive[shown, j] += d_total


@kernel
def _firing_units(state: Array) -> Array:
    """List the units that are not zero in some node of (nodes, units)."""
    total = np.zeros(state.shape[1], state.dtype)
    for node in range(len(state)):
        for j in range(len(total)):
            total[j] += state[node, j]
    return np.nonzero(total)[0]


@kernel
def _cross_entropy(logits: Array, targets: Array, bias: Array, d_bias: Array) -> float:
    """Return the loss. Logits (leaves, responses) come without bias and leave as gradients."""
    loss = 0.0
    for leaf in range(len(logits)):
        top, total, share = -np.inf, 0.0, 0.0
        for k in range(len(bias)):
            logits[leaf, k] += bias[k]
            top = max(top, logits[leaf, k])
        for k in range(len(bias)):
            loss += targets[leaf, k] * (top - logits[leaf, k])
            logits[leaf, k] = np.exp(logits[leaf, k] - top)
            total += logits[leaf, k]
            share += targets[leaf, k]
        loss += share * np.log(total)
        for k in range(len(bias)):
            logits[leaf, k] = share * logits[leaf, k] / total - targets[leaf, k]
            d_bias[k] += logits[leaf, k]
    return loss


@kernel
def backpropagate(weights: Weights, tree: Tree, scratch: Scratch, gradients: Weights) -> float:
    """Return a batch's mean cross-entropy, and write its gradients into ``gradients``."""
    state, _, _, passed, d_state, transposed = scratch
    start, last, units = tree.start, len(tree.start) - 2, len(weights.bias)
    drive = np.dot(tree.inputs, weights.input.T)
    for row in range(len(drive)):
        for j in range(units):
            drive[row, j] += weights.bias[j]
    transpose(weights.recurrent, transposed)
    every, firing = np.arange(max(units, len(passed))), []

    for t in range(last + 1):
        before = state[start[max(t - 1, 0)] : start[t]]  # no rows at t = 0
        passed[: max(len(before), 1)].fill(0)
        firing.append(_firing_units(before))
        add_product(before, transposed, passed, every[: len(before)], firing[t])
        _activate(weights, tree, scratch, drive, t)

    for summed in (gradients.gain, gradients.shift, gradients.readout_bias):
        summed.fill(0)
    leaves = state[start[last] : start[last + 1]]
    logits = np.dot(leaves, weights.readout.T)
    loss = _cross_entropy(logits, tree.targets, weights.readout_bias, gradients.readout_bias)
    np.dot(logits.T, leaves, gradients.readout)
    np.dot(logits, weights.readout, d_state[: len(leaves)])

    d_drive = np.zeros_like(drive)
    transposed.fill(0)
    for t in range(last, -1, -1):
        before = state[start[max(t - 1, 0)] : start[t]]
        nodes = every[: len(before)]
        passed[: len(before)].fill(0)
        _activate_backward(weights, tree, scratch, gradients, d_drive, t)
        d_state[: len(before)].fill(0)
        add_product(passed, weights.recurrent, d_state, nodes, every[:units])
        add_product(before.T, passed, transposed, firing[t], nodes)
    transpose(transposed, gradients.recurrent)
    np.dot(d_drive.T, tree.inputs, gradients.input)
    np.dot(np.ones(len(d_drive), d_drive.dtype), d_drive, gradients.bias)
    return loss


@kernel
def descend(weight: Array, gradient: Array, rate: float) -> None:
    """Subtract ``rate`` times the gradient, in place."""
    flat, slope, step = weight.ravel(), gradient.ravel(), weight.dtype.type(rate)
    for i in range(len(flat)):
        flat[i] -= step * slope[i]

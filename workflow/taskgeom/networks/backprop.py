"""Exact backpropagation through time that computes each distinct hidden state once.

Trials that have seen the same inputs so far are in the same state, so a batch is a tree of input
histories. A C-PRO batch has 673 nodes where a plain loop computes 1,280 states, and only four of
its ten timepoints need a full-size matrix product. Layer norm and ReLU are fused around those,
and silent units are skipped.
"""

from typing import NamedTuple

import numpy as np

from taskgeom.compiled import Array, aligned_zeros, kernel
from taskgeom.networks.products import HEIGHT, multiply, transpose

EPSILON = 1e-5  # torch.nn.LayerNorm's
# Neighbouring nodes are alike, so a few of them leave far more units silent than all do. The
# forward pass takes a tile's HEIGHT at a time, and the weight gradient what stays in the L1 cache.
BLOCK = 32


class Tree(NamedTuple):
    """Nodes are numbered timepoint by timepoint."""

    start: Array  # (timepoints + 1,) the first node of each timepoint
    parent: Array  # (nodes,) the node before, counted from the start of its timepoint
    shown: Array  # (nodes,) the row of `inputs` that a node receives
    inputs: Array  # (distinct inputs, inputs)
    asked: int  # the first timepoint with a loss
    targets: Array  # (nodes from then on, responses) the share of the batch's answers due here


def index_inputs(inputs: Array) -> tuple[Array, Array]:
    """Turn (trials, timepoints, inputs) into its distinct vectors, and row numbers into those."""
    flat = np.ascontiguousarray(inputs).reshape(-1, inputs.shape[-1])
    as_bytes = flat.view(f"V{flat.itemsize * flat.shape[1]}").ravel()
    _, first, shown = np.unique(as_bytes, return_index=True, return_inverse=True)
    return flat[first], shown.reshape(inputs.shape[:2])


def make_trees(
    distinct: Array, shown: Array, responses: Array, n_responses: int, apart: bool = False
) -> list[Tree]:
    """Merge each batch's histories ``shown`` (batches, trials, timepoints) from `index_inputs`.

    ``responses`` is (batches, trials) for the last timepoint, or (batches, trials, timepoints) with
    -1 where none is asked. Trials that start ``apart``, each in a first state of its own, share no
    node. All batches go at once, since a shuffled order needs new trees every epoch.
    """
    batches, trials, timepoints = shown.shape
    batch, inputs = np.arange(batches)[:, None], trials * timepoints
    used, rows = _used_inputs(shown, len(distinct))
    roots = np.arange(trials) if apart else np.zeros(trials, dtype=np.int64)
    node = np.tile(roots, (batches, 1))
    histories = np.empty((batches, timepoints, trials), dtype=np.int64)
    new, nodes = np.ones_like(histories, dtype=bool), np.empty_like(shown)
    for t in range(timepoints):
        history = node * inputs + rows[..., t]
        order = history.argsort(axis=1)
        histories[:, t] = history[batch, order]
        new[:, t, 1:] = np.diff(histories[:, t]) > 0
        node[batch, order] = new[:, t].cumsum(axis=1) - 1
        nodes[..., t] = node
    starts = np.pad(new.sum(axis=2).cumsum(axis=1), ((0, 0), (1, 0)))
    answers = responses.reshape(batches, trials, -1)
    asked = timepoints - answers.shape[2] + int((answers >= 0).any(axis=(0, 1)).argmax())
    answers = answers[..., asked - timepoints :]
    places = nodes[..., asked:] + (starts[:, asked:-1] - starts[:, [asked]])[:, None]
    targets = np.zeros((batches, answers[0].size, n_responses), dtype=distinct.dtype)
    due = answers >= 0
    of_batch = np.nonzero(due)[0]
    np.add.at(targets, (of_batch, places[due], answers[due]), 1 / np.bincount(of_batch)[of_batch])
    links = np.array(np.divmod(histories[new], inputs), dtype=np.uint32)
    links_by_batch = np.split(links, starts[:-1, -1].cumsum(), axis=1)
    return [
        Tree(
            start=start,
            parent=parents,
            shown=input_rows,
            inputs=distinct[used[at]],
            asked=asked,
            targets=targets[at, : start[-1] - start[asked]],
        )
        for at, (start, (parents, input_rows)) in enumerate(
            zip(starts, links_by_batch, strict=True)
        )
    ]


def _used_inputs(shown: Array, n_distinct: int) -> tuple[list[Array], Array]:
    """List the distinct inputs of each batch, and number ``shown`` among those."""
    used, rows, place = [], np.empty_like(shown), np.empty(n_distinct, dtype=np.int64)
    for at, ordered in enumerate(np.sort(shown.reshape(len(shown), -1))):
        used.append(ordered[np.diff(ordered, prepend=-1) > 0])
        place[used[at]] = np.arange(len(used[at]))
        rows[at] = place[shown[at]]
    return used, rows


class Weights(NamedTuple):
    """A network's parameters, or their gradients, in the order of `RNN.parameters()`."""

    input: Array  # (units, inputs)
    bias: Array  # (units,)
    recurrent: Array  # (units, units) from, to: the transpose of PyTorch's
    gain: Array  # (units,)
    shift: Array  # (units,)
    readout: Array  # (responses, units)
    readout_bias: Array  # (responses,)


class Scratch(NamedTuple):
    """Per-node buffers. Allocating them afresh at every step would cost page faults."""

    state: Array  # (nodes, units) after the ReLU
    normed: Array  # (nodes, units) after centring and scaling, before gain and shift
    inverse_sd: Array  # (nodes,)
    passed: Array  # (leaves, units) what one timepoint passes to the next; later, its gradient
    d_state: Array  # (leaves, units) the gradient of one timepoint's states
    drive: Array  # (distinct inputs, units) what each input adds to a state
    d_drive: Array  # (distinct inputs, units)
    d_asked: Array  # (nodes, units) the gradient that the loss gives a state directly
    transposed: Array  # (units, units) the recurrent weights, for the backward pass
    total: Array  # (units,) the activity of some nodes
    firing: Array  # (units,) the units that are active in them


def make_scratch(trees: list[Tree], weights: Weights) -> Scratch:
    """Allocate buffers that fit the largest of the trees."""
    nodes, inputs = max(len(t.parent) for t in trees), max(len(t.inputs) for t in trees)
    leaves = max(t.start[-1] - t.start[-2] for t in trees)
    units, dtype = len(weights.bias), weights.bias.dtype
    return Scratch(
        state=aligned_zeros((nodes, units), dtype),
        normed=aligned_zeros((nodes, units), dtype),
        inverse_sd=aligned_zeros((nodes,), dtype),
        passed=aligned_zeros((leaves, units), dtype),
        d_state=aligned_zeros((leaves, units), dtype),
        drive=aligned_zeros((inputs, units), dtype),
        d_drive=aligned_zeros((inputs, units), dtype),
        d_asked=aligned_zeros((nodes, units), dtype),
        transposed=aligned_zeros((units, units), dtype),
        total=aligned_zeros((units,), dtype),
        firing=np.zeros(units, np.int64),
    )


@kernel
def _activate(weights: Weights, tree: Tree, scratch: Scratch, drive: Array, t: int) -> None:
    """Add input to recurrent drive, normalise and rectify, for the nodes of one timepoint."""
    h, z, inverse_sd, passed = scratch.state, scratch.normed, scratch.inverse_sd, scratch.passed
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
    h, z, inverse_sd = scratch.state, scratch.normed, scratch.inverse_sd
    d_passed, d = scratch.passed, scratch.d_state
    gain, d_gain, d_shift = weights.gain, gradients.gain, gradients.shift
    real, units = gain.dtype.type, len(gain)
    per_unit = real(1 / units)
    for row in range(tree.start[t + 1] - tree.start[t]):
        node = tree.start[t] + row
        parent, shown, scale = tree.parent[node], tree.shown[node], inverse_sd[node]
        mean = along = real(0)
        for j in range(units):
            # A product with 0 or 1 has no branch, and so vectorises.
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
def _firing_units(state: Array, first: int, last: int, scratch: Scratch) -> Array:
    """List the units that are not zero in some row of ``state[first:last]``."""
    total, firing = scratch.total, scratch.firing
    total.fill(0)
    for node in range(first, last):
        for j in range(len(total)):
            total[j] += abs(state[node, j])
    count = np.uint64(0)
    for j in range(len(total)):  # without a branch, which could not be predicted
        firing[count] = j
        count += np.uint64(total[j] != 0)
    return firing[:count]


@kernel
def _cross_entropy(logits: Array, targets: Array, bias: Array, d_bias: Array) -> float:
    """Return the loss. Logits (nodes, responses) come without bias and leave as gradients."""
    loss = 0.0
    for node in range(len(logits)):
        top, total, share = -np.inf, 0.0, 0.0
        for k in range(len(bias)):
            logits[node, k] += bias[k]
            top = max(top, logits[node, k])
        for k in range(len(bias)):
            loss += targets[node, k] * (top - logits[node, k])
            logits[node, k] = np.exp(logits[node, k] - top)
            total += logits[node, k]
            share += targets[node, k]
        loss += share * np.log(total)
        for k in range(len(bias)):
            logits[node, k] = share * logits[node, k] / total - targets[node, k]
            d_bias[k] += logits[node, k]
    return loss


@kernel
def backpropagate(
    weights: Weights, tree: Tree, roots: Array, scratch: Scratch, gradients: Weights
) -> float:
    """Return a batch's mean cross-entropy, and write its gradients into ``gradients``.

    ``roots`` are the first states (trials, units) of a tree that starts apart, or else no rows.
    """
    state, passed = scratch.state, scratch.passed
    d_state, transposed = scratch.d_state, scratch.transposed
    start, last, units = tree.start, len(tree.start) - 2, len(weights.bias)
    drive, d_drive = scratch.drive[: len(tree.inputs)], scratch.d_drive[: len(tree.inputs)]
    np.dot(tree.inputs, weights.input.T, drive)
    for row in range(len(drive)):
        for j in range(units):
            drive[row, j] += weights.bias[j]
    every = np.arange(max(units, len(passed)))

    passed[0].fill(0)
    for t in range(last + 1):
        before = state[start[t - 1] : start[t]] if t else roots
        first = 0
        while first < len(before):
            stop = first + HEIGHT if len(before) - first >= HEIGHT + 4 else len(before)
            firing = _firing_units(before, first, stop, scratch)
            multiply(before, weights.recurrent, passed, every[first:stop], firing, add=False)
            first = stop
        _activate(weights, tree, scratch, drive, t)

    for summed in (gradients.gain, gradients.shift, gradients.readout_bias):
        summed.fill(0)
    asked, d_asked = state[start[tree.asked] : start[-1]], scratch.d_asked
    logits = np.dot(asked, weights.readout.T)
    loss = _cross_entropy(logits, tree.targets, weights.readout_bias, gradients.readout_bias)
    np.dot(logits.T, asked, gradients.readout)
    before_last = start[last] - start[tree.asked]
    np.dot(logits[before_last:], weights.readout, d_state[: len(logits) - before_last])
    if before_last:
        np.dot(logits[:before_last], weights.readout, d_asked[start[tree.asked] : start[last]])

    d_drive.fill(0)
    gradients.recurrent.fill(0)
    transpose(weights.recurrent, transposed)
    for t in range(last, -1, -1):
        before = state[start[t - 1] : start[t]] if t else roots
        nodes = every[: len(before)]
        passed[: len(before)].fill(0)
        _activate_backward(weights, tree, scratch, gradients, d_drive, t)
        multiply(passed, transposed, d_state, nodes, every[:units], add=False)
        if t > tree.asked:
            for row in range(len(before)):
                for j in range(units):
                    d_state[row, j] += d_asked[start[t - 1] + row, j]
        for first in range(0, len(before), BLOCK):
            stop = min(first + BLOCK, len(before))
            firing = _firing_units(before, first, stop, scratch)
            multiply(before.T, passed, gradients.recurrent, firing, nodes[first:stop], add=True)
    np.dot(d_drive.T, tree.inputs, gradients.input)
    np.dot(np.ones(len(d_drive), d_drive.dtype), d_drive, gradients.bias)
    return loss

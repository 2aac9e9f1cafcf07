"""One agent at a time, written straight from the paper's equations and the task's description."""

from functools import cache
from math import exp, log

from scipy.optimize import minimize

NEXT = {
    1: ((2, 3), (4, 5)),
    2: ((7, 8), (8, 9)),
    3: ((8, 9), (7, 9)),
    4: ((7, 6), (6, 9)),
    5: ((7, 9), (9, 6)),
}
POINTS = {6: 40, 7: 20, 8: 10}
LIKELY = {"low": 0.9, "high": 0.5}


def reward(state, goal):
    return POINTS.get(state, 0) if goal in (state, -1) else 0


def plan(transitions, state, goal):
    """Dynamic programming over the two stages."""
    worth = {s: reward(s, goal) for s in range(1, 10)}
    if state == 1:
        worth |= {s: max(plan(transitions, s, goal)) for s in (2, 3, 4, 5)}
    return [sum(p * worth[s] for s, p in transitions[state, a].items()) for a in (0, 1)]


@cache
def true_values(state, goal, uncertainty):
    odds = (LIKELY[uncertainty], 1 - LIKELY[uncertainty])
    truth = {(s, a): dict(zip(NEXT[s][a], odds, strict=True)) for s in NEXT for a in (0, 1)}
    return plan(truth, state, goal)


def play(model, trials, tau, rate, draws):
    """Play (goal, uncertainty) trials, the first 100 at random; return the others' a1 s2 a2 s3."""
    transitions = {(s, a): dict.fromkeys(range(1, 10), 1 / 9) for s in NEXT for a in (0, 1)}
    q = {s: [0.0, 0.0] for s in NEXT}
    history = []
    for number, ((goal, uncertainty), stages) in enumerate(zip(trials, draws, strict=True)):
        pretraining = number < 100
        eta, alpha = (0.15, 0.18) if pretraining else (rate, rate)
        state, path = 1, []
        for choice_draw, transition_draw in stages:
            right = 0.5
            if not pretraining:
                values = plan(transitions, state, goal) if model == "model-based" else q[state]
                right = exp(tau * values[1]) / (exp(tau * values[0]) + exp(tau * values[1]))
            action = int(choice_draw < right)
            reached = NEXT[state][action][transition_draw >= LIKELY[uncertainty]]
            if model == "model-based":
                row = transitions[state, action]
                for s in row:
                    row[s] += eta * ((s == reached) - row[s])
            path += [action, reached]
            state = reached
        a1, s2, a2, s3 = path
        q[1][a1] += alpha * (q[s2][a2] - q[1][a1])
        q[s2][a2] += alpha * (reward(s3, goal) - q[s2][a2])
        history.append(path)
    return history[100:]


def score(trials, history):
    """Return optimality, versatility and consistency under specific goals."""
    optimal, switched, repeated = [], [], []
    last, last_under = {}, {}
    for (goal, uncertainty), (a1, s2, a2, _) in zip(trials, history, strict=True):
        for state, action in ((1, a1), (s2, a2)):
            if goal != -1:
                values = true_values(state, goal, uncertainty)
                if abs(values[0] - values[1]) > 1e-9:
                    optimal.append(values[action] == max(values))
                previous_goal, previous_action = last.get(state, (None, None))
                if goal != previous_goal:
                    switched.append(action != previous_action)
                repeated.append(action == last_under.get((state, goal)))
            last[state], last_under[state, goal] = (goal, action), action
    return [sum(scores) / len(scores) for scores in (optimal, switched, repeated)]


def simulate(model, schedule, parameters, rng):
    """Return each agent's scores, using the random numbers in the order that the library does."""
    trials = list(zip(schedule["goal"], schedule["uncertainty"], strict=True))
    pretraining = [(goal, "high") for goal in [-1] * 90 + rng.choice([6, 7, 8], 10).tolist()]
    draws = rng.random((100 + len(trials), 2, 2, len(parameters)))
    return [
        score(trials, play(model, pretraining + trials, tau, rate, draws[..., i].tolist()))
        for i, (tau, rate) in enumerate(parameters.itertuples(index=False))
    ]


def log_likelihood(trials, parameters, pretrained, counts=lambda trial: True):
    """Return that of a person's choices under the mixture, from given transitions and values."""
    tau, rate, weight, repetition, lapse = parameters
    rows, q = pretrained[0].tolist(), pretrained[1].tolist()
    transitions = {(s, a): dict(enumerate(rows[s][a][1:], start=1)) for s in NEXT for a in (0, 1)}
    last, total = {}, 0.0
    for t in trials:
        for state, action, late in ((1, t.a1, t.timeout1), (t.s2, t.a2, t.timeout2)):
            planned = plan(transitions, state, t.goal)
            mixed = [weight * planned[a] + (1 - weight) * q[state][a] for a in (0, 1)]
            odds = [exp(tau * (mixed[a] + repetition * (last.get(state) == a))) for a in (0, 1)]
            if counts(t) and not late:
                total += log(lapse / 2 + (1 - lapse) * odds[action] / sum(odds))
        for state, action, reached in ((1, t.a1, t.s2), (t.s2, t.a2, t.s3)):
            row, last[state] = transitions[state, action], action
            for s in row:
                row[s] += rate * ((s == reached) - row[s])
        q[1][t.a1] += rate * (q[t.s2][t.a2] - q[1][t.a1])
        q[t.s2][t.a2] += rate * (reward(t.s3, t.goal) - q[t.s2][t.a2])
    return total


def maximise(trials, start, bounds, pretrained, counts=lambda trial: True):
    """Fit as many of the parameters as have bounds. Returns them all, and the log likelihood."""
    fixed = start[len(bounds) :]
    result = minimize(
        lambda x: -log_likelihood(trials, (*x.tolist(), *fixed), pretrained, counts),
        start[: len(bounds)],
        bounds=bounds,
    )
    return (*result.x, *fixed), -result.fun

"""Plays the weights that lie beside it. train.py copies this file there, as agent.py."""

from pathlib import Path

import numpy as np

from pentacade import Agent, Candidate, Decision, Insight, make_env


class Ppo(Agent):
    """A small neural network that learnt by proximal policy optimization. It does not look ahead."""

    game = "2048"

    def prepare(self):
        self.env = make_env("2048")
        with np.load(Path(__file__).with_name("weights.npz")) as file:
            arrays = list(file.values())
        self.layers = list(zip(arrays[::2], arrays[1::2], strict=True))

    def decide(self, turn):
        values = self.env.observe(turn.state).ravel()
        for weights, biases in self.layers:
            values = weights @ np.maximum(values, 0) + biases
        legal = self.env.legal_actions(turn.state)
        logits = values[list(legal)]
        odds = np.exp(logits - logits.max())
        candidates = list(map(Candidate, legal.values(), (odds / odds.sum()).tolist()))
        best = max(candidates, key=lambda candidate: candidate.value)
        why = f"The policy gives {best.action} {best.value:.0%}."
        return Decision(best.action, Insight(candidates=candidates, unit="odds", why=why))

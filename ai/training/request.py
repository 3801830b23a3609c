"""Checks a request to train. It imports nothing heavy, so that the server can refuse a bad one at once."""

from collections.abc import Mapping
from typing import NamedTuple

from ai.parameters import checked_values, values_of
from ai.registry import trainers_of
from ai.training.trainer import Trainer
from games.errors import InputError, quoted, validated
from games.registry import rules
from games.rules import Scalar


class Request(NamedTuple):
    """What to train, with every default filled in."""

    game: str
    agent: str
    parameters: dict[str, Scalar]
    settings: dict[str, Scalar]
    seed: int


def find_trainer(game: str, agent: str) -> type[Trainer]:
    trainers = trainers_of(game)
    if agent not in trainers:
        known = ", ".join(trainers) or "none"
        raise InputError(f"{game} has no agent {quoted(agent)} that learns (those that do: {known})")
    return trainers[agent]


def check_request(
    game: str, agent: str, parameters: Mapping[str, object], settings: Mapping[str, object], seed: int
) -> Request:
    trainer = find_trainer(game, agent)
    values = values_of(trainer(**checked_values(trainer, parameters, agent)))
    complete = validated(rules(game).settings_model, {**trainer.default_settings, **settings}, "settings")
    return Request(game, agent, values, complete.model_dump(), seed)

"""`/lab`: watch a learner train. A visitor has one run, which a reload finds again."""

from inspect import cleandoc
from typing import Annotated, Any

from flask import Flask, render_template
from flask_socketio import SocketIO
from pydantic import Field

from ai.parameters import describe_parameters
from ai.registry import trainers_of
from ai.spec import WEIGHTS
from ai.training.request import check_request, find_trainer
from games.chance import Seed, new_seed
from games.errors import InputError, Model
from games.registry import all_games
from server.errors import Unavailable
from server.lab.experiment import NAMESPACE, Experiment
from server.lab.shelf import Shelf
from server.rates import RateLimit
from server.rooms.messages import Toggle
from server.services import Services
from server.sockets.audience import Ack
from server.sockets.client import Client
from server.sockets.events import Events

MAX_RUNS = 3

StepsASecond = Annotated[float, Field(strict=True, ge=0.01, le=1e12)] | None


class Train(Model):
    game: str
    agent: str
    parameters: dict[str, Any] = {}
    settings: dict[str, Any] = {}
    seed: Seed | None = None
    pace: StepsASecond = None


class Pace(Model):
    pace: StepsASecond


class Save(Model):
    name: str


class Lab:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._shelf = Shelf(services.config.data)
        self._starts = RateLimit("new training runs", rate=0.2, burst=10)
        self._runs: dict[str, Experiment] = {}

    def join(self, client: Client) -> None:
        if run := self._runs.get(client.visitor):
            run.audience.add(client)

    def leave(self, client: Client) -> None:
        if run := self._runs.get(client.visitor):
            run.audience.remove(client)

    def acknowledge(self, client: Client, ack: Ack) -> None:
        if run := self._runs.get(client.visitor):
            run.audience.acknowledge(client, ack.n)

    def train(self, client: Client, wanted: Train) -> None:
        visitor = client.visitor
        if find_trainer(wanted.game, wanted.agent).slowest_pace is None:
            raise InputError(f"{wanted.agent} takes too long to watch; train it with `pentacade train`")
        seed = new_seed(short=True) if wanted.seed is None else wanted.seed
        request = check_request(wanted.game, wanted.agent, wanted.parameters, wanted.settings, seed)
        earlier = self._runs.get(visitor)
        if not earlier and len(self._runs) >= MAX_RUNS:
            raise Unavailable(
                f"the lab has room for {MAX_RUNS} runs and all are in use; please try again soon"
            )
        self._starts.check(visitor)
        tabs = {client, *(earlier.audience if earlier else ())}
        if earlier:
            earlier.close()
        run = self._runs[visitor] = Experiment(
            self._services, request, wanted.pace, lambda: self._forget(visitor)
        )
        for tab in tabs:
            run.audience.add(tab)

    def save(self, client: Client, wanted: Save) -> dict[str, str]:
        run = self.run_of(client)
        with self._shelf.reserve(run.request.game, run.request.agent, wanted.name) as path:
            run.save(path)
        return {"spec": f"{run.request.agent}:{WEIGHTS}={path.stem}"}

    def run_of(self, client: Client) -> Experiment:
        if client.visitor not in self._runs:
            raise InputError("you have no run in the lab")
        return self._runs[client.visitor]

    def close(self) -> None:
        for run in list(self._runs.values()):
            run.close("The arcade has closed.")

    def _forget(self, visitor: str) -> None:
        del self._runs[visitor]


def install(app: Flask, socketio: SocketIO, services: Services) -> None:
    lab = Lab(services)
    services.closing.callback(lab.close)
    app.add_url_rule("/lab", "lab", lambda: render_template("lab.html"))
    app.add_url_rule("/app/learners", "learners", _learners)

    events = Events(socketio, NAMESPACE, services.sockets)
    events.admit(lambda _client, _auth: None, lab.join, lab.leave)
    events.on("ack", Ack)(lab.acknowledge)
    events.on("train", Train)(lab.train)
    events.on("save", Save)(lab.save)
    events.on("pace", Pace)(lambda client, wanted: lab.run_of(client).set_pace(wanted.pace))
    events.on("pause", Toggle)(lambda client, wanted: lab.run_of(client).pause(wanted.on))
    events.on("stop", Model)(lambda client, _: lab.run_of(client).close())


def _learners() -> dict[str, Any]:
    learners = [
        {
            "game": game.name,
            "agent": agent,
            "description": cleandoc(trainer.__doc__ or ""),
            "parameters": describe_parameters(trainer),
            "settings": dict(trainer.default_settings),
            "step_unit": trainer.step_unit,
            "score_unit": trainer.score_unit,
            "slowest_pace": trainer.slowest_pace,
        }
        for game in all_games()
        for agent, trainer in trainers_of(game.name).items()
        if trainer.slowest_pace is not None
    ]
    return {"learners": learners}

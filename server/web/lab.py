"""`/lab`: watch a learner train. A visitor has one run, which a reload finds again."""

from functools import partial
from inspect import cleandoc
from typing import Annotated, Any

from flask import Flask, render_template
from pydantic import Field
from socketio import Server

from ai.parameters import describe_parameters
from ai.registry import trainers_of
from ai.spec import WEIGHTS
from ai.training.request import check_request, find_trainer
from games.chance import Seed, new_seed
from games.errors import InputError, Model
from games.registry import all_games
from server.errors import Unavailable
from server.jobs.training import TrainingRun
from server.rates import RateLimit
from server.services import Services
from server.storage.saved_weights import SavedWeights
from server.web.messages import Toggle
from server.web.sockets import Connection, Namespace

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
        self._saved = SavedWeights(services.config.data)
        self._starts = RateLimit("new training runs", rate=0.2, burst=10)
        self._runs: dict[str, TrainingRun] = {}

    def join(self, page: Connection) -> None:
        if run := self._runs.get(page.visitor):
            run.join(page)

    def leave(self, page: Connection) -> None:
        if (run := self._runs.get(page.visitor)) and page in run.clients:
            run.leave(page)

    def train(self, page: Connection, wanted: Train) -> None:
        visitor = page.visitor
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
        tabs = {page, *(earlier.clients if earlier else ())}
        if earlier:
            earlier.close()
        run = TrainingRun(self._services, request, wanted.pace, partial(self._forget, visitor))
        self._runs[visitor] = run
        for tab in tabs:
            run.join(tab)

    def save(self, page: Connection, wanted: Save) -> dict[str, str]:
        run = self.run_of(page)
        with self._saved.reserve(run.request.game, run.request.agent, wanted.name) as path:
            run.save(path)
        return {"spec": f"{run.request.agent}:{WEIGHTS}={path.stem}"}

    def run_of(self, page: Connection) -> TrainingRun:
        if page.visitor not in self._runs:
            raise InputError("you have no run in the lab")
        return self._runs[page.visitor]

    def close(self) -> None:
        for run in list(self._runs.values()):
            run.close("The arcade has closed.")

    def _forget(self, visitor: str) -> None:
        del self._runs[visitor]


def install(app: Flask, server: Server, services: Services) -> None:
    lab = Lab(services)
    services.closing.callback(lab.close)
    app.add_url_rule("/lab", "lab", lambda: render_template("lab.html"))
    app.add_url_rule("/app/learners", "learners", _learners)

    namespace = Namespace(server, "/lab", services, lambda connection, _auth: connection, lab.join, lab.leave)
    namespace.on("train", Train, lab.train)
    namespace.on("save", Save, lab.save)
    namespace.on("pace", Pace, lambda page, wanted: lab.run_of(page).set_pace(wanted.pace))
    namespace.on("pause", Toggle, lambda page, wanted: lab.run_of(page).pause(wanted.on))
    namespace.on("stop", Model, lambda page, _: lab.run_of(page).close())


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

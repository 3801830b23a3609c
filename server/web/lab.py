"""`/lab`: its socket trains and shows a run, and its routes list, stop, download and delete what is kept."""

from functools import partial
from inspect import cleandoc
from io import BytesIO
from typing import Annotated

from flask import Blueprint, Flask, Response, render_template, send_file
from pydantic import Field
from socketio import Server

from ai.parameters import describe_parameters
from ai.registry import trainers_of
from ai.spec import WEIGHTS
from ai.training.request import check_request, find_trainer
from games.chance import Seed, new_seed
from games.errors import InputError, Model
from games.registry import all_games, find_game
from games.rules import Settings
from server.jobs.lab import Lab
from server.rates import RateLimit
from server.services import Services
from server.storage import lab_runs, lists
from server.storage.lab_runs import LabRun
from server.storage.saved_weights import Saved
from server.web.bodies import JsonObject
from server.web.host import is_host, owned
from server.web.messages import Toggle
from server.web.sockets import Connection, Namespace
from server.web.visitors import current_visitor

StepsASecond = Annotated[float, Field(strict=True, ge=0.01, le=1e12)] | None


class Train(Model):
    game: str
    agent: str
    parameters: dict[str, object] = {}
    settings: dict[str, object] = {}
    seed: Seed | None = None
    pace: StepsASecond = None


class Pace(Model):
    pace: StepsASecond


class Open(Model):
    run: Annotated[str, Field(pattern=r"^[0-9a-f]{1,40}$")]


class Save(Model):
    name: str


def install(app: Flask, server: Server, services: Services) -> None:
    lab = Lab(services)
    services.closing.callback(lab.close)
    app.add_url_rule("/lab", "lab", lambda: render_template("lab.html"))
    app.add_url_rule("/app/learners", "learners", _learners)
    app.register_blueprint(_routes(services, lab))
    _listen(server, services, lab)


def _listen(server: Server, services: Services, lab: Lab) -> None:
    starts = RateLimit("training runs started", rate=0.2, burst=10)
    saves = RateLimit("weights saved", rate=0.5, burst=20)

    def train(page: Connection, wanted: Train) -> None:
        trainer = find_trainer(wanted.game, wanted.agent)
        if trainer.slowest_pace is None:
            raise InputError(f"{wanted.agent} takes too long to watch; train it with `pentacade train`")
        seed = new_seed(short=True) if wanted.seed is None else wanted.seed
        request = check_request(wanted.game, wanted.agent, wanted.parameters, wanted.settings, seed)
        starts.check(page.visitor, services.clients.standing(page.visitor))
        lab.train(page.visitor, request, wanted.pace)

    def resume(page: Connection, wanted: Pace) -> None:
        starts.check(page.visitor, services.clients.standing(page.visitor))
        lab.resume(page.visitor, wanted.pace)

    def save(page: Connection, wanted: Save) -> JsonObject:
        lab.run_of(page.visitor)
        saves.check(page.visitor)
        return _describe_saved(lab.save(page.visitor, wanted.name))

    def set_pace(page: Connection, wanted: Pace) -> None:
        opened = lab.run_of(page.visitor)
        opened.pace = wanted.pace
        if opened.under_way:
            opened.under_way.set_pace(wanted.pace)

    def pause(page: Connection, wanted: Toggle) -> None:
        if training := lab.run_of(page.visitor).under_way:
            training.pause(wanted.on)

    namespace = Namespace(server, "/lab", services, lambda connection, _auth: connection, lab.join, lab.leave)
    namespace.on("train", Train, train)
    namespace.on("open", Open, lambda page, wanted: lab.open(page.visitor, wanted.run))
    namespace.on("continue", Pace, resume)
    namespace.on("save", Save, save)
    namespace.on("pace", Pace, set_pace)
    namespace.on("pause", Toggle, pause)
    namespace.on("stop", Model, lambda page, _: lab.stop(page.visitor))


def _routes(services: Services, lab: Lab) -> Blueprint:
    routes = Blueprint("lab_records", __name__, url_prefix="/app/lab")
    database, weights = services.database, services.saved_weights

    def find_run(key: str) -> LabRun:
        return database.browse(partial(lab_runs.load_run, key=key))

    @routes.get("")
    def kept() -> JsonObject:
        """The host is also told of everybody else's."""
        visitor, sees_all = current_visitor(), is_host()
        own = database.browse(partial(lab_runs.runs_of, visitor=visitor))
        others = database.browse(partial(lab_runs.runs_of_others, visitor=visitor)) if sees_all else []
        names = database.browse(
            lambda connection: lists.nicknames(connection, {run.visitor for run in others})
        )
        return {
            "host": sees_all,
            "runs": [_describe_run(run) for run in own],
            "others": [
                _describe_run(run) | {"curve": run.curve[-1:], "owner": names.get(run.visitor)}
                for run in others
            ],
            "saved": [
                _describe_saved(saved) | {"deletable": sees_all or saved.visitor == visitor}
                for saved in weights.all()
            ],
        }

    @routes.post("/runs/<key>/stop")
    def stop_run(key: str) -> JsonObject:
        lab.stop_stored(owned(find_run(key), "stop this run"))
        return {}

    @routes.delete("/runs/<key>")
    def delete_run(key: str) -> JsonObject:
        lab.delete(owned(find_run(key), "delete this run"))
        return {}

    @routes.get("/weights/<key>")
    def download(key: str) -> Response:
        saved = weights.find(key)
        data, name = BytesIO(weights.read(saved)), f"{saved.name}.npz"
        return send_file(data, "application/octet-stream", as_attachment=True, download_name=name)

    @routes.delete("/weights/<key>")
    def delete_weights(key: str) -> JsonObject:
        weights.delete(owned(weights.find(key), "delete these weights"))
        return {}

    return routes


def _describe_run(run: LabRun) -> JsonObject:
    return {
        "id": run.id,
        **run.request._asdict(),
        "steps": run.steps,
        "running": run.running,
        "curve": run.curve,
    }


def _describe_saved(saved: Saved) -> JsonObject:
    return {
        **{name: getattr(saved, name) for name in ("id", "game", "agent", "name", "settings")},
        "spec": f"{saved.agent}:{WEIGHTS}={saved.name}",
        "board": nearest_board(saved.game, saved.settings),
    }


def nearest_board(name: str, trained: Settings) -> str | None:
    """Returns the race's board that is most like the game in training. Weights serve only their own rules."""
    game = find_game(name)
    if game.race is None:
        return None
    boards = game.race.boards

    def likeness(board: str) -> tuple[bool, int]:
        settings = game.rules.settings_model(**boards[board]).model_dump()
        alike = sum(value == trained.get(setting) for setting, value in settings.items())
        return settings.get("rules") == trained.get("rules"), alike

    return max(boards, key=likeness)


def _learners() -> JsonObject:
    learners = [
        {
            "game": game.name,
            "agent": agent,
            "description": cleandoc(trainer.__doc__ or ""),
            "parameters": [
                field | {"default": trainer.lab_parameters.get(field["name"], field["default"])}
                for field in describe_parameters(trainer)
            ],
            "settings": {**trainer.default_settings, **trainer.lab_settings},
            "step_unit": trainer.step_unit,
            "score_unit": trainer.score_unit,
            "slowest_pace": trainer.slowest_pace,
        }
        for game in all_games()
        for agent, trainer in trainers_of(game.name).items()
        if trainer.slowest_pace is not None
    ]
    return {"learners": learners}

"""The arena's page, and the routes through which it starts, lists, follows and cancels runs."""

from datetime import UTC, datetime
from io import BytesIO

from flask import Blueprint, Flask, Response, render_template, request, send_file
from socketio import Server

from ai.arena.limits import DEFAULT_GAMES
from ai.folders import CODE_FOLDER
from server.errors import NotFound
from server.jobs import arena_files as files
from server.jobs.arena import Runs
from server.jobs.arena_request import MAX_AGENTS, MAX_GAMES, MAX_MOVES, RunRequest
from server.services import Services, current_services
from server.storage.arena_runs import Run
from server.web.bodies import JsonObject, read_body
from server.web.host import is_host, is_owner_or_host, may_see_output, owned
from server.web.visitors import current_visitor

_REPORT_STYLES = CODE_FOLDER / "ai" / "arena" / "templates" / "report.css"
_BOUNDS = {"agents": MAX_AGENTS, "games": MAX_GAMES, "moves": MAX_MOVES, "usual-games": DEFAULT_GAMES}


def install(app: Flask, _server: Server, services: Services) -> None:
    runs = Runs(services)
    services.closing.callback(runs.close)
    blueprint = Blueprint("arena", __name__)

    @blueprint.get("/arena")
    def page() -> str:
        running = next((run.id for run in runs.of(current_visitor()) if run.running), None)
        return render_template("arena.html", bounds=_BOUNDS, shown_run=request.args.get("run") or running)

    @blueprint.get("/app/arena/report.css")
    def report_styles() -> Response:
        return send_file(_REPORT_STYLES, "text/css")

    @blueprint.get("/app/arena/runs")
    def own_runs() -> JsonObject:
        return {"runs": [_describe(run) for run in (runs.all() if is_host() else runs.of(current_visitor()))]}

    @blueprint.post("/app/arena/runs")
    def start() -> dict[str, str]:
        return {"id": runs.start(current_visitor(), read_body(RunRequest)).id}

    @blueprint.get("/app/arena/runs/<key>")
    def status(key: str) -> JsonObject:
        run = runs.find(key)
        services.clients.note_presence(current_visitor())
        # Before reading, so that the report is never older than its edition.
        described = _describe(run) | {"waiting": runs.is_waiting(run)}
        if request.args.get("seen", type=int) == run.edition:
            return {**described, "report": None}
        return {**described, "report": (runs.read(key, files.report(_sees_output(run))) or b"").decode()}

    @blueprint.delete("/app/arena/runs/<key>")
    def delete(key: str) -> JsonObject:
        runs.forget(owned(runs.find(key), "delete this run"))
        return {}

    @blueprint.post("/app/arena/runs/<key>/cancel")
    def cancel(key: str) -> JsonObject:
        runs.stop(owned(runs.find(key), "cancel this run"), "Cancelled.")
        return {}

    @blueprint.get("/app/arena/runs/<key>/games/<int(max=9999):agent>")
    def games(key: str, agent: int) -> Response:
        listed = runs.read(runs.find(key).id, files.games(agent))
        return Response(listed or b'{"games": []}', mimetype="application/json")

    @blueprint.get("/app/arena/runs/<key>/results.<kind>")
    def download(key: str, kind: str) -> Response:
        run = runs.find(key)
        if not (data := kind in _downloads(run) and runs.read(key, files.results(kind, _sees_output(run)))):
            raise NotFound("this run has no such file; its files are offered when it ends")
        # A file leaves the site, so its links to replays need the site's address.
        address = files.replay_address(key).encode()
        data = data.replace(address, request.host_url.removesuffix("/").encode() + address)
        name = f"pentacade-{run.request['game']}-results.{kind}"
        # As text it would be compressed, which for a large run would hold the rooms up.
        return send_file(BytesIO(data), "application/octet-stream", as_attachment=True, download_name=name)

    app.register_blueprint(blueprint)


def _is_yours(run: Run) -> bool:
    return is_owner_or_host(run.visitor)


def _sees_output(run: Run) -> bool:
    return _is_yours(run) and may_see_output(current_services(), request.environ)


def _downloads(run: Run) -> tuple[str, ...]:
    return files.FORMATS if run.edition and not run.running else ()


def _describe(run: Run) -> JsonObject:
    return {
        **{name: getattr(run, name) for name in ("id", "running", "finished", "total", "notice", "edition")},
        **{name: run.request.get(name) for name in ("game", "agents", "position_name")},
        "started": datetime.fromtimestamp(run.started, UTC).isoformat(),
        "downloads": _downloads(run),
        "yours": _is_yours(run),
    }

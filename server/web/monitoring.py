"""What a load balancer and Prometheus ask of a server."""

from time import monotonic

from flask import Flask, Response
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, Histogram, ProcessCollector, generate_latest
from sqlalchemy import select

from server import runtime
from server.errors import Unavailable
from server.live.registry import RoomRegistry
from server.services import Services
from server.storage.schema import visitors

_DELAY_BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 4)
_PROBE_SECONDS = 0.25


def install(app: Flask, services: Services, rooms: RoomRegistry) -> None:
    metrics, writer = services.metrics, services.library.writer
    ProcessCollector(registry=metrics)
    for name, meaning, read in (
        ("rooms", "Rooms that are open on this server.", lambda: len(rooms)),
        ("room_limit", "The most rooms that it takes.", lambda: services.config.limits.rooms),
        ("unsaved_games", "Games whose latest moves wait to be stored.", lambda: len(writer.unsaved_games())),
        ("saving", "1 while the database takes the games, and 0 otherwise.", lambda: not writer.problem),
        ("flush_seconds", "How long it last took to store a batch of games.", lambda: writer.flush_seconds),
        ("leases", "Rooms, games and jobs that this server owns.", lambda: len(services.leases.held)),
    ):
        Gauge(f"pentacade_{name}", meaning, registry=metrics).set_function(read)
    delays = Histogram(
        "pentacade_loop_delay_seconds",
        "How long work that was due had to wait its turn, as a player's key does.",
        buckets=_DELAY_BUCKETS,
        registry=metrics,
    )
    stopping: list[bool] = []
    services.closing.callback(stopping.append, True)

    def measure_delays() -> None:
        while not stopping:
            due = monotonic() + _PROBE_SECONDS
            runtime.sleep(_PROBE_SECONDS)
            delays.observe(max(monotonic() - due, 0))

    runtime.spawn(measure_delays)

    @app.get("/metrics")
    def show_metrics() -> Response:
        return Response(generate_latest(metrics), content_type=CONTENT_TYPE_LATEST)

    @app.get("/readyz")
    def readiness() -> tuple[dict[str, str], int]:
        """Says whether this server should be sent new players."""
        problem = "The server is stopping." if stopping else writer.problem
        try:
            services.database.browse(lambda connection: connection.scalar(select(visitors.c.id).limit(1)))
        except Unavailable as error:
            problem = problem or str(error)
        return ({"status": "unavailable", "reason": problem}, 503) if problem else ({"status": "ok"}, 200)

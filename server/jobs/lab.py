"""The lab: each visitor's open run, and the turns that they take at its few places for training."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import Semaphore
from time import monotonic
from weakref import WeakValueDictionary

from ai.training.request import Request
from games.errors import InputError
from server import runtime
from server.agents.pool import CORES
from server.clients import Source, Standing
from server.errors import Forbidden, HeldElsewhere, TooMany, Unavailable
from server.jobs.open_run import OpenRun
from server.jobs.training import lease_name
from server.live.frames import Client
from server.services import Services
from server.storage import lab_runs
from server.storage.lab_runs import LabRun
from server.storage.saved_weights import Saved, checked_name

MAX_RUNS = max(3, CORES // 2)
"""Those that train at once."""
MAX_KEPT_RUNS = lab_runs.MAX_LISTED
TURN_SECONDS = 60
"""How long a run that is being watched may keep its place from one that waits."""
_STOP_SECONDS = 10
_POLL_SECONDS = 0.02


class Lab:
    """Each method may raise InputError."""

    def __init__(self, services: Services) -> None:
        self._services, self._database = services, services.database
        self._pages: dict[str, list[Client]] = {}
        self._open: dict[str, OpenRun] = {}
        self._locks: WeakValueDictionary[str, Semaphore] = WeakValueDictionary()
        self._closed = False
        services.leases.on_beat.append(self._share_places)

    def join(self, page: Client) -> None:
        """Shows the page its visitor's open run, or else the one that they trained last."""
        visitor = page.visitor
        self._pages.setdefault(visitor, []).append(page)
        with self._in_order(visitor), suppress(InputError):
            if visitor in self._open:
                self._open[visitor].attend()
            elif stored := self._database.browse(partial(lab_runs.runs_of, visitor=visitor)):
                self._show(stored[0]).attend()

    def leave(self, page: Client) -> None:
        with self._in_order(page.visitor):
            self._pages[page.visitor].remove(page)
            if opened := self._open.get(page.visitor):
                opened.attend()
            self._tidy(page.visitor)

    def train(self, visitor: str, request: Request, pace: float | None) -> None:
        with self._in_order(visitor):
            if len(self._database.browse(partial(lab_runs.runs_of, visitor=visitor))) >= MAX_KEPT_RUNS:
                raise TooMany(f"you have {MAX_KEPT_RUNS} runs, the most that the lab keeps; delete one")
            self._stop(visitor)
            self._queue(self._show(LabRun(visitor=visitor, request=request)), pace)

    def open(self, visitor: str, key: str) -> None:
        """Puts a stored run on show. The one that was training is stopped, and kept."""
        with self._in_order(visitor):
            if not self._is_open(visitor, key):
                run = self._database.browse(partial(lab_runs.load_run, key=key))
                if run.visitor != visitor:
                    raise Forbidden("only whoever started a run can open it")
                self._stop(visitor)
                self._show(run).attend()

    def resume(self, visitor: str, pace: float | None) -> None:
        with self._in_order(visitor):
            opened = self.run_of(visitor)
            if not opened.under_way and not opened.queued_at:
                if opened.run.steps:  # Another server may have trained it since.
                    opened = self._show(self._database.browse(partial(lab_runs.load_run, key=opened.run.id)))
                self._queue(opened, pace)

    def stop(self, visitor: str) -> None:
        with self._in_order(visitor):
            self.run_of(visitor)
            self._stop(visitor)

    def save(self, visitor: str, name: str) -> Saved:
        with self._in_order(visitor):
            opened, name = self.run_of(visitor), checked_name(name)
            run = opened.run
            if not run.steps:
                raise InputError("this run has nothing to save yet")
            data = opened.under_way.newest_weights() if opened.under_way else None
            data = data or self._database.browse(partial(lab_runs.load_files, key=run.id)).weights
        game, agent, _, settings, _ = run.request
        return self._services.saved_weights.save(visitor, game, agent, name, settings, data)

    def stop_stored(self, run: LabRun) -> None:
        """Raises HeldElsewhere if another server trains its visitor's runs."""
        with self._holding(run.visitor):
            if self._is_open(run.visitor, run.id):
                self._stop(run.visitor)
            self._database.run(partial(lab_runs.mark_stopped, key=run.id))

    def delete(self, run: LabRun) -> None:
        """Raises HeldElsewhere if another server trains its visitor's runs."""
        with self._holding(run.visitor):
            if self._is_open(run.visitor, run.id):
                opened = self._open.pop(run.visitor)
                opened.close()
                _wait_for_end(opened)  # Or a checkpoint on its way would bring the run back.
                for page in opened.pages:
                    page.frames.show({"status": "idle"}, {})
            self._database.run(partial(lab_runs.delete_run, key=run.id))

    def run_of(self, visitor: str) -> OpenRun:
        if visitor not in self._open:
            raise InputError("you have no run in the lab")
        return self._open[visitor]

    def close(self) -> None:
        """Stores all that has been learnt."""
        self._closed = True
        opened = list(self._open.values())
        for each in opened:
            if each.under_way:
                each.under_way.stop()
        deadline = monotonic() + _STOP_SECONDS
        for each in opened:
            if not _wait_for_end(each, deadline):
                runtime.log.warning("A run in the lab has lost what it learnt since its last checkpoint.")
            each.close()

    def _in_order(self, visitor: str) -> Semaphore:
        """A visitor's commands wait for the database, and may come from several pages."""
        return self._locks.setdefault(visitor, runtime.new_lock())

    @contextmanager
    def _holding(self, visitor: str) -> Iterator[None]:
        with self._in_order(visitor):
            if holder := self._services.leases.other_holder(lease_name(visitor)):
                raise HeldElsewhere(holder)
            yield
            self._tidy(visitor)

    def _is_open(self, visitor: str, key: str) -> bool:
        return visitor in self._open and self._open[visitor].run.id == key

    def _show(self, run: LabRun) -> OpenRun:
        opened = OpenRun(self._services, run, self._pages[run.visitor], self._share_places)
        if run.visitor in self._open:
            self._open[run.visitor].close()
        self._open[run.visitor] = opened
        return opened

    def _stop(self, visitor: str) -> None:
        if opened := self._open.get(visitor):
            opened.queued_at = None
            if opened.under_way:
                opened.under_way.stop()
            if not _wait_for_end(opened):
                raise Unavailable("the run is not stored yet, so it stays open; try again, or delete it")
            opened.publish()

    def _tidy(self, visitor: str) -> None:
        """Lets go of a visitor who has neither a page nor a run in training."""
        opened = self._open.get(visitor)
        if not self._pages.get(visitor) and not (opened and opened.under_way):
            self._pages.pop(visitor, None)
            if opened:
                self._open.pop(visitor).close()

    def _queue(self, opened: OpenRun, pace: float | None) -> None:
        opened.pace, opened.queued_at = pace, monotonic()
        self._share_places()

    def _share_places(self) -> None:
        """Starts the runs that wait, first those whose owners are there and whose source has few places."""
        if self._closed:
            return
        for visitor in list(self._open):
            self._tidy(visitor)
        training = [each for each in self._open.values() if each.under_way]
        places = Counter(each.source for each in training)
        waiting = [each for each in self._open.values() if each.queued_at and not each.under_way]
        waiting.sort(key=lambda each: (not self._is_attended(each), places[each.source], each.queued_at))
        while waiting and len(training) < MAX_RUNS:
            training.append(waiting.pop(0))
            training[-1].train()
        for ahead, each in enumerate(waiting):
            each.ahead = ahead
            each.publish()
        if waiting:
            self._make_way(waiting[0], training, places)

    def _is_attended(self, opened: OpenRun) -> bool:
        return self._services.clients.standing(opened.run.visitor) is Standing.PRESENT

    def _make_way(self, first: OpenRun, training: list[OpenRun], places: Counter[Source]) -> None:
        """Stops one run, if any is unwatched or has had its turn. One that has a page queues again."""
        spells = {each: spell for each in training if (spell := each.under_way)}
        if any(spell.is_stopping for spell in spells.values()):
            return

        def is_wanted(opened: OpenRun) -> bool:
            return bool(opened.pages) and spells[opened].status != "paused"

        def claim(opened: OpenRun) -> tuple[bool, bool, int, float]:
            return is_wanted(opened), self._is_attended(opened), -places[opened.source], spells[opened].began

        spell = spells[opened := min(spells, key=claim)]
        has_had_turn = spell.status == "training" and monotonic() > spell.began + TURN_SECONDS
        is_outranked = self._is_attended(first) and not self._is_attended(opened)
        if not is_wanted(opened):
            spell.stop()
        elif has_had_turn or is_outranked or places[opened.source] >= places[first.source] + 2:
            opened.queued_at = monotonic()
            spell.stop()


def _wait_for_end(opened: OpenRun, deadline: float | None = None) -> bool:
    deadline = deadline or monotonic() + _STOP_SECONDS
    while opened.under_way and monotonic() < deadline:
        runtime.sleep(_POLL_SECONDS)
    return not opened.under_way

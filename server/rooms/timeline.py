"""A room's match, the move of it that is on show, and its record."""

from collections.abc import Mapping
from time import monotonic
from typing import Any, Self

from games.chance import new_seed
from games.errors import InputError, validated
from games.game import Game
from games.linear import Match, advance, opening
from games.registry import find_game
from server import runtime
from server.scene import Move
from server.storage.chunks import play_chunks
from server.storage.record import Conduct, Record
from server.storage.writer import Writer


class Timeline:
    """Looking back keeps the future. Only a move made from there drops it."""

    def __init__(self, match: Match[Any, Any], record: Record) -> None:
        self.game = find_game(record.game)
        self.rules = self.game.rules
        self.match = match
        self.record = record
        self.preferences: Mapping[str, Any] = {}
        self.driver = self._live_driver = self.game.driver(self.rules)
        """The one for the end of the timeline keeps its falling piece, say, while the past is on show."""
        self._saved = 0
        self.length = len(match.actions)
        self._arrive(match.state, self.length, None)

    @classmethod
    def begin(cls, game: Game, settings: Mapping[str, Any], seed: int | None, start: Any = None) -> Self:
        """A new match, from `start` if one is given. Raises InputError."""
        rules = game.rules
        conduct = Conduct(own_start=start is not None, chosen_seed=seed is not None)
        seed = new_seed() if seed is None else seed
        complete: dict[str, Any] = {}
        if start is None:
            checked = validated(rules.settings_model, dict(settings), "settings")
            start = opening(rules, seed, **checked.model_dump(exclude_unset=True))
            complete = checked.model_dump()
        match = Match(rules, start, seed)
        return cls(match, Record.of(match, complete | rules.settings(start), conduct))

    @classmethod
    def load(cls, record: Record) -> Self:
        """Plays a stored game again, giving way to the rooms as it goes. Raises InputError."""
        try:
            match = record.opening()
            runtime.in_slices(play_chunks(match, record.chunks))
        except ValueError as error:
            raise InputError(f"the stored game is damaged: {error}") from None
        timeline = cls(match, record)
        timeline._saved = record.length
        return timeline

    @property
    def wound_back(self) -> bool:
        return self.index < self.length

    def configure(self, preferences: Mapping[str, Any]) -> None:
        self.driver.configure(preferences)
        self._live_driver.configure(preferences)
        self.preferences = preferences

    def play(self, action: Any, mover: str) -> None:
        """`action` must be legal here."""
        if self.wound_back or self.record.finished:
            self.match.rewind(self.index)
            self._live_driver = self.driver
            earlier, self.record = self.record, self.record.rewound_to(self.index)
            self._saved = min(self._saved, self.record.length) if earlier.id == self.record.id else 0
        move = Move(self.state, action)
        self.match.play(action, mover)
        self.length = self.index + 1
        self._arrive(self.match.state, self.length, move)

    def forward(self) -> None:
        move = Move(self.state, self.match.actions[self.index])
        self._arrive(advance(self.rules, *move, self.match.seed), self.index + 1, move)
        if not self.wound_back:
            self.driver = self._live_driver

    def seek(self, index: int) -> None:
        self._arrive(self.match.state_at(index), index, None)
        self.driver = self.game.driver(self.rules) if self.wound_back else self._live_driver
        self.driver.configure(self.preferences)

    def save(self, writer: Writer) -> None:
        if self.record.finished is None:
            self.record.catch_up(self.match)
            writer.save_game(self.record, self._saved)
            self._saved = self.record.length

    def _arrive(self, state: Any, index: int, move: Move | None) -> None:
        self.state, self.index, self.move = state, index, move
        self.outcome = self.rules.outcome(state)
        self.mover = self.rules.mover(state)
        self.arrived = monotonic()

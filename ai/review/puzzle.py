"""A puzzle: a position in which a move went wrong, with every move that would have done."""

import hashlib
from functools import cache
from pathlib import Path

from msgspec import Struct, json

from ai.registry import folder_of
from ai.review.judgement import Judgement, listed_json
from ai.review.scale import scale_of
from games.errors import InputError
from games.registry import rules as rules_of
from games.rules import Position


class Puzzle(Struct):
    game: str
    position: Position
    judgement: Judgement

    @property
    def id(self) -> str:
        return hashlib.sha256(json.encode([self.game, self.position], order="sorted")).hexdigest()[:16]

    @property
    def is_worthwhile(self) -> bool:
        """The move lost enough to learn from, and a person can make the better one."""
        advice = self.judgement.advice
        is_grave = self.judgement.label in ("blunder", "mistake")
        return advice is not None and is_grave and scale_of(self.game).can_play(advice.better)

    def accepts(self, action: object) -> bool:
        """Returns True for any move that is as good as the best. Raises InputError."""
        assert self.judgement.advice
        rules = rules_of(self.game)
        state = rules.parse(self.position)
        listed = listed_json(rules, state, rules.legal_action(state, action))
        if listed in self.judgement.advice.good:
            return True
        if not scale_of(self.game).can_play(listed):
            raise InputError("that key makes no move here; try another")
        return False


def starter_file(game: str) -> Path:
    return folder_of(game) / "puzzles.json"


@cache
def starter_puzzles(game: str) -> list[Puzzle]:
    """Returns the puzzles that `python -m scripts.puzzles` found in the champion's games."""
    path = starter_file(game)
    return json.decode(path.read_bytes(), type=list[Puzzle]) if path.is_file() else []

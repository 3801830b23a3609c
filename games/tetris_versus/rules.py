"""A battle, a piece at a time. An action is one of Tetris, in the well of the side that is to move.

The turn passes with each lock, so outside real time both sides place at the same rate. Each well draws its
own pieces: were they the same, the side that is behind could read its future in the other's well.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import Any

from games.chance import Random, pick_index
from games.errors import validated
from games.rules import Effects, Outcome, Position, Rules, Scalar, Stamp
from games.tetris.board import WIDTH
from games.tetris.pieces import PIECES
from games.tetris.position import DEFAULTS, STANDARD_HEIGHT
from games.tetris.rules import Tetris, before_deal, deal, draw
from games.tetris.state import Action, Placement, TetrisState, entry_pose, overlaps
from games.tetris_versus.garbage import attack_of, cancel, risen
from games.tetris_versus.position import MAX_WAITING_ATTACKS, Settings, read_position, write_position
from games.tetris_versus.state import Battle, Side

TETRIS = Tetris()
PIECES_PER_ROUND = 1000
"""A battle ends once both sides have placed this many for each round that they must win."""

_PREVIEWS = DEFAULTS["guideline"]["previews"]
_NO_WELL = TetrisState("guideline", STANDARD_HEIGHT, 0, (), 0, piece="", queue="", mode="versus")


class TetrisVersus(Rules[Battle, Action]):
    name = "tetris-versus"
    seats = ("P1", "P2")
    simultaneous = True
    settings_model = Settings

    def start(self, rng: Random, **settings: object) -> Battle:
        chosen = validated(Settings, settings, "settings")
        battle = Battle((Side(_NO_WELL), Side(_NO_WELL)), rounds=chosen.rounds, pps=chosen.pps)
        return _new_round(battle, _shuffled_bag(rng))

    def actions(self, state: Battle) -> Sequence[Action]:
        return () if self.outcome(state) else TETRIS.actions(state.own.well)

    def step(self, state: Battle, action: Action, rng: Random) -> Battle:
        action = self.legal_action(state, action)
        played, rising, needs_piece = _before_chance(state, action)
        if rising:
            played = _with_garbage(played, rising, pick_index(rng, WIDTH), pick_index(rng, WIDTH))
        if needs_piece:
            played = _with_well(played, deal(played.own.well, draw(played.own.well, rng)))
        played, needs_round = _judged(played, action)
        return _new_round(played, _shuffled_bag(rng)) if needs_round else played

    def successors(self, state: Battle, action: Action) -> Sequence[tuple[float, Battle]]:
        action = self.legal_action(state, action)
        odds: dict[tuple[Battle, bool], float] = {}
        for chance, played in _each_chance(*_before_chance(state, action)):
            played, needs_round = _judged(played, action)
            # A new round keeps nothing of the last one's luck, so all the ways to lose it are one.
            key = _new_round(played, PIECES) if needs_round else played, needs_round
            odds[key] = odds.get(key, 0) + chance
        successors = []
        for (played, needs_round), chance in odds.items():
            bags = permutations(PIECES) if needs_round else ()
            afters = [_with_bag(played, "".join(bag)) for bag in bags] or [played]
            successors += [(chance / len(afters), after) for after in afters]
        return successors

    def outcome(self, state: Battle) -> Outcome | None:
        first, second = state.sides
        lead = has_lost(second.well) - has_lost(first.well)
        if not lead:
            is_long = min(first.pieces, second.pieces) >= PIECES_PER_ROUND * state.rounds
            if not (is_long or has_lost(first.well) or max(first.wins, second.wins) >= state.rounds):
                return None
            lead = first.wins - second.wins
        return "draw" if not lead else "win" if lead > 0 else "loss"

    def position(self, state: Battle) -> Position:
        return write_position(state)

    def parse(self, position: object) -> Battle:
        return read_position(position)

    def mover(self, state: Battle) -> int:
        return state.turn

    def with_mover(self, state: Battle, seat: int) -> Battle:
        return state if state.turn == seat else state._replace(turn=seat)

    def rounds_played(self, state: Battle) -> int:
        return sum(side.wins for side in state.sides)

    def clock(self, state: Battle) -> int:
        return state.ticks

    def stamped(self, state: Battle, action: Action, stamp: Stamp) -> Battle:
        return state._replace(ticks=state.ticks + stamp.ticks) if stamp.ticks else state

    def stats(self, state: Battle) -> dict[str, int]:
        """Returns the totals of both sides."""
        return {name: sum(getattr(side, name) for side in state.sides) for name in ("pieces", "attack")}

    def settings(self, state: Battle) -> dict[str, Scalar]:
        return {"rounds": state.rounds, "pps": state.pps}

    def effects(self, before: Battle, action: Action, after: Battle) -> Effects:
        played, rising, _ = _before_chance(before, action)
        attack = played.own.attack - before.own.attack
        effects = TETRIS.effects(before.own.well, action, played.own.well) | {
            "seat": before.turn,
            "attack": attack,
            "sent": cancel(before.own.incoming, attack)[1],
            "risen": sum(rising),
        }
        if self.rounds_played(after) > self.rounds_played(before) and not self.outcome(after):
            effects["ended"] = write_position(played)
        return effects

    def action_to_json(self, action: Action) -> Any:
        return TETRIS.action_to_json(action)

    def legal_action(self, state: Battle, action: object) -> Action:
        if self.outcome(state):
            raise self.refusal(state, action)
        return TETRIS.legal_action(state.own.well, action)

    def listed_action(self, state: Battle, action: Action) -> Action:
        return TETRIS.listed_action(state.own.well, action)


def has_lost(well: TetrisState) -> bool:
    return well.locked_out or overlaps(well.board, well.piece, well.active)


def _before_chance(battle: Battle, action: Action) -> tuple[Battle, tuple[int, ...], bool]:
    """Returns what a legal action does by itself, the attacks that then rise, and whether a piece is due."""
    own, rival, before = battle.own, battle.rival, battle.own.well
    well, needs_piece = before_deal(before, action)
    own, attack, rising = own._replace(well=well), 0, tuple[int, ...]()
    if isinstance(action, Placement):
        rows = well.lines - before.lines
        attack = attack_of(rows, action.spin, before.back_to_back, before.combo, perfect=not well.board)
        incoming, sent = cancel(own.incoming, attack)
        incoming, rising = (incoming, ()) if rows else ((), incoming)
        own = own._replace(incoming=incoming, pieces=own.pieces + 1, attack=own.attack + attack)
        if sent:
            rival = rival._replace(incoming=(*rival.incoming, sent)[:MAX_WAITING_ATTACKS])
    battle = battle._replace(moves=battle.moves + 1, idle_moves=0 if attack else battle.idle_moves + 1)
    return battle._replace(draws=battle.draws + needs_piece).with_sides(own, rival), rising, needs_piece


def _each_chance(
    battle: Battle, rising: tuple[int, ...], needs_piece: bool
) -> Iterator[tuple[float, Battle]]:
    draws = product(range(WIDTH), range(WIDTH if len(rising) > 1 else 1))
    battles = [_with_garbage(battle, rising, *each) for each in draws] if rising else [battle]
    undealt = battle.own.well.bag or PIECES
    if needs_piece:
        battles = [_with_well(each, deal(each.own.well, piece)) for each in battles for piece in undealt]
    return ((1 / len(battles), each) for each in battles)


def _with_garbage(battle: Battle, rising: tuple[int, ...], first_hole: int, step: int) -> Battle:
    """Attacks that rise together have evenly spaced holes, so that two draws serve however many there are."""
    holes = [(first_hole + step * number) % WIDTH for number in range(len(rising))]
    return _with_well(battle, risen(battle.own.well, rising, holes))


def _with_well(battle: Battle, well: TetrisState) -> Battle:
    return battle.with_sides(battle.own._replace(well=well), battle.rival)


def _judged(battle: Battle, action: Action) -> tuple[Battle, bool]:
    """Gives the rival a round that the mover has lost, and passes the turn. Says if a new round is due."""
    if not has_lost(battle.own.well):
        return battle._replace(turn=1 - battle.turn) if isinstance(action, Placement) else battle, False
    winner = battle.rival._replace(wins=battle.rival.wins + 1)
    return battle.with_sides(battle.own, winner), winner.wins < battle.rounds


def _shuffled_bag(rng: Random) -> str:
    left = list(PIECES)
    return "".join(left.pop(pick_index(rng, len(left))) for _ in PIECES)


def _new_round(battle: Battle, bag: str) -> Battle:
    """Empties both wells. They begin with the same bag, of which nothing is hidden."""
    first, second = (
        side._replace(well=_NO_WELL._replace(moves=side.well.moves), incoming=()) for side in battle.sides
    )
    return _with_bag(battle._replace(sides=(first, second), draws=battle.draws + 1), bag)


def _with_bag(battle: Battle, bag: str) -> Battle:
    active = entry_pose("guideline", 0, bag[0], STANDARD_HEIGHT)
    queue, rest = bag[1 : 1 + _PREVIEWS], bag[1 + _PREVIEWS :]
    first, second = (
        side._replace(well=side.well._replace(piece=bag[0], queue=queue, bag=rest, active=active))
        for side in battle.sides
    )
    return battle._replace(sides=(first, second))

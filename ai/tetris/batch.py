"""Many games of Tetris at once, under either rules, for the vector environment."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.gym.kernels.episodes import RESTART, Episode, Episodes, Masks, Observations, clear, key_stream
from ai.kernels.chance import Stream, pick_index
from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import copy_record, popcount, trailing_zeros
from ai.tetris.batch_routes import Search, drop_points, new_search
from ai.tetris.encoding import DROPS, HOLD_INDEX, LONG_COMBO, ROWS_ABOVE
from ai.tetris.kernels.marathon_features import chain_after, points_for
from ai.tetris.kernels.moves import (
    MAX_MOVES,
    NO_SPIN,
    Move,
    Poses,
    entry,
    generate,
    move_of,
    new_poses,
    pack,
    unpack,
)
from ai.tetris.kernels.stack import (
    FIRST,
    KINDS,
    SLICES,
    SPAN,
    Integers,
    below,
    full_rows,
    height_of,
    occupied_rows,
    remove_rows,
    stack_of,
    stamp,
)
from games.tetris.board import FIELD_HEIGHT, WIDTH
from games.tetris.motion import MARGIN
from games.tetris.pieces import OUTLINES, PIECES, SHAPES, outline_of
from games.tetris.position import MAX_PREVIEWS
from games.tetris.scoring import LINES_PER_LEVEL
from games.tetris.state import MAX_SCORE, TetrisState

Game = Any
"""A record of _GAME."""
_GAME = np.dtype(
    [
        ("stack", "i8", SPAN),
        ("pieces", "i8", 1 + MAX_PREVIEWS),  # The one in play, and then the queue.
        ("active", "i8"),  # A packed Move.
        *((name, "i8") for name in ("hold", "bag", "lines", "score", "combo")),
        *((flag, "?") for flag in ("back_to_back", "hold_used")),
    ],
    align=True,
)
_NONE = -1

_OUTLINE, _LEFT, _BOTTOM, _RIGHT = range(4)
_BOUNDS = np.array(
    [
        [
            (OUTLINES[piece].index(outline_of(cells)), *np.min(cells, 0), cells[-1][0])
            for cells in SHAPES[piece]
        ]
        for piece in PIECES
    ]
)
"""By piece and rotation, the number of its outline, and where its cells lie in the box."""


class Games(NamedTuple):
    games: NDArray[np.void]
    start: NDArray[np.void]
    start_draws: int
    first_deals: int
    is_guideline: bool
    has_levels: bool
    height: int
    previews: int
    goal: int
    poses: Poses
    moves: Integers
    search: Search


def allocate(start: TetrisState, is_opening: bool, count: int) -> Games:
    game, poses = np.zeros(1, _GAME), new_poses()
    pieces = [PIECES.index(piece) for piece in start.piece + start.queue]
    game["stack"], game["pieces"][0, : len(pieces)] = stack_of(start.board), pieces
    # Every rotation of an O is the same, and the move generator knows only the first.
    active = start.active._replace(rotation=0) if start.piece == "O" else start.active
    game["active"] = pack(move_of(start.piece, active))
    game["hold"] = _NONE if start.hold is None else PIECES.index(start.hold)
    game["bag"] = 0 if is_opening else sum(1 << PIECES.index(piece) for piece in start.bag)
    for field in ("lines", "score", "combo", "back_to_back", "hold_used"):
        game[field] = getattr(start, field)
    return Games(
        np.zeros(count, _GAME),
        game,
        0 if is_opening else start.draws,
        len(pieces) if is_opening else 0,
        start.rules == "guideline",
        start.mode == "marathon",
        start.height,
        start.previews,
        start.goal,
        poses,
        np.zeros(MAX_MOVES, np.int64),
        new_search(poses.room),
    )


@kernel
def step(games: Games, episodes: Episodes, observations: Observations, masks: Masks) -> None:
    for index in range(len(episodes)):
        episode, game = episodes[index], games.games[index]
        deals = 0
        if episode.order == RESTART:
            copy_record(game, games.start[0])
            episode.over, episode.draws, deals = False, games.start_draws, games.first_deals
        elif episode.order == HOLD_INDEX:
            deals = int(game.hold == _NONE)
            game.hold, game.pieces[0], game.hold_used = game.pieces[0], game.hold, True
        elif episode.order >= 0:
            _place(games, game, episode)
            deals = 1
        key_stream(episode, episode.draws)
        for _ in range(deals):
            _deal(games, game, episode.stream)
        episode.draws += deals
        if games.is_guideline and (deals or episode.order == HOLD_INDEX):
            active = entry(game.stack, game.pieces[0], games.height)
            game.active, episode.over = pack(active), episode.over or active.level < 0

        clear(masks[index])
        if not episode.over:
            for number in range(_list_moves(games, game)):
                masks[index, _action_of(games, unpack(games.moves[number]))] = 1
            if games.is_guideline:
                masks[index, HOLD_INDEX] = not game.hold_used
        _observe(games, game, observations[index])


@inline_kernel
def _deal(games: Games, game: Game, stream: Stream) -> None:
    left = undealt = game.bag or below(KINDS)
    for _ in range(pick_index(stream, popcount(undealt))):
        left &= left - 1
    for place in range(games.previews):
        game.pieces[place] = game.pieces[place + 1]
    game.pieces[games.previews] = trailing_zeros(left)
    game.bag = undealt ^ left & -left if games.is_guideline else 0


@kernel
def _list_moves(games: Games, game: Game) -> int:
    if games.is_guideline:
        return generate(game.stack, unpack(game.active), True, games.poses, games.moves)
    piece, count = game.pieces[0], 0
    for rotation in range(len(_BOUNDS[piece])):
        bounds = _BOUNDS[piece, rotation]
        for column in range(FIRST - bounds[_LEFT], FIRST + WIDTH - bounds[_RIGHT]):
            level = 0
            for across in range(bounds[_LEFT], bounds[_RIGHT] + 1):
                gap = trailing_zeros(SLICES[piece, rotation, across])
                level = max(level, height_of(game.stack[column + across]) - gap + MARGIN)
            games.moves[count] = pack(Move(piece, rotation, column, level, NO_SPIN))
            count += 1
    return count


@inline_kernel
def _action_of(games: Games, move: Move) -> int:
    """Returns what the encoding's `action_index` does."""
    bounds = _BOUNDS[move.piece, move.rotation]
    drop: int = bounds[_OUTLINE] * WIDTH + move.column - MARGIN + bounds[_LEFT]
    bottom: int = move.level - MARGIN + bounds[_BOTTOM]
    return (move.spin * FIELD_HEIGHT + bottom) * DROPS + drop if games.is_guideline else drop


@inline_kernel
def _place(games: Games, game: Game, episode: Episode) -> None:
    for number in range(_list_moves(games, game)):
        move = unpack(games.moves[number])
        if _action_of(games, move) == episode.order:
            break
    stack = game.stack
    points = drop_points(stack, unpack(game.active), move, games.search) if games.is_guideline else 0
    stamp(stack, move.piece, move.rotation, move.column, move.level)
    if games.is_guideline:
        episode.over = move.level - MARGIN + _BOUNDS[move.piece, move.rotation, _BOTTOM] >= games.height
    else:
        episode.over = occupied_rows(stack) >> games.height != 0
    full = 0 if episode.over and not games.is_guideline else full_rows(stack)
    remove_rows(stack, full)
    rows = popcount(full)
    if games.is_guideline:
        earned = points_for(rows, move.spin, game.back_to_back, game.combo, occupied_rows(stack) == 0)
        points += earned * (1 + games.has_levels * game.lines // LINES_PER_LEVEL)
        game.combo, game.hold_used = game.combo + 1 if rows else 0, False
        game.back_to_back = chain_after(rows, move.spin, game.back_to_back)
    else:
        points = rows
    episode.reward = min(points, MAX_SCORE - game.score)
    game.score += episode.reward
    game.lines += rows
    episode.over |= 0 < games.goal <= game.lines


@inline_kernel
def _observe(games: Games, game: Game, observation: Observations) -> None:
    clear(observation)
    rows = games.height + ROWS_ABOVE
    for x in range(WIDTH):
        cells = game.stack[FIRST + x] & below(rows)
        while cells:
            observation[trailing_zeros(cells) * WIDTH + x] = 1
            cells &= cells - 1
    rest = observation[rows * WIDTH :]
    rest[game.pieces[0]] = 1
    if game.hold != _NONE:
        rest[KINDS + game.hold] = 1
    for place in range(1, 1 + games.previews):
        rest[KINDS * (1 + place) + game.pieces[place]] = 1
    bag = KINDS * (2 + games.previews)
    for piece in range(KINDS):
        rest[bag + piece] = game.bag >> piece & 1
    rest[-3], rest[-2], rest[-1] = game.hold_used, game.back_to_back, min(game.combo / LONG_COMBO, 1)

from games.engine import display
from games.engine.events import Act, Configure, Seek, SetSpeed
from games.engine.live_game import Seat
from games.engine.snapshot import Snapshot, restore, take_snapshot
from tests.support.engine import ADA, BOB, Rig


def falling_piece():
    rig = Rig("tetris")
    rig.send(Configure(ADA, {"shift_repeat": 0}), SetSpeed(ADA, 4))
    rig.tap("drop", "left", "cw")
    rig.wait(5500)
    return rig


def view(rig):
    return display.view(rig.live, rig.tick)


def test_a_restart_keeps_the_falling_piece_where_it_was():
    rig = falling_piece()
    before, driver = view(rig), rig.live.driver
    assert before["pose"] != rig.match.state.active._asdict()
    rig.restart_server()
    assert (view(rig), rig.live.driver, rig.live.speed, rig.status) == (before, driver, 4, "paused")


def test_the_falling_piece_waits_at_its_lines_end_while_another_line_is_played():
    rig = falling_piece()
    before = view(rig)
    rig.send(Seek(ADA, 0))
    rig.tap("right", "drop")
    rig.restart_server()
    assert (rig.match.line_id, rig.match.index) == (1, 1)
    rig.send(Seek(ADA, line=0))
    assert view(rig) == before


def test_a_snapshot_is_not_trusted_about_a_line_that_has_changed_since():
    rig = falling_piece()
    snapshot = take_snapshot(rig.live)
    rig.tap("drop")
    assert restore(rig.game, rig.match, snapshot, 0).driver.falling is None
    rig.send(Seek(ADA, 0))
    rig.tap("drop")
    live = restore(rig.game, rig.match.without_line(0), snapshot, 0)
    assert (live.match.line_id, live.driver.falling, live.parked) == (1, None, {})


def test_friends_come_back_to_the_end_of_their_game():
    rig = Rig("tictactoe", Seat(ADA), Seat(BOB))
    rig.send(Act(ADA, 0), Act(BOB, 4))
    assert restore(rig.game, rig.match, Snapshot(rig.live.seats, 0, index=1), 0).match.index == 2

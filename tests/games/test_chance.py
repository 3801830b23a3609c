from collections import Counter

from games.chance import GOLDEN_GAMMA, Chance, mix, pick_free_cell


def test_mix_is_splitmix64():
    # The first outputs of the reference generator from state 0.
    assert mix(GOLDEN_GAMMA) == 0xE220A8397B1DCDAF
    assert mix(2 * GOLDEN_GAMMA % 2**64) == 0x6E789E6AA1B965F4


def test_the_stream_of_a_seed_never_changes():
    assert Chance(5, 3).random() == 0.525439283963673


def test_neighbouring_keys_share_no_numbers():
    streams = [Chance(seed, draws) for seed in range(20) for draws in range(20)]
    numbers = [stream.random() for stream in streams for _ in range(10)]
    assert len(set(numbers)) == len(numbers)
    assert all(0 <= number < 1 for number in numbers)


def test_free_cells_are_picked_evenly_even_on_a_crowded_board():
    free = {3, 50, 97}
    counts = Counter(pick_free_cell(Chance(seed), 100, free.__contains__) for seed in range(3000))
    assert counts.keys() == free
    assert all(900 < count < 1100 for count in counts.values())


def test_two_players_get_the_same_cell_when_both_have_it_free():
    for seed in range(200):
        cell = pick_free_cell(Chance(seed), 16, lambda _: True)
        crowded = {cell, (cell + 1) % 16}
        assert pick_free_cell(Chance(seed), 16, crowded.__contains__) == cell

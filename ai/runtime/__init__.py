"""The one way to run any agent, built in or from outside.

A trusted process, which is a worker of the server or a referee of the arena, calls `seat.open_seat`. It knows
the game's seed and checks every move. An outside agent answers it from a new, confined process in each game.
"""

"""The name under which a user's file is loaded.

A process that the agent spawns imports this to unpickle the agent's functions, and gets that file instead.
"""

from ai.runtime.loader import run_agent_file

run_agent_file()

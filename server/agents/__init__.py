"""The server's side of the worker processes in which agents think."""

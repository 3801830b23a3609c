"""`pentacade check`."""

import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from textwrap import indent

import click

from ai.commands.options import FAILED_CHECK
from ai.outside.checks import Finding, finding_of, run_checks
from ai.outside.entrant import file_entrant
from ai.outside.faults import AgentFailed
from ai.outside.hosted import SETUP_SECONDS, HostedSeat, HostProcess
from ai.outside.text import printable
from games.registry import find_game


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def check(file: Path) -> None:
    """Check that an agent's file does what the arcade relies on."""
    failures = 0
    for finding in _findings(file):
        failures += bool(finding.problem)
        _show(finding)
    click.echo(f"\n{failures} of the checks failed." if failures else "\nAll checks passed.")
    sys.exit(FAILED_CHECK if failures else 0)


def _findings(file: Path) -> Iterator[Finding]:
    with closing(HostProcess()) as host:
        try:
            agent = host.ask({"ask": "identify", "path": str(file.absolute())}, SETUP_SECONDS, "loading")
        except AgentFailed as failed:
            yield finding_of("loads", failed.fault)
            return
    game = find_game(agent["game"])
    yield Finding(f"loads: {agent['name']} plays {game.name}")

    # The arena starts from the rules' defaults, and the page may start from others.
    settings = [{}, game.page_settings] if game.page_settings else [{}]
    with closing(HostedSeat(game.rules, file_entrant(str(file), file), seed_globals=False)) as seat:
        yield from run_checks(game.rules, seat, settings)


def _show(finding: Finding) -> None:
    mark = click.style("FAIL", fg="red") if finding.problem else click.style("ok  ", fg="green")
    details = [finding.problem, finding.traceback.rstrip(), finding.advice]
    details.append(finding.position and f"The position: {finding.position}")
    text = "\n".join([finding.claim, *(indent(detail, "      ") for detail in details if detail)])
    click.echo(f"{mark}  {printable(text)}")

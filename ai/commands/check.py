"""`pentacade check`."""

import sys
from collections.abc import Iterator
from contextlib import closing
from textwrap import indent

import click

from ai.commands.options import FAILED_CHECK, game_option, trust_option, warn_if_unconfined
from ai.folders import data_folder
from ai.runtime.checks import Finding, finding_of, run_checks
from ai.runtime.entrant import Entrant, command_line_entrants, is_class_folder
from ai.runtime.faults import AgentFault
from ai.runtime.outside import OutsideSeat, describe
from ai.runtime.snapshot import Snapshots
from ai.runtime.text import printable
from games.errors import InputError
from games.registry import find_game


@click.command()
@click.argument("agent")
@game_option
@trust_option
def check(agent: str, game: str | None, trust: bool) -> None:
    """Check that an agent does what the arcade relies on.

    AGENT is a .py or .toml file, an agent's own folder, a folder of agents, or a URL.
    """
    entrants = command_line_entrants(game, agent, data_folder(), trust)
    if entrants[0].kind == "built-in":
        raise InputError(f"{agent} is built in; give the path of an agent of your own")
    if entrants[0].kind == "file":
        warn_if_unconfined(trust, is_class_folder(agent))

    failures: dict[str, int] = {}
    with closing(Snapshots()) as snapshots:
        for entrant in snapshots.take_all(entrants):
            if len(entrants) > 1:
                click.secho(printable(f"\n{entrant.label}"), bold=True)
            failures[entrant.label] = sum(map(_show, _findings(entrant, game)))
    failed = [label for label, count in failures.items() if count]
    if not failed:
        click.echo("\nAll checks passed.")
    elif len(entrants) > 1:
        click.echo(printable(f"\n{len(failed)} of {len(entrants)} agents failed: {', '.join(failed)}"))
    else:
        click.echo(f"\n{failures[failed[0]]} of the checks failed.")
    sys.exit(FAILED_CHECK if failed else 0)


def _findings(entrant: Entrant, game_name: str | None) -> Iterator[Finding]:
    try:
        description = describe(entrant, game_name)
    except AgentFault as failed:
        yield finding_of("loads", failed.fault)
        return
    game = find_game(description.game)
    yield Finding(f"loads: {description.name} plays {game.name}")

    # The arena starts from the rules' defaults, and the page may start from others.
    settings = [{}, game.page_settings] if game.page_settings else [{}]
    with closing(OutsideSeat(game.rules, entrant, seed_globals=False)) as seat:
        yield from run_checks(game.rules, seat, settings)


def _show(finding: Finding) -> bool:
    """Prints a finding. Returns True if it is a failure."""
    mark = click.style("FAIL", fg="red") if finding.problem else click.style("ok  ", fg="green")
    details = [finding.problem, finding.traceback.rstrip(), finding.advice]
    details.append(finding.position and f"The position: {finding.position}")
    text = "\n".join([finding.claim, *(indent(detail, "      ") for detail in details if detail)])
    click.echo(f"{mark}  {printable(text)}")
    return bool(finding.problem)

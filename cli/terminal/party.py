"""Ask who is playing, and as whom."""

from rich.table import Table

from ...runtime.kernel.text import folded
from ...runtime.missions.mission import Mission
from .screen import Screen, text


def ask_players(screen: Screen, most: int) -> int:
    counts = [str(count) for count in range(1, most + 1)]
    while (answer := screen.ask(f"How many people are playing, from 1 to {most}? [1] ") or "1") not in counts:
        screen.tell(f"Type a number from 1 to {most}.", "red")
    return int(answer)


def ask_party(screen: Screen, mission: Mission, players: int) -> list[str]:
    size = len(mission.seat((), players))
    hosts = {str(number): host for number, host in enumerate(mission.hosts, 1)}
    table = Table.grid(padding=(0, 2))
    for number, host in hosts.items():
        numbers = [f"azrak {host.azrak}", *(f"{name} {value}" for name, value in host.attributes.items())]
        about = ", ".join([*numbers, *(power.label for power in host.powers)])
        table.add_row(text(f"  {number}", "bold"), text(host.label, "green"), text(about))
    screen.show("", table, "")
    party: list[str] = []
    while len(party) < size:
        free = {number: host for number, host in hosts.items() if host.name not in party}
        first = next(iter(free))
        who = (
            f"Player {len(party) + 1}, your host"
            if players > 1
            else f"Your {'second' if party else 'first'} host"
        )
        answer = folded(screen.ask(f"{who}? [{first}] ")) or first
        if chosen := [host for number, host in free.items() if answer in (number, folded(host.name))]:
            party.append(chosen[0].name)
        else:
            screen.tell(f"Type one of {', '.join(free)}.", "red")
    return party

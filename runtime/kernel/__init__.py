"""What every rule system is built from: variables, piles, flows, seats, moves and events."""

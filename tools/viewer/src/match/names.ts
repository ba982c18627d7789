import type { Attack } from "../data/format";

export function playerName(player: number): string {
  return player === 0 ? "Host" : `Player ${player}`;
}

/** A body's player if it has one, or else its number. */
export function bodyName({ owners }: Attack, entity: number): string {
  const owner = owners[entity];
  return owner === undefined ? `Body ${entity}` : playerName(owner);
}

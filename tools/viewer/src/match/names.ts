export function playerName(player: number): string {
  return player === 0 ? "Host" : `Player ${player}`;
}

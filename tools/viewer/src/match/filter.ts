import type { Attack, MatchPage } from "../data/format";
import type { Filter } from "./link";

/** How far from a time in seconds an attack may have arrived. */
const nearSeconds = 5;
const daySeconds = 86_400;

/** An attack's arrival and its later contacts, in seconds after that arrival. */
function momentsOf({ arrival, contacts }: Attack): number[] {
  return [0, ...contacts.map(({ time }) => time - arrival).filter((later) => later > 0)];
}

/** A test for seconds of match time, or for HH:MM or HH:MM:SS in UTC. Null if the text is none of those. */
export function timeTest(text: string): ((attack: Attack) => boolean) | null {
  const [, seconds] = /^(\d+(?:\.\d*)?) *s?$/.exec(text) ?? [];
  if (seconds !== undefined) {
    return (attack) =>
      momentsOf(attack).some((later) => Math.abs(attack.arrival + later - Number(seconds)) <= nearSeconds);
  }
  const [, hour, minute, second] = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$/.exec(text) ?? [];
  if (hour === undefined) return null;
  // Without its seconds, it stands for the whole minute.
  const middle = (Number(hour) * 60 + Number(minute)) * 60 + Number(second ?? 30);
  const reach = second === undefined ? 30 + nearSeconds : nearSeconds;
  return (attack) =>
    momentsOf(attack).some((later) => {
      const apart = Math.abs((((attack.unix ?? NaN) + later) % daySeconds) - middle);
      return Math.min(apart, daySeconds - apart) <= reach;
    });
}

/** The attacks that pass all of the filter but its outcome. */
export function passing(page: MatchPage, { player, victim, weapon, mark, time }: Filter): Attack[] {
  const isInTime = time === "" ? () => true : timeTest(time);
  return page.attacks.filter(
    (attack) =>
      (player === "" || `${attack.player}` === player) &&
      (victim === "" || attack.victims.includes(victim)) &&
      (weapon === "" || page.weapons[attack.weapon] === weapon) &&
      (mark === "" || attack.marks.includes(mark)) &&
      isInTime?.(attack),
  );
}

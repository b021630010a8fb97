import { type Random, shuffled } from '../../../edge/core/random.ts';
import type { Domain } from './domains.ts';
import { inWords, withS } from './english.ts';

const PEOPLE = 'Amara Ben Carlos Dana Elif Farid Grace Hugo Ines Jonas Keiko Liam Maya Noor Oscar Priya'.split(' ');
const CITIES = 'Lisbon Denver Osaka Nairobi Leeds Toronto Munich Lima Perth Oslo Chennai Boston'.split(' ');
const DAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const SOCIAL_VERBS = 'call email pay invite warn thank blame help contact recommend'.split(' ');
const NUMBERS = [2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 16, 20, 24, 25, 30, 40, 45];
const HOURS = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11];

export const pick = <T>(items: readonly T[], random: Random): T => items[Math.floor(random() * items.length)];

/** What each `{slot}` of a template stands for in one pair. A slot that ends in 2 differs from its namesake. */
export function drawScene(domain: Domain, random: Random): Record<string, string> {
  const two = <T>(slot: string, items: readonly T[]): Record<string, string> => {
    const [first, second] = shuffled(items, random);
    return { [slot]: String(first), [`${slot}2`]: String(second) };
  };
  const the = (noun: string): string => `the ${noun}`;
  const [task, otherTask] = shuffled(domain.tasks, random).map((entry) => entry.split(', '));
  const [verb, synonym, opposite, ...things] = task;
  const [subject, adjective, alike, unlike] = pick(domain.states, random).split(', ');
  const [count, items] = pick(domain.counts, random).split(', ');
  const [move, load, ...places] = domain.move.split(', ');
  const numbers = { ...two('n', NUMBERS), ...two('hour', HOURS) };
  return {
    ...{ verb, synonym, opposite, subject, adjective, alike, unlike, count, items, move, load },
    ...two('thing', things.map(the)),
    ...two('role', domain.roles.map(the)),
    ...two('place', places),
    ...two('qualifier', domain.qualifiers),
    ...two('name', PEOPLE),
    ...two('city', CITIES),
    ...two('day', DAYS),
    ...two('month', MONTHS),
    ...numbers,
    words: inWords(Number(numbers.n)),
    words2: inWords(Number(numbers.n2)),
    hourWords: inWords(Number(numbers.hour)),
    things: withS(pick(things, random)),
    chore: `${otherTask[0]} ${the(pick(otherTask.slice(3), random))}`,
    social: pick(SOCIAL_VERBS, random),
  };
}

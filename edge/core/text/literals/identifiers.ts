import type { Literal } from './literal.ts';
import { LONGEST_TOKEN } from './tokens.ts';

/** Shapes that prose does not have. */
const CERTAIN = [
  /\p{N}/u,
  /[_\\=<>+*^|×÷≠≤≥]|&&|::|^[@#$%~!]\w|\w@\w/,
  /\w[([].*[)\]]/,
  /^--\w|^-[a-z]{1,3}$/i,
  /^(?:\.{0,2}|~)\/.|\w\/$|^\.\w\w|:\/\//,
  /\w\w\.[a-z]|\w\.[a-z]{2}/,
  /^[a-z]{2,}[A-Z](?!S$)/,
];

/** Shapes that identifiers share with brands, bullets and "his/her". */
const DOUBTFUL: [Literal['doubtful'], RegExp][] = [
  ['flag', /^-[a-z]/i],
  ['path', /\w\/\w/],
  ['name', /[a-z][A-Z]|\w\w\.[A-Z]\w|^[A-Z]{2,}-[A-Z]{2,}$/],
];

/** An identifier, an address, a flag, a path or an expression. Its case counts wherever a machine would mind it. */
export function readIdentifier(token: string): Literal | undefined {
  if (token.length > LONGEST_TOKEN) return /^[\p{L}\p{M}]+$/u.test(token) ? undefined : { key: token, family: 'name' };
  if (/^[a-z](?:\+\+|#)$/i.test(token)) return { key: token.toUpperCase(), family: 'name' };
  if (/^[ie][A-Z][a-z]+$/.test(token)) return undefined;
  // "B12", "covid-19" and "Windows10" are written with any case and spacing.
  const [, prefix, number] = /^([a-z]+)-?([1-9]\d?)$/i.exec(token) ?? [];
  if (prefix && !/[a-z]{2}[A-Z]/.test(prefix)) return { key: number, family: 'number', prefix: prefix.toLowerCase() };
  if (CERTAIN.some((shape) => shape.test(token))) return { key: foldHost(token), family: 'name' };
  const doubtful = DOUBTFUL.find(([, shape]) => shape.test(token))?.[0];
  return doubtful && { key: token === token.toUpperCase() ? token.toLowerCase() : token, family: 'name', doubtful };
}

function foldHost(token: string): string {
  const host = /^[a-z]+:\/\/[^/?#@]+(?=[/?#]|$)|(?<=\w@)[\w.-]+$|^[a-z\d.-]+\.(?:com|org|net|edu|gov)(?=\/|$)/i;
  return token.replace(host, (name) => name.toLowerCase());
}

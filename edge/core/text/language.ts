// Which language a text is in: by its script, and within Latin and Cyrillic by its words. The leads are in eld's
// points, of which one telling n-gram gives 50 to 180. They were chosen on open data and programs' translations.

import { LANGUAGES } from '#language-table';
import { type Memo, NO_MEMO } from '../work.ts';
import { ENGLISH, evidenceOf, MAX_CHARACTERS, type Words, wordsToJudge } from './language/evidence.ts';
import { languageByScript } from './language/scripts.ts';
import { joinParts, sentencesOf } from './said/sentences.ts';

const COMMON = ['de', 'es', 'fr', 'it', 'pt'];
const CYRILLIC = ['be', 'bg', 'ru', 'sr', 'uk'];
const NOT_RUSSIAN = /(?![а-яё])\p{Script=Cyrillic}/iu;

/** By how much a language must lead English or Russian, and by how much more in a very short text. */
const LEAD = { common: 100, rare: 150, cyrillic: 100, short: 80 };
/** What the language of a pair as a whole gains in each of its texts. */
const PAIR_BONUS = 120;
/** With less of a lead over all others, a text is not known to be English. */
const ENGLISH_LEAD = 50;

interface Sample {
  /** The commonest language of its script. */
  usual: string;
  words: Words;
  evidence: number[];
}

const isToldByWords = (usual: string): boolean => usual === 'en' || usual === 'ru';

function sampleOf(text: string, memo: Memo): Sample {
  return memo('language sample', text, () => {
    const usual = languageByScript(text, memo);
    const words = wordsToJudge(isToldByWords(usual) ? text : '');
    return { usual, words, evidence: evidenceOf(words) };
  });
}

function likeliest({ usual, words, evidence }: Sample, ofPair?: string): string {
  const count = new Set([...words.plain, ...words.capitalised]).size;
  // A term of science is often two words, which may look like any of thirty languages.
  const mayBeTerm = count === 2 && !/\P{ASCII}/u.test(words.plain.join());
  const oddsOf = (language: string, at: number): number => {
    if (CYRILLIC.includes(language) !== (usual === 'ru')) return Number.NEGATIVE_INFINITY;
    if (language === 'ru' && NOT_RUSSIAN.test(words.plain.join())) return Number.NEGATIVE_INFINITY;
    const lead = usual === 'ru' ? LEAD.cyrillic : COMMON.includes(language) ? LEAD.common : LEAD.rare;
    const isShort = count < 2 || (mayBeTerm && lead === LEAD.rare);
    const needed = language === usual ? 0 : lead + (isShort ? LEAD.short : 0);
    return evidence[at] - needed + (language === ofPair ? PAIR_BONUS : 0);
  };
  const odds = LANGUAGES.map(oddsOf);
  return LANGUAGES[odds.indexOf(Math.max(...odds))];
}

const leadOfEnglish = ({ evidence }: Sample): number => -Math.max(...evidence.toSpliced(ENGLISH, 1));
const isPlainlyEnglish = (sample: Sample): boolean => sample.usual === 'en' && leadOfEnglish(sample) >= ENGLISH_LEAD;

/** A word that both texts have counts once. */
function languageOfPair([a, b]: Sample[]): string | undefined {
  if (a.usual !== b?.usual || !isToldByWords(a.usual)) return undefined;
  const both = (kind: keyof Words): string[] => [...a.words[kind], ...b.words[kind]];
  const words = { plain: both('plain'), capitalised: both('capitalised') };
  return likeliest({ usual: a.usual, words, evidence: evidenceOf(words) });
}

/**
 * The ISO 639-1 code of one text, or of each of a pair, in which a short text leans on the other. A text that shows no
 * language, such as a name or code, has none. A script other than Latin, Cyrillic, Chinese and Japanese gives `und`.
 *
 * @example
 * languagesOf(['keine Rechnung erhalten', 'I got no invoice']); // ['de', 'en']
 * languagesOf(['Giuseppe Verdi']); // [undefined]
 */
export function languagesOf(texts: readonly string[], memo = NO_MEMO): (string | undefined)[] {
  const samples = texts.map((text) => sampleOf(text, memo));
  if (samples.every(isPlainlyEnglish)) return samples.map(() => 'en');
  const ofPair = languageOfPair(samples);
  // Japanese may be written in Chinese characters alone.
  const hasKana = samples.some(({ usual }) => usual === 'ja');
  return samples.map((sample) => {
    if (!isToldByWords(sample.usual)) return sample.usual === 'zh' && hasKana ? 'ja' : sample.usual;
    const language = likeliest(sample, ofPair);
    return language !== 'en' || isPlainlyEnglish(sample) ? language : undefined;
  });
}

/** For a pair, the languages of what each text says and the other does not, since a preamble may be in another. */
export function ownLanguagesOf(texts: readonly string[], memo: Memo): (string | undefined)[] {
  const whole = languagesOf(texts, memo);
  if (texts.length !== 2) return whole;
  const sentences = texts.map((text) => memo('sentences', text, () => sentencesOf(text)));
  const parts = sentences.map((own, at) => {
    const shared = new Set(sentences[1 - at].map(({ key }) => key));
    return joinParts(own.filter(({ key }) => !shared.has(key))).slice(0, MAX_CHARACTERS);
  });
  const own = languagesOf(parts, memo);
  return whole.map((language, at) => (parts[at] ? (own[at] ?? own[1 - at] ?? language) : language));
}

/** Whether a pair is plainly in two languages. */
export function languagesDiffer(texts: readonly string[], memo: Memo): boolean {
  const [a, b] = ownLanguagesOf(texts, memo);
  return a !== undefined && b !== undefined && a !== b;
}

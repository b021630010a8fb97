// What a text's letters alone tell. Unicode knows each language's script.
import type { Memo } from '../../work.ts';

const HAN = /\p{Script=Han}/gu;
const KANA = /[\p{Script=Hiragana}\p{Script=Katakana}]/gu;
const HANGUL = /\p{Script=Hangul}/gu;
const OTHER_WORD = /(?:(?!\p{Script=Han})\p{L})+/gu;

/** The scripts that locales name and patterns do not. The first of each is the one by which it is known. */
const COMPOUND_SCRIPTS: Record<string, string[]> = {
  Hans: ['Hani'],
  Hant: ['Hani'],
  Jpan: ['Hira', 'Kana', 'Hani'],
  Kore: ['Hang'],
};

/** Asking Intl loads its locale data, which an English request need not wait for. */
const scripts = new Map([['en', 'Latn']]);

export function scriptsOf(language: string): string[] {
  let script = scripts.get(language);
  if (script === undefined) {
    script = (/^[a-z]{2,3}$/.test(language) && new Intl.Locale(language).maximize().script) || 'Latn';
    scripts.set(language, script);
  }
  return COMPOUND_SCRIPTS[script] ?? [script];
}

const matchesOf = (pattern: RegExp, text: string): string[] => text.match(pattern) ?? [];

/**
 * Texts are in Chinese characters when they have more of those than words in other scripts. A word with a capital
 * counts as half, since Chinese borrows names as they are. Japanese and Korean use them too, among their own letters.
 * Other texts are in the script of half of their words.
 */
export function isInScript(script: string, texts: readonly string[], memo: Memo): boolean {
  const total = (kind: string, count: (text: string) => number): number =>
    texts.reduce((sum, text) => sum + memo(kind, text, () => count(text)), 0);
  const letters = (kind: string, pattern: RegExp): number => total(kind, (text) => matchesOf(pattern, text).length);
  const words = (kind: string, weigh: (word: string) => number): number =>
    total(kind, (text) => matchesOf(OTHER_WORD, text).reduce((sum, word) => sum + weigh(word), 0));

  const [han, kana] = [letters('han', HAN), letters('kana', KANA)];
  const others = (): number => words('words beside han', (word) => (/\p{Lu}/u.test(word) ? 0.5 : 1));
  if (han > 0 && 5 * (kana + letters('hangul', HANGUL)) <= han && han > others()) return script === 'Hani';
  if (kana > 0 && han + kana > 2 * words('words beside kana', (word) => (word.search(KANA) < 0 ? 1 : 0))) {
    return script === 'Hira';
  }
  if (script === 'Hani') return false;

  const letter = new RegExp(`\\p{Script=${script}}`, 'u');
  const lead = words(`lead of ${script}`, (word) => (letter.test(word) ? 1 : -1));
  return script === 'Latn' ? lead >= 0 : lead > 0;
}

/** The code for a language that is not told from the others of its script. */
export const UNDETERMINED = 'und';

const COMMONEST = Object.entries({ zh: 'Hani', ja: 'Hira', en: 'Latn' });
const CYRILLIC_WORD = /\p{Script=Cyrillic}{2,}/gu;
/** Not a name, a file or a flag, which Russian borrows as they are. */
const SMALL_LATIN_WORD = /(?<!\S)[a-z']+(?=[.,!?]?(?:\s|$))/g;

/** The commonest language of a text's script: `en`, `zh`, `ja` or `ru`, or else {@link UNDETERMINED}. */
export function languageByScript(text: string, memo: Memo): string {
  return memo('language by script', text, () => {
    if (!/\P{ASCII}/u.test(text)) return 'en';
    const cyrillic = matchesOf(CYRILLIC_WORD, text).length;
    const usual = COMMONEST.find(([, script]) => isInScript(script, [text], memo))?.[0];
    if (usual === 'en') return cyrillic > 0 && cyrillic >= matchesOf(SMALL_LATIN_WORD, text).length ? 'ru' : usual;
    return usual ?? (isInScript('Cyrl', [text], memo) ? 'ru' : UNDETERMINED);
  });
}

// Which model answers when the caller names none. A manifest lists its languages, and Unicode knows their scripts.
import { acceptOnce } from '../prepare.ts';
import { cleanText } from '../text/clean.ts';
import type { ModelInfo } from '../types.ts';
import { createMemo, type Memo } from '../work.ts';

const HAN = /\p{Script=Han}/gu;
/** Japanese and Korean use Chinese characters too, among their own. */
const KANA_OR_HANGUL = /[\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu;
const OTHER_WORD = /(?:(?!\p{Script=Han})\p{L})+/gu;

/** The scripts that locales name and patterns do not. */
const COMPOUND_SCRIPTS: Record<string, string> = { Hans: 'Hani', Hant: 'Hani', Jpan: 'Hira', Kore: 'Hang' };

type Speaker = Pick<ModelInfo, 'languages'>;

const scripts = new Map<string, string>();

function scriptOf(language: string): string {
  let script = scripts.get(language);
  if (script === undefined) {
    script = (/^[a-z]{2,3}$/.test(language) && new Intl.Locale(language).maximize().script) || 'Latn';
    scripts.set(language, script);
  }
  return COMPOUND_SCRIPTS[script] ?? script;
}

const matchesOf = (pattern: RegExp, text: string): string[] => text.match(pattern) ?? [];

/**
 * Texts are in Chinese characters when they have more of those than words in other scripts. A word with a capital
 * counts as half, since Chinese borrows names as they are. Otherwise they are in the script of half of their words.
 */
function isInScript(script: string, cleanTexts: readonly string[], memo: Memo): boolean {
  const total = (kind: string, count: (text: string) => number): number =>
    cleanTexts.reduce((sum, text) => sum + memo(kind, text, () => count(text)), 0);
  const words = (kind: string, weigh: (word: string) => number): number =>
    total(kind, (text) => matchesOf(OTHER_WORD, text).reduce((sum, word) => sum + weigh(word), 0));

  const han = total('han', (text) => matchesOf(HAN, text).length);
  const isChinese =
    han > 0 &&
    5 * total('kana or hangul', (text) => matchesOf(KANA_OR_HANGUL, text).length) <= han &&
    han > words('words beside han', (word) => (/\p{Lu}/u.test(word) ? 0.5 : 1));
  if (isChinese || script === 'Hani') return isChinese && script === 'Hani';

  const letter = new RegExp(`\\p{Script=${script}}`, 'u');
  const lead = words(`lead of ${script}`, (word) => (letter.test(word) ? 1 : -1));
  return script === 'Latn' ? lead >= 0 : lead > 0;
}

/**
 * `zh` for Chinese, and `en` for all else.
 *
 * @example
 * languageOf(['iPhone 15 Pro 价格']); // 'zh'
 * languageOf(['What does 你好 mean?']); // 'en'
 */
export const languageOf = (texts: readonly string[]): 'zh' | 'en' =>
  isInScript('Hani', texts.map(cleanText), createMemo()) ? 'zh' : 'en';

/** Whether a caller's texts are in the script of one of the model's languages. */
export function readsScriptOf({ languages }: Speaker, texts: readonly string[], memo: Memo): boolean {
  const clean = texts.map((text) => acceptOnce(memo, text, 'text'));
  return languages.some((language) => isInScript(scriptOf(language), clean, memo));
}

/** The first model that reads the texts' script, or else the first that reads English, or else the first of all. */
export function modelFor<Model extends Speaker>(
  models: readonly Model[],
  texts: readonly string[],
  memo = createMemo(),
): Model {
  return (
    models.find((model) => readsScriptOf(model, texts, memo)) ??
    models.find(({ languages }) => languages.includes('en')) ??
    models[0]
  );
}

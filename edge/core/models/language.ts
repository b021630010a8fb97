// Which model answers when the caller names none.
import { cleanText } from '../text/clean.ts';
import type { ModelInfo } from '../types.ts';

const HAN = /\p{Script=Han}/gu;
/** Japanese and Korean use Chinese characters too, among their own. */
const KANA_OR_HANGUL = /[\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu;
const OTHER_WORD = /(?:(?!\p{Script=Han})\p{L})+/gu;

/**
 * `zh` when the texts together have more Chinese characters than words in other scripts, and `en` for all else. A word
 * with a capital counts as half, since Chinese borrows names as they are.
 *
 * @example
 * languageOf(['iPhone 15 Pro 价格']); // 'zh'
 * languageOf(['What does 你好 mean?']); // 'en'
 */
export function languageOf(texts: readonly string[]): 'zh' | 'en' {
  const text = cleanText(texts.join(' '));
  const han = text.match(HAN)?.length ?? 0;
  if (han === 0 || 5 * (text.match(KANA_OR_HANGUL)?.length ?? 0) > han) return 'en';
  const words = (text.match(OTHER_WORD) ?? []).reduce((sum, word) => sum + (/\p{Lu}/u.test(word) ? 0.5 : 1), 0);
  return han > words ? 'zh' : 'en';
}

/** The first model of the texts' language, or else the first of all. */
export function modelFor<Model extends Pick<ModelInfo, 'language'>>(
  models: readonly Model[],
  texts: readonly string[],
): Model {
  const language = languageOf(texts);
  return models.find((model) => model.language === language) ?? models[0];
}

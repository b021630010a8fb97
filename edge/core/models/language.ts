// Which model answers when the caller names none, and whether a model reads a text. A manifest lists its languages.
import { acceptOnce, messageOnce } from '../prepare.ts';
import { isInScript, languageByScript, scriptsOf, UNDETERMINED } from '../text/language/scripts.ts';
import { languagesOf, ownLanguagesOf } from '../text/language.ts';
import type { ModelInfo } from '../types.ts';
import { createMemo, type Memo } from '../work.ts';

type Speaker = Pick<ModelInfo, 'languages'> & Partial<Pick<ModelInfo, 'encoder'>>;

/** A longer text, a chat or one of several lines may have a footer or a preamble in another language than its own. */
const SHORT = 120;
const MAY_BE_DRESSED = /^\s*[[{]|\n/;

/** How much of a list one model must read to be the list's. The rest may be names that were taken for a language. */
const MOST = 0.9;

/** BiMPM has no verifier, so it yields to any other model of its language, unless it is the folder's default. */
function inTurn<Model extends Speaker>(models: readonly Model[]): Model[] {
  const yields = (model: Model): number => Number(model.encoder === 'bimpm' && model !== models[0]);
  return models.toSorted((a, b) => yields(a) - yields(b));
}

const cleaned = (texts: readonly string[], memo: Memo): string[] => texts.map((text) => acceptOnce(memo, text, 'text'));

/** The languages of what a caller's text or pair says. */
function languagesSaid(texts: readonly string[], memo: Memo): (string | undefined)[] {
  if (!texts.some((text) => text.length > SHORT || MAY_BE_DRESSED.test(text)))
    return languagesOf(cleaned(texts, memo), memo);
  const said = texts.map((text) => messageOnce({ memo, glossary: [] }, text).text);
  return ownLanguagesOf(said, memo);
}

const readsScriptOf = ({ languages }: Speaker, texts: readonly string[], memo: Memo): boolean =>
  languages.some((language) => isInScript(scriptsOf(language)[0], cleaned(texts, memo), memo));

/** A language of a caller's text or pair that the model does not read. */
export function unreadLanguage(model: Speaker, texts: readonly string[], memo = createMemo()): string | undefined {
  return languagesSaid(texts, memo).find((language, at) =>
    language === UNDETERMINED
      ? !readsScriptOf(model, [texts[at]], memo)
      : language && !model.languages.includes(language),
  );
}

/** The models that read the whole of a caller's text or pair. One that shows no language counts as English. */
export function readersOf<Model extends Speaker>(
  models: readonly Model[],
  texts: readonly string[],
  memo = createMemo(),
): Model[] {
  const byScript = cleaned(texts, memo).map((text) => languageByScript(text, memo));
  const needed = [...byScript, ...languagesSaid(texts, memo)].filter((language) => language !== undefined);
  return inTurn(models).filter(({ languages }) => needed.every((language) => languages.includes(language)));
}

/**
 * The first model that reads a caller's text or pair. Failing that it is one that reads their script, with one of their
 * languages if it can be had, or else the first that reads English, or else the first of all.
 */
export function modelFor<Model extends Speaker>(
  models: readonly Model[],
  texts: readonly string[],
  memo = createMemo(),
): Model {
  const [reader] = readersOf(models, texts, memo);
  if (reader) return reader;
  const said = languagesSaid(texts, memo);
  const inScript = inTurn(models).filter((model) => readsScriptOf(model, texts, memo));
  return (
    inScript.find(({ languages }) => languages.some((language) => said.includes(language))) ??
    inScript[0] ??
    models.find(({ languages }) => languages.includes('en')) ??
    models[0]
  );
}

/** Whether a model reads every language that another does. */
export const covers = (model: Speaker, other: Speaker): boolean =>
  other.languages.every((language) => model.languages.includes(language));

/** Given the model for each text of a list, the one for the list: the first that covers most of it, or the commonest. */
export function modelForMost<Model extends Speaker>(own: readonly Model[]): Model {
  const counts = new Map<Model, number>();
  for (const model of own) counts.set(model, (counts.get(model) ?? 0) + 1);
  const ranked = [...counts].sort((a, b) => b[1] - a[1]);
  const covered = (model: Model): number =>
    ranked.reduce((sum, [one, count]) => sum + (covers(model, one) ? count : 0), 0);
  return (ranked.find(([model]) => covered(model) > MOST * own.length) ?? ranked[0])[0];
}

/** The models that answer when none is named: the first for each language. */
export const defaultsAmong = <Model extends Speaker>(models: readonly Model[]): Model[] =>
  inTurn(models).filter(({ languages }, at, all) =>
    languages.some((language) => all.findIndex((model) => model.languages.includes(language)) === at),
  );

// Whether a verdict may be shown as one. A model scores any pair, even one that it could not read.
import type { Prepared } from '../../core/prepare.ts';
import { UNDETERMINED } from '../../core/text/language/scripts.ts';
import type { CheckOptions, ModelInfo, Pair, Verdict, Warning } from '../../core/types.ts';
import { NO_MEMO } from '../../core/work.ts';
import type { Reading } from './parts.ts';

/** The verifier cuts a text into other tokens, so its window may be full when the first stage's is only this full. */
const NEARLY_FULL = 0.75;

interface Check {
  pair: Pair;
  verdict: Verdict;
  model: ModelInfo;
}

/** A verdict, with what the page makes of it. */
export interface Finding extends Check, Pick<Prepared, 'equal' | 'conflict'> {
  /** The texts as the model was given them, but for the server's glossary. */
  said: Pair;
  /** The warning for which the verdict is withheld. */
  doubt?: Warning;
  /** With `unsupported_language`, if it has a name. */
  language?: string;
}

/** A pair that is too long loses first the ends that both texts share. Only one that fills the window loses more. */
export const mayHideDifference = ({ warnings, tokens }: Verdict, model: ModelInfo): boolean =>
  warnings.includes('truncated') && tokens >= NEARLY_FULL * model.max_tokens;

/** The page does not know which characters a model lacks, only that every model has ASCII. */
function differBeyondAscii({ text_a, text_b }: Pair): boolean {
  const [a, b] = [text_a, text_b].map((text) => text.replace(/[\p{ASCII}‘’“”–—]/gu, ''));
  return a !== b;
}

function doubtOf({ verdict, model, said, equal }: Finding): Warning | undefined {
  const { warnings } = verdict;
  if (equal) return undefined;
  // Strict looks at the whole of both texts, with no vocabulary and no window.
  const isStrictlyDifferent = warnings.includes('literal_mismatch');
  const doubts: [Warning, matters: boolean][] = [
    ['unsupported_language', true],
    ['unsupported_script', true],
    ['truncated', !isStrictlyDifferent && mayHideDifference(verdict, model)],
    ['unknown_characters', !isStrictlyDifferent && differBeyondAscii(said)],
  ];
  return doubts.find(([warning, matters]) => matters && warnings.includes(warning))?.[0];
}

export function findingOf(check: Check, { strict }: CheckOptions, { preparePair, unreadLanguage }: Reading): Finding {
  const { pair, verdict, model } = check;
  const reader = { memo: NO_MEMO, glossary: [], strict };
  const { glossed, equal, conflict } = preparePair(reader, model.format ?? 1, pair);
  const said = { text_a: glossed[0].text, text_b: glossed[1].text };
  const isUnread = verdict.warnings.includes('unsupported_language');
  const language = isUnread ? unreadLanguage(model, [pair.text_a, pair.text_b]) : undefined;
  const finding = { ...check, said, equal, conflict, language: language === UNDETERMINED ? undefined : language };
  return { ...finding, doubt: doubtOf(finding) };
}

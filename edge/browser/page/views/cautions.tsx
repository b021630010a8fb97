// What a visitor should know before relying on a verdict, for a pair and for a file alike.
import type { VNode } from 'preact';
import type { ModelInfo, Warning } from '../../../core/types.ts';
import { type Finding, mayHideDifference } from '../finding.ts';

const LANGUAGE_NAMES = new Intl.DisplayNames('en', { type: 'language' });

const SENTENCES: Record<Warning, (finding: Finding) => string> = {
  unsupported_language: ({ language }) =>
    language
      ? `This looks like ${LANGUAGE_NAMES.of(language)}, which the model does not read.`
      : 'The model does not read this language.',
  unsupported_script: () => 'Some words are in a script that the model does not read.',
  unknown_characters: () => "Some characters are not in the model's vocabulary.",
  truncated: ({ verdict, model }) =>
    mayHideDifference(verdict, model)
      ? 'The texts are longer than the model reads, and may differ in the part that it left out.'
      : 'The texts are longer than the model reads, so it left out a part that both share.',
  literal_mismatch: () =>
    'The score is 0 under Strict: the texts differ in a number, a name in code or something unread.',
  origin_unavailable: () => 'The origin is down, so the edge answered.',
};

/** When the verdict is withheld, only why. */
export const cautionsOf = (finding: Finding): string[] =>
  (finding.doubt ? [finding.doubt] : finding.verdict.warnings).map(
    (caution) => SENTENCES[caution]?.(finding) ?? caution,
  );

export function Terms({ model }: { model: ModelInfo }): VNode | null {
  if (model.commercial_use) return null;
  return (
    <p class="quiet terms">
      <strong>For research only:</strong> {model.id} learned from data that does not all allow commercial use.
    </p>
  );
}

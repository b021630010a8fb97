import { languagesOf } from '../text/language.ts';
import { recased } from '../text/literals/capitals.ts';
import { splitCode } from '../text/literals/code.ts';
import { mentionsIn } from '../text/literals/mentions.ts';
import type { Memo } from '../work.ts';

/** Equal for texts with the same numbers and identifiers, in any case. */
export function literalKey(text: string, memo: Memo): string {
  const sure = mentionsIn(splitCode(recased(text, '', memo)), languagesOf([text], memo)[0]).filter(
    ({ doubtful }) => !doubtful,
  );
  return [...new Set(sure.map(({ key }) => key.toLowerCase()))].sort().join('\n');
}

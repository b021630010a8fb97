import { recased } from '../text/literals/capitals.ts';
import { splitCode } from '../text/literals/code.ts';
import { mentionsIn } from '../text/literals/mentions.ts';
import type { Memo } from '../work.ts';

/** Equal for texts with the same numbers and identifiers, in any case. */
export function literalKey(text: string, memo: Memo): string {
  const sure = mentionsIn(splitCode(recased(text, '', memo))).filter(({ doubtful }) => !doubtful);
  return [...new Set(sure.map(({ key }) => key.toLowerCase()))].sort().join('\n');
}

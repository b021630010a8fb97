import { splitCode } from '../text/literals/code.ts';
import { mentionsIn } from '../text/literals/mentions.ts';

/** Equal for texts with the same numbers and identifiers. */
export function literalKey(text: string): string {
  const sure = mentionsIn(splitCode(text)).filter(({ doubtful }) => !doubtful);
  return [...new Set(sure.map(({ key }) => key))].sort().join('\n');
}

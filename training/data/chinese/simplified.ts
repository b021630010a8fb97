import { Converter } from 'opencc-js/t2cn';
import type { Simplified } from '../../../edge/core/models/bimpm/words.ts';

/** The ideographs of the Basic Multilingual Plane. */
const [FIRST, LAST] = [0x3400, 0x9fff];

/** OpenCC's simplified form of each character. A model keeps its own copy, so a newer OpenCC cannot change its scores. */
export function simplifiedForms(): Simplified {
  const convert = Converter({ from: 't', to: 'cn' });
  const characters = Array.from({ length: LAST - FIRST + 1 }, (_, index) => String.fromCodePoint(FIRST + index));
  const forms = characters.map((character) => [character, convert(character)]);
  return Object.fromEntries(forms.filter(([traditional, simplified]) => traditional !== simplified));
}

// English's closed classes of words, as patterns over the output of `wordsOf`. A model's calibration is fitted on
// these, so a change here needs the shipped models calibrated again.

/** Each class is a list of its sides. */
export const CONTRASTS: Record<string, RegExp[]> = {
  modal: [
    /\b(must|shall|mandatory|compulsory|necessary)\b|\b(ha(ve|s|d)|needs?|got|required|obliged) to\b/,
    /\b(should|ought|supposed to)\b/,
    /\b((can|could)(?! you)|may|might|(able|allowed|permitted) to|maybe|perhaps|possibl[ey]|optional)\b/,
    /\b((will|would)(?! (you|like))|(going|sure|certain) to|definitely|certainly)\b/,
  ],
  permission: [
    /\b(must|may|can|shall) not\b|\bnot (allowed|permitted)\b/,
    /\bneed not\b|\bnot (have|need|required) to\b/,
  ],
  tense: [
    /\b(was|were|did|had|used to|ago)\b|\b(has|have)( \w+){0,3} (been|\w{2,}ed)\b|(?<!\b(is|are|am|be|being|get|gets)\b.{0,40})\b\w{2,}[^e ]ed\b/,
    /\b(is|are|am|do|does)\b(?! (\w+ ){0,4}(going|about) to)/,
    /\b(will(?! you)|(going|about) to)\b/,
  ],
  conjunction: [/\b(and|both)\b/, /\b(or|either)\b/],
  quantity: [
    /\b(all|every\w*|each|always|whole|entire)\b/,
    /\b(most|mostly|many|usually|often)\b/,
    /\b(some|several|few|part|sometimes|occasionally|half)\b/,
  ],
  question: [
    /\bwho\b/,
    /\b(when|what time)\b/,
    /\bwhere\b/,
    /\bwhy\b/,
    /\bhow\b(?! (much|many|long|often))/,
    /\bhow (much|many)\b/,
    /\bhow long\b/,
    /\bhow often\b/,
  ],
};

export const NEGATOR = /^(not|no|never|none|nobody|nothing|nowhere|neither|without)$/;
export const NEGATING_PREFIX = /^(un|in|im|il|ir|dis|non|de)/;
export const RESTRICTION = /\b(only|except|unless|partly|partially|almost|nearly)\b/;

/** Words that usually link two things whose order does not matter. */
export const RECIPROCAL =
  /\b(with|and|or|between|versus|vs|same|equals?|equivalent|identical|similar|differ\w*|match\w*|near|next to|beside|adjacent|opposite|apart|far|separate|related|married)\b/;

const GRAMMATICAL =
  'an?|the|is|are|am|was|were|be|been|being|do|does|did|has|have|had|get|got|by|of|to|it|its|that|this|there|' +
  'i|me|my|we|us|our|you|your|he|him|his|she|her|they|them|their|s|d';
const CONVERSATIONAL =
  'please|pls|kindly|thanks|thank|hi|hello|hey|ok|okay|oh|um|uh|er|well|so|just|like|really|actually|basically|' +
  'honestly|anyway|sorry|quick|question|wondering|know|mean|tell';

/** Words that carry no content of their own. */
export const EMPTY_WORD = new RegExp(`^(${GRAMMATICAL}|${CONVERSATIONAL})$`);

const CLITICS: Record<string, string> = { ll: 'will', re: 'are', ve: 'have', m: 'am' };

/** Lower-case words, with contractions written out. */
export function wordsOf(text: string): string[] {
  const plain = text
    .toLowerCase()
    .replace(/\b(cannot|can['’]?t)\b/g, 'can not')
    .replace(/\bwon['’]?t\b/g, 'will not')
    .replace(/\b(do|does|did|is|are|was|were|has|have|had|could|should|would|must|need)n['’]?t\b/g, '$1 not')
    .replace(/['’](ll|re|ve|m)\b/g, (_, clitic: string) => ` ${CLITICS[clitic]}`)
    .replace(/\b(what|who|where|when|how|it|that|there|he|she)['’]s\b/g, '$1 is');
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

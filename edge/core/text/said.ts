// The first step of a check: find what two messages say, among all that they come wrapped in.
import { NO_MEMO } from '../work.ts';
import { isBlank, limitMarks, normalizeOnce } from './clean.ts';
import { languagesOf } from './language.ts';
import { readChat } from './said/chat.ts';
import { type Emoji, emojiDiffer, readEmoji } from './said/emoji.ts';
import { withoutNotices, withoutQuote } from './said/footers.ts';
import { withoutGreeting } from './said/greeting.ts';
import { type Ignorable, withoutNoise } from './said/noise.ts';
import { sentencesOf } from './said/sentences.ts';
import { withoutShared } from './said/shared.ts';
import { withoutSignature } from './said/signature.ts';

/** One text, without what only dresses it. */
export interface Message {
  /** Never empty, and still in its lines. */
  text: string;
  isChat: boolean;
  emoji: Emoji[];
  /** Who speaks in each turn. A text that is no chat is one turn of the user's. */
  roles: string[];
  /** All that a chat holds besides its texts. */
  frame: string;
}

export interface Said {
  /** What each text says that the other does not, with the context that it needs. */
  texts: string[];
  /** Whether they differ in what the words do not show: an emoji that carries meaning, or who speaks. */
  conflict: boolean;
}

const FENCED = /```[\s\S]*?```/g;
const ABOUT_WORDING =
  /\b(?:translat|proofread|rewrit|rephras|reword|transcrib|spell-?check|grammar)\w*([^.!?\n:"“]{0,100}[:"“])?/i;

/** The rules take a few words that are not everyday English for a name, as they would any words of another language. */
const mayBeEnglish = (bare: string, whole: string): boolean =>
  (languagesOf([bare.toLowerCase()])[0] ?? languagesOf([whole.toLowerCase()])[0] ?? 'en') === 'en';

/** In a passage that is handed over to be translated or corrected, a greeting or a signature counts like any words. */
function withoutCourtesies(text: string): string {
  const body = withoutNotices(text);
  const bare = withoutGreeting(withoutSignature(withoutGreeting(body, false)), true);
  if (bare.trim() !== body.trim() && !mayBeEnglish(bare, body)) return body;
  const [instruction, handsOver] = ABOUT_WORDING.exec(text) ?? [];
  return instruction && (handsOver || sentencesOf(bare).length > 1) ? withoutGreeting(text, false) : bare;
}

/** Changes a text but for its fenced code, for which a number stands meanwhile. */
function outsideFences(text: string, change: (prose: string) => string): string {
  const fenced: string[] = [];
  const prose = text.replace(FENCED, (code) => `\`\`\`${fenced.push(code) - 1}\`\`\``);
  return change(prose).replace(FENCED, (mark) => fenced[Number(mark.slice(3, -3))] ?? mark);
}

function messageOf(source: string, ignore: readonly Ignorable[], form: 'normal' | 'exact', memo = NO_MEMO): Message {
  const tidy = (text: string): string =>
    (form === 'normal' ? normalizeOnce(memo, text) : limitMarks(text)).replace(/\r\n?|\u0085/g, '\n');
  const whole = tidy(source);
  // A full-width quotation mark inside a string would end that string once it was normalised.
  const chat = readChat(source) ?? readChat(whole);
  const turns = chat?.turns.map((turn) => ({ ...turn, text: tidy(turn.text) })) ?? [
    { role: 'user', text: whole, attached: '' },
  ];
  const read = turns.map(({ text }) => readEmoji(withoutNoise(text, ignore), form === 'normal'));
  const spoken = turns.map(({ role, attached }, at) => {
    const label = turns.length > 1 || role !== 'user' ? `${role}:\n` : '';
    const own = outsideFences(read[at].text, (prose) => withoutQuote(prose, withoutCourtesies));
    return label + own + (attached && form === 'normal' ? `\n${tidy(withoutNoise(attached, ignore))}` : '');
  });
  const said = spoken.join('\n\n');
  const text = isBlank(said) ? whole : said;
  return {
    text,
    isChat: chat !== undefined,
    emoji: read.flatMap(({ emoji }) => emoji),
    roles: turns.map(({ role }) => role),
    frame: withoutNoise([chat?.settings, ...turns.map(({ role, attached }) => role + attached)].join('\n'), ignore),
  };
}

/** A text for the models: normalised, with the emoji that stand for words written out. */
export const readMessage = (raw: string, ignore: readonly Ignorable[] = [], memo = NO_MEMO): Message =>
  messageOf(raw, ignore, 'normal', memo);

/** A text for `strict`: what is left of it is as the caller wrote it. */
export const readExactly = (raw: string, ignore: readonly Ignorable[] = []): Message => messageOf(raw, ignore, 'exact');

/**
 * What two messages say. Swapping them swaps the texts.
 *
 * @example
 * findSaid(readMessage('Hi, I moved. Update my address. Thanks, Sam'), readMessage('I moved. Close my account.'));
 * // { texts: ['Update my address.', 'Close my account.'], conflict: false }
 */
export function findSaid(a: Message, b: Message, memo = NO_MEMO): Said {
  const texts = withoutShared([a.text, b.text], memo);
  const hasEmoji = a.emoji.length > 0 && b.emoji.length > 0;
  const lettersOf = (text: string): string =>
    memo('letters', text, () => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''));
  const rolesDiffer = a.roles.length === b.roles.length && a.roles.join() !== b.roles.join();
  return {
    texts,
    conflict: rolesDiffer || (hasEmoji && emojiDiffer(a.emoji, b.emoji, lettersOf(texts[0]) === lettersOf(texts[1]))),
  };
}

// The models' vocabularies have no emoji. One that stands for a word becomes that word, and the others are set aside.
import names from 'emoji-short-name';
import { lexicon } from '../literals/literal.ts';
import { wordSet, wordsIn } from '../words.ts';

/** Emoji that say the same, in a word that tells more than Unicode's name does. */
const SENSES = lexicon(`good: 👍 👌; bad: 👎; yes: ✅ ✔ ☑ ✓ 🆗; no: ❌ ✖ ❎ ✗ ✘ 🚫 ⛔;
  love: ❤ ♥ 🧡 💛 💚 💙 💜 🤍 💕 💖 💗 😍 🥰; happy: 😀 😃 😄 😁 😆 😊 🙂 ☺ 🥳 🤩 😋;
  sad: 🙁 ☹ 😞 😔 😟 😢 😭 😥 😩 😫 💔; angry: 😠 😡 🤬 😤 👿; disgusted: 🤢 🤮 💩; rising: 📈; falling: 📉;
  locked: 🔒; unlocked: 🔓; please: 🙏`);
const EMOTICONS = lexicon('🙂: ) ]; 🙁: (; 😀: d; 😛: p; 😕: /');
const SHORTCODES =
  lexicon(`🙂: smile smiley blush slightly_smiling_face grinning; 🙏: pray; 👍: +1 thumbsup; 👎: -1 thumbsdown;
  ❤: heart; 🎉: tada; 👋: wave; 🤔: thinking thinking_face; 😢: cry sob; 😅: sweat_smile; ✅: white_check_mark; ❌: x`);

const OPPOSED_MARKS = [wordSet('good yes rising unlocked'), wordSet('bad no falling locked')];
const OPPOSED_MOODS = [wordSet('good yes love happy'), wordSet('bad no sad angry disgusted')];

/** Faces, gestures, hearts and sparkles. */
const MOOD = /[😀-🙏🤐-🤗🤠-🤯🥰-🥺🧐🫠-🫨👀👆-👐🤘-🤟🫰-🫸💋💓-💟🖤🤍🤎💀💪💫💯🤦🤷✊-✌☹☺♥❣❤✨🌟🎉🎊🔥]/u;
/** Things that people also put beside a message, as they would a face. */
const PROP = /[💠-📿🔍-🔗🔧🛒🛠🚀🚚🚨🎈🎁🌈🌷-🌼🍀🎯🐛🌞🌱🌍☀☕⚠⚡⏰⌛⏳❓-❗‼⁉➡✉☎🆘]/u;

/** After one of these, any emoji stands for a word. */
const NEEDS_WORD = wordSet(`a an the my your our i we feel feels feeling felt very really means emoji or and vs than`);
/** After these it does unless the text is a question, which may end in them: "Where it is", "Who to speak with". */
const OFTEN_NEEDS_WORD = wordSet(`is are am was were i'm it's looks not with of for to from about at by some more
  want need like love hate prefer order buy get eat send use have bring give gave show draw add find fix`);
const QUESTION = /\b(?:what|where|who|which|when|how)\b/i;
const FOLLOWS_SUBJECT = /^ ?(?:(?:is|are|was|were|or|and|vs|button|icon)\b(?! (?:i|you|we|it|there|my|the|this)\b)|=)/i;

const PICTURE = String.raw`(?![©®™])[\p{Extended_Pictographic}✓✗✘]|\p{Regional_Indicator}{2}`;
const MODIFIER = String.raw`\p{Emoji_Modifier}|\ufe0f|\u200d[♀♂]?|[\u{e0020}-\u{e007f}]`;
const TYPED = String.raw`(?<!\S)(?:[:;]-?[)\](dp/]\){0,3}|:[\w+-]{1,24}:|\^_?\^|(?<=[.!?] )<3)(?![^\s.,!?])`;
/** Code in backticks comes first, so that nothing in it is taken for an emoji. */
const RUN = new RegExp(String.raw`\x60[^\x60]*\x60|(?:(?:${PICTURE})(?:${MODIFIER})* ?)+|${TYPED} ?`, 'giu');
const ONE = new RegExp(PICTURE, 'gu');

/** A name is twenty times as long as its emoji, so those past this many are left unread. */
const MAX_NAMED = 64;

export interface Emoji {
  written: string;
  sense: string;
  /** A thing is what is neither a mood, a mark nor a common prop: a pizza, a dog, a flag. */
  isThing: boolean;
  /** `word` stands for a word, `beside` follows a word with no stop between, and `apart` is outside any sentence. */
  place: 'word' | 'beside' | 'apart';
}

function picturesIn(run: string): string[] {
  if (run.startsWith('`')) return [];
  const typed = run.trim().toLowerCase();
  if (/^[<^]/.test(typed)) return ['🙂'];
  const picture = /^:.+:$/.test(typed)
    ? SHORTCODES.get(typed.slice(1, -1))
    : EMOTICONS.get(/^[:;]-?(.)/.exec(typed)?.[1] ?? '');
  // Clean-up takes the joiner from between a person and the sign of their sex.
  return picture ? [picture] : (run.replace(/(?<=.)[♀♂]/gu, '').match(ONE) ?? []);
}

const isThing = (picture: string): boolean => !SENSES.has(picture) && !MOOD.test(picture) && !PROP.test(picture);
const nameOf = (picture: string): string => SENSES.get(picture) ?? names[picture]?.replace('flag: ', '') ?? picture;

/** Five stars are not one star, but three smiles are one smile. */
function senseOf(pictures: string[]): string {
  const distinct = [...new Set(pictures)];
  const counted = distinct.length === 1 && pictures.length > 1 && isThing(distinct[0]);
  return (counted ? `${pictures.length} ` : '') + [...new Set(distinct.slice(0, 8).map(nameOf))].join(' ');
}

function placeOf(pictures: string[], before: string, after: string, asks: boolean): Emoji['place'] {
  const words = wordsIn(before);
  const follows = /[\p{L}\p{N}] ?$/u.test(before);
  const last = follows ? words[words.length - 1] : '';
  const thing = pictures.some(isThing);
  const mood = pictures.every((picture) => MOOD.test(picture));
  const isWord =
    /(?:[:=] ?|\s["'“‘])$/.test(before) ||
    NEEDS_WORD.has(last) ||
    (OFTEN_NEEDS_WORD.has(last) &&
      (mood ? !asks && /^(?:is|are|am|was|were|i'm|it's|looks)$/.test(last) : thing || last !== 'order')) ||
    (FOLLOWS_SUBJECT.test(after) && (follows ? !mood : thing)) ||
    /^ ?(?:means?|emoji)\b|^["”]|^['’](?!\w)/i.test(after) ||
    (thing && follows && (words.length === 1 || /^\p{L}/u.test(after)));
  return isWord ? 'word' : follows ? 'beside' : 'apart';
}

/**
 * A text without the emoji that only decorate it, and all that it had. Those that stand for words become words when
 * `naming`, and else stay as they are.
 */
export function readEmoji(text: string, naming: boolean): { text: string; emoji: Emoji[] } {
  const emoji: Emoji[] = [];
  const asks = QUESTION.test(text);
  const hasWords = /[\p{L}\p{N}]/u.test(text.replace(RUN, (run) => (picturesIn(run).length > 0 ? '' : run)));
  const rest = text.replace(/\ufe0f?\u20e3/g, '').replace(RUN, (run: string, at: number, whole: string) => {
    const pictures = picturesIn(run);
    if (pictures.length === 0 || emoji.length >= MAX_NAMED) return run;
    const [before, after] = [whole.slice(Math.max(0, at - 40), at), whole.slice(at + run.length, at + run.length + 20)];
    const sense = senseOf(pictures);
    const illustrates = `${before} ${after}`.toLowerCase().includes(sense) && pictures.some(isThing);
    const place = !hasWords ? 'word' : illustrates ? 'apart' : placeOf(pictures, before, after, asks);
    emoji.push({ written: run.trim(), sense, isThing: pictures.some(isThing) && !illustrates, place });
    const [gapBefore, gapAfter] = [/[^\s"'“‘(]$/.test(before) ? ' ' : '', /^[\p{L}\p{N}]/u.test(after) ? ' ' : ''];
    if (place === 'word') return naming ? gapBefore + sense + gapAfter : run;
    return gapBefore && gapAfter;
  });
  return { text: emoji.length > 0 ? rest.replace(/(?<=\S) (?=[.,!?](?!\S))/g, '') : rest, emoji };
}

/** The words of a text that was read, with each emoji in the place of its name. */
export function asWritten(words: string[], text: string, emoji: Emoji[]): string[] {
  const named = emoji.filter(({ place }) => place === 'word');
  const emojiFor = (word: string): string | undefined =>
    named.find(({ sense }) => sense.includes(word) || word.includes(sense))?.written;
  return [...new Set(words.map((word) => (text.includes(word) ? word : (emojiFor(word) ?? word))))];
}

/** Whether each list has a sense that the other lacks. */
function eachHasOwn(a: Emoji[], b: Emoji[]): boolean {
  const hasOwn = (own: Emoji[], other: Emoji[]): boolean =>
    own.some((x) => !other.some((y) => agree(x.sense, y.sense)));
  return hasOwn(a, b) && hasOwn(b, a);
}

const agree = (x: string, y: string): boolean =>
  x === y ||
  [x, y].every((sense) => /^(?:good|yes)$/.test(sense)) ||
  [x, y].every((sense) => /^(?:bad|no)$/.test(sense));

/** Whether one list is for where the other is against: wholly, or item by item as in a checklist. */
function opposed(a: Emoji[], b: Emoji[], poles: ReadonlySet<string>[]): boolean {
  const [signsA, signsB] = [a, b].map((all) =>
    all.map(({ sense }) => poles.findIndex((pole) => pole.has(sense.split(' ')[0]))).filter((sign) => sign >= 0),
  );
  if (signsA.length === 0 || signsB.length === 0) return false;
  return signsA.length === signsB.length
    ? signsA.join() !== signsB.join()
    : !signsA.some((sign) => signsB.includes(sign));
}

/**
 * Whether two texts say different things with their emoji. When their words are the same, a smile against a scowl is
 * all that either says of its own, and so it counts too.
 */
export function emojiDiffer(a: Emoji[], b: Emoji[], sameWords: boolean): boolean {
  const tells = ({ isThing, place }: Emoji): boolean =>
    place === 'word' || (isThing && (sameWords || place === 'beside'));
  return (
    eachHasOwn(a.filter(tells), b.filter(tells)) ||
    opposed(a, b, OPPOSED_MARKS) ||
    (sameWords && opposed(a, b, OPPOSED_MOODS))
  );
}

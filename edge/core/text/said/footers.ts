// What mail programs and lawyers add under a message. The email-reply-parser package does not fit: it needs
// node:module, and its patterns backtrack unless a native add-on is installed.
import { wordsIn } from '../words.ts';
import { joinParts, sentencesOf } from './sentences.ts';

const MAIL = '(?:e-?mail|message|communication|transmission)';
const NOTICE = new RegExp(
  [
    String.raw`(?:the (?:information|contents?) (?:contained |transmitted )?(?:in|of) )?this ${MAIL}\b[^.?]{0,90}\b(?:confidential|privileged|intended (?:only|solely|for)|(?:scanned|checked) for viruses)`,
    'if you (?:are not the (?:intended|named)|(?:have )?received this[^.?]{0,30}(?:in error|by mistake))',
    '(?:confidentiality notice|legal notice|disclaimer):',
    'please (?:consider|think of|think about) the environment',
    'you (?:are receiving|received) this (?:e-?mail|message) because',
  ].join('|'),
  'i',
);
/** What the rest of such a notice speaks of. */
const LEGAL =
  /\b(?:confidential|privileged|intended|recipients?|addressee|sender|in error|by mistake|prohibited|unauthori[sz]ed|disclos|liab|virus|views|opinions|registered|copies|environment|unsubscribe|monitor|rights reserved)/i;
const PERSONAL = /\b(?:i|me|my)\b|\?/i;

const RULE = /(?<=\n)[-_=*]{3,200} ?(?=\n|$)/g;

/** A text without the rules drawn across it, and the legal notices that follow its first sentence. */
export function withoutNotices(whole: string): string {
  const text = whole.replace(RULE, '');
  if (!NOTICE.test(text)) return text;
  let inNotice = false;
  const kept = sentencesOf(text).filter(({ key }, at, all) => {
    const opens = at > 0 && !all[at - 1].key.endsWith(':') && key.search(NOTICE) === 0;
    inNotice = !PERSONAL.test(key) && (opens || (inNotice && LEGAL.test(key)));
    return !inNotice;
  });
  return joinParts(kept);
}

const ATTRIBUTION = /^on .{6,160} wrote:\s*$/i;
const ORIGINAL = /^-{2,12} ?original message ?-{2,12}\s*$/i;
/** A reply that has one of these means nothing without the message that it answers. */
const POINTS_AT_QUOTE =
  /^\W{0,4}(?:yes|no|ok|okay|sure|agreed|same|done|please do)\b|\b(?:below|above|following|forward\w*|fyi|ahead|this|that|these|those)\b/i;

/** Where the earlier message starts that is quoted under a reply. */
function quoteStart(lines: string[]): number {
  const lastOwn = lines.findLastIndex((line) => line.trim() !== '' && !line.startsWith('>'));
  const start = lines.findIndex(
    (line, at) =>
      ORIGINAL.test(line) ||
      (at === lastOwn && ATTRIBUTION.test(line)) ||
      (/^from: /i.test(line) && /^sent: /i.test(lines[at + 1] ?? '')),
  );
  return start > 0 ? start : lines.length;
}

/** A reply without the message quoted under it, when what `own` leaves of the reply stands by itself. */
export function withoutQuote(text: string, own: (reply: string) => string): string {
  const lines = text.split('\n');
  const start = quoteStart(lines);
  if (start < lines.length) {
    const reply = own(lines.slice(0, start).join('\n'));
    const words = wordsIn(reply);
    if (words.length >= (words.includes('it') ? 8 : 4) && !POINTS_AT_QUOTE.test(reply)) return reply;
  }
  return own(text);
}

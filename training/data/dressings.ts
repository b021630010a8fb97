// Dresses a pair as real messages are dressed. No dressing changes whether its texts mean the same.
import type { Random } from '../../edge/core/random.ts';
import type { Pair } from '../../edge/core/types.ts';

const NAMES = ['Sam', 'Priya', 'Tomasz', 'Mei Lin', 'Jo Okafor', 'Ana Ruiz', 'Dev'];
const ADDRESSEES = ['', '', ' there', ' team', ' all', ' support', ' Sam', ' Ms Ruiz', ' IT helpdesk', ' folks'];
const GREETINGS = ['Hi', 'Hello', 'Hey', 'Good morning', 'Good afternoon', 'Morning', 'Hiya'];
const FORMAL_GREETINGS = ['Dear Sir or Madam', 'Dear customer care team', 'To whom it may concern', 'Dear Mr. Novak'];
const PLEASANTRIES = [
  'I hope you are well.',
  'Hope your week is going well!',
  'Sorry to bother you.',
  'I hope this email finds you well.',
  'Thanks for getting back to me.',
  'Quick question:',
  'How are you doing?',
];
const CLOSINGS = ['Thanks in advance for your help.', 'I look forward to hearing from you.', 'Have a great day!'];
const SIGN_OFFS = ['Thanks', 'Many thanks', 'Kind regards', 'Best', 'Cheers', 'Yours sincerely', 'All the best'];
const DETAILS = [
  'Head of Purchasing',
  'Senior Analyst | Finance',
  'Example Trading Ltd',
  'Tel: +44 20 7946 0123',
  '(555) 010-0199',
  'office@example.com',
  '12 Sample Street, Floor 3',
];
const DEVICES = ['Sent from my phone', 'Sent from my iPad', 'Get Outlook for Android'];
const EMOJI = ['🙂', '🙏', '😊', '😅', '✨', '🤔', '👋', '🎉', '🙏🏽', '🚀', '😬', '🙂🙂', ':)', '❤️'];
const FOOTERS = [
  'This email may contain privileged information and is for its addressee alone. If you received it in error, ' +
    'please notify us and destroy every copy. Example Trading Ltd is registered in England, number 0123456.',
  'Our desk is staffed from 8 am to 6 pm on weekdays. Most tickets are answered within 2 working days. You can ' +
    'follow yours in the portal, where the help pages may also have an answer. Do not send card details by email.',
  'Submitted through the contact form. Replies go to the address on file.',
];
const PREAMBLES = [
  'You are a careful assistant for a travel agency. Answer in at most 3 sentences. Never guess a price, and say so ' +
    'when you do not know. Keep a friendly tone.',
  'The message below came in through the web form and has not been read by anyone yet. Sort it into a queue.',
  'Read what the customer wrote and draft a short answer to it:',
  'We have been customers for many years. Last spring we moved to a bigger office across town, and most of the staff ' +
    'now work from home on Fridays. The move went smoothly, though it took longer than planned. '.repeat(8).trim(),
];

type Pick = <T>(items: readonly T[]) => T;
type Wrap = (text: string) => string;

function greet(text: string, pick: Pick): string {
  const greeting = pick([pick(GREETINGS) + pick(ADDRESSEES), pick(GREETINGS), pick(FORMAL_GREETINGS)]);
  return `${greeting}${pick([', ', ',\n', ',\n\n', '! ', ' - '])}${pick(['', `${pick(PLEASANTRIES)} `])}${text}`;
}

function sign(text: string, pick: Pick): string {
  const lines = [pick(NAMES), ...pick([[], [pick(DETAILS)], [pick(DETAILS), pick(DETAILS)]])];
  const closing = pick(['', '', `${pick(CLOSINGS)}\n\n`]);
  return pick([
    `${text}\n\n${closing}${pick(SIGN_OFFS)},\n${lines.join('\n')}${pick(['', `\n\n${pick(DEVICES)}`])}`,
    `${text}${/[.!?]$/.test(text) ? '' : '.'} ${pick(SIGN_OFFS)}, ${lines.join(', ')}`,
    `${text}\n-- \n${lines.join('\n')}`,
    `${text}\n\n${pick(DEVICES)}`,
  ]);
}

function chatOf(pick: Pick): Wrap {
  const earlier = pick([[], [], [{ role: 'system', content: pick(PREAMBLES) }]]);
  const contentOf = pick<(text: string) => unknown>([(text) => text, (text) => [{ type: 'text', text }]]);
  const enclose = pick<(messages: object[]) => unknown>([
    (all) => all,
    (messages) => ({ messages }),
    (all) => all.at(-1),
  ]);
  const indent = pick([0, 0, 2]);
  return (text) => JSON.stringify(enclose([...earlier, { role: 'user', content: contentOf(text) }]), null, indent);
}

/** Dresses one text, or each in its own way. */
function eitherOrBoth(wrap: (text: string, pick: Pick) => string): (pick: Pick) => Wrap[] {
  return (pick) =>
    pick([
      [true, false],
      [false, true],
      [true, true],
    ]).map((dressed) => (text) => (dressed ? wrap(text, pick) : text));
}

const both = (wrap: Wrap): Wrap[] => [wrap, wrap];

const WRAPS = {
  capitals: eitherOrBoth((text) => text.toUpperCase()),
  greeting: eitherOrBoth(greet),
  signature: eitherOrBoth(sign),
  emoji: eitherOrBoth((text, pick) =>
    pick([`${text} ${pick(EMOJI)}`, `${text} ${pick(EMOJI)}`, `${pick(EMOJI)} ${text}`]),
  ),
  'shared-footer'(pick: Pick) {
    const footer = pick(['\n\n', '\n', '\n\n---\n']) + pick(FOOTERS);
    return both((text) => text + footer);
  },
  'shared-preamble'(pick: Pick) {
    const preamble = pick(PREAMBLES) + pick([' ', '\n', '\n\n']);
    return both((text) => preamble + text);
  },
  chat: (pick: Pick) => both(chatOf(pick)),
};

export type Dressing = keyof typeof WRAPS;
export const DRESSINGS = Object.keys(WRAPS) as Dressing[];

/** A copy of the pair, with its other fields, in one of the dressings of a kind. */
export function dress<Dressed extends Pair>(pair: Dressed, kind: Dressing, random: Random): Dressed {
  const [wrapA, wrapB] = WRAPS[kind]((items) => items[Math.floor(random() * items.length)]);
  return { ...pair, text_a: wrapA(pair.text_a), text_b: wrapB(pair.text_b) };
}

// Texts as people send them. None of this changes what a pair means, so its label stays.
import type { Random } from '../../edge/core/random.ts';
import type { Example } from './example.ts';
import { pick } from './generated/scene.ts';

const list = (text: string): string[] => text.split(/\s*\|\s*/);

const OPENINGS =
  list(`Hi, | Hello! | Hey, | Hi NAME, | Hey NAME - | Dear NAME, | Dear Sir or Madam, | Good morning, | Morning all,
  | Good evening. | Hello team, | Greetings, | Hi folks! | To whom it may concern: | Yo, | Hello, this is NAME. | Hi, NAME here.
  | Sorry to bother you. | Quick question: | Hope you are well. | Hi, I hope your week is going well. | Excuse me, | Um, so
  | Apologies if this was asked before. | Hi again! | One more thing: | OK so | Dear customer service, | Howdy!`);
const CLOSINGS =
  list(`Thanks! | Thank you. | thx | Many thanks, NAME | Thanks in advance! | Cheers, NAME | Best, NAME | Regards, NAME, JOB
  | Best wishes NAME JOB | Sincerely, NAME | - NAME | Any help is appreciated. | Thanks a lot for your time. | Have a nice day!
  | Looking forward to your reply. | Sent from my tablet | Much appreciated. | Yours faithfully, NAME (JOB) | Please advise.
  | Warm regards, JOB | :) | Ta! | Let me know, thanks. | Take care, NAME`);
const NAMES = list(
  'Alex | Sam | Jo | Robin | Chris | Pat | Kim Lee | Ravi | Mei | Omar | Lena Berg | Ms Rossi | Mr Okafor | Yuki',
);
const JOBS = list(
  'Sales | Team Lead | Head of Operations | Accounts Payable | Analyst, Sample Inc. | IT Desk | Buyer at Demo GmbH',
);

/** Openings and closings in the other languages. */
const ABROAD: Record<string, string[]> = {
  zh: [
    '你好， | 您好！ | 请问 | 在吗？ | 打扰一下， | 客服你好， | 想问一下，',
    '谢谢 | 谢谢！ | 麻烦了。 | 感谢！ | 急，在线等',
  ],
  es: [
    'Hola, | Buenos días, | Buenas tardes. | Disculpe, | Estimado equipo: | Una pregunta:',
    'Gracias. | ¡Muchas gracias! | Un saludo, NAME | Saludos',
  ],
  de: [
    'Hallo, | Guten Tag, | Sehr geehrte Damen und Herren, | Moin! | Kurze Frage:',
    'Danke! | Vielen Dank. | Viele Grüße, NAME | Mit freundlichen Grüßen NAME | LG',
  ],
  fr: [
    'Bonjour, | Bonsoir, | Salut ! | Madame, Monsieur, | Petite question :',
    "Merci. | Merci d'avance ! | Cordialement, NAME | Bonne journée",
  ],
  pt: [
    'Olá, | Oi, | Bom dia! | Boa tarde, | Prezados, | Uma dúvida:',
    'Obrigado. | Muito obrigada! | Atenciosamente, NAME | Abraços',
  ],
  it: [
    'Ciao, | Buongiorno, | Salve, | Buonasera. | Scusate, | Una domanda:',
    'Grazie. | Grazie mille! | Cordiali saluti, NAME | Buona giornata',
  ],
  ja: [
    'こんにちは。 | すみません、 | お世話になっております。 | 質問です。',
    'よろしくお願いします。 | ありがとうございます。 | よろしくお願いいたします。',
  ],
  ru: [
    'Здравствуйте! | Добрый день, | Привет, | Подскажите, пожалуйста, | Вопрос:',
    'Спасибо. | Заранее спасибо! | С уважением, NAME | Благодарю',
  ],
};

/** Swaps, drops, doubles or mistakes a letter inside one of the longest words, where a slip seldom makes another word. */
export function mistype(text: string, random: Random): string {
  const words = (text.match(/(?<!\p{L})\p{Ll}{5,}(?!\p{L})/gu) ?? []).sort((a, b) => b.length - a.length);
  if (words.length === 0) return text;
  const word = pick(words.slice(0, 4), random);
  const at = 1 + Math.floor(random() * (word.length - 2));
  const [letter, next] = [word[at], word[at + 1]];
  const vowel = 'aeiou'.includes(letter) ? [pick([...'aeiou'.replace(letter, '')], random) + next] : [];
  const slips = [next, letter + letter + next, ...vowel, ...(letter === next ? [] : [next + letter])];
  return text.replace(word, word.slice(0, at) + pick(slips, random) + word.slice(at + 2));
}

function greet(text: string, random: Random, language = 'en'): string {
  const [openings, closings] = ABROAD[language]?.map(list) ?? [OPENINGS, CLOSINGS];
  const part = (parts: string[]): string =>
    pick(parts, random).replace('NAME', pick(NAMES, random)).replace('JOB', pick(JOBS, random));
  const sort = random();
  const ended = random() < 0.7 ? text.replace(/(?<=\w)$/, '.') : text;
  if (sort < 0.35) return `${part(openings)} ${text}`;
  return sort < 0.65 ? `${ended} ${part(closings)}` : `${part(openings)} ${ended} ${part(closings)}`;
}

/** Each with the share of texts that get it. */
const HABITS: [number, (text: string, random: Random, language?: string) => string][] = [
  [0.04, mistype],
  [0.01, (text, random) => mistype(mistype(text, random), random)],
  [0.07, (text) => text.replace(/[.?!。]+$|[¿¡]|['’](?=t\b)|,(?= )/g, '') || text],
  [0.045, greet],
];

/** The examples, some of them with typos, without punctuation, or between a greeting and a signature. */
export function messy(examples: readonly Example[], random: Random): Example[] {
  const send = (text: string, { language }: Example): string =>
    HABITS.reduce((sent, [share, habit]) => (random() < share ? habit(sent, random, language) : sent), text);
  // Where a pair turns on the spelling of a name, a slip could change its label.
  return examples.map((example) =>
    ['names', 'typos'].includes(example.kind ?? '')
      ? example
      : { ...example, text_a: send(example.text_a, example), text_b: send(example.text_b, example) },
  );
}

// What a machine stamps on a message, and stamps differently the next time that the same thing happens.

export const IGNORABLE = ['ids', 'timestamps'] as const;
export type Ignorable = (typeof IGNORABLE)[number];

const pattern = (source: string): RegExp => new RegExp(source, 'gim');
/** Takes the brackets too, when they hold nothing else. */
const bracketed = (source: string): string => String.raw`(?:[([]${source}[)\]]|${source})`;

const labelledId = (labels: string, value: string): RegExp =>
  pattern(
    bracketed(
      String.raw`(?<![\w-])"?(?:x-(?:amzn?-|ms-|b3-)?)?(?:(?:${labels})(?:[ _.-]?id"?(?: is)?(?: ?[:=#])? ?|=)|traceparent: ?)` +
        String.raw`["']?${value}(?![\w-])["']?`,
    ),
  );
/** It has a digit and is too long to be a number that a person quotes. */
const MACHINE_VALUE = String.raw`(?=[\w=-]{0,99}\d)\w[\w=-]{5,99}`;
const REQUEST = 'request|req|trace|correlation|corr|span';

const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)';
const DATE = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d|\d\d?[-/. ](?:\d\d?|${MONTH})[-/. ]\d{4}|${MONTH} {1,2}\d\d?(?:,? \d{4})?)`;
const DAY = `(?:(?:mon|tue|wed|thu|fri|sat|sun),? )?${DATE}`;
const ZONE = String.raw`(?: ?[ap]m\b)?(?:z| ?[-+]\d\d:?\d\d| (?:utc|gmt|[ecmp][sd]t|ces?t|bst)\b)?(?![\w])`;
const SECONDS = String.raw`\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?${ZONE}`;
const MINUTES = String.raw`\d\d?:\d\d${ZONE}`;
const PRECISE = `(?:(?:${DAY}(?:[t :]|, ))?${SECONDS}|${DATE}t${MINUTES})`;
const ANY_TIME = `(?:${PRECISE}|${DAY},? ${MINUTES})`;
const LEVEL = String.raw`\[?(?:trace|debug|info|notice|warn|warning|error|fatal|critical)\]?:? {1,3}`;
/** After a time, these show that it is what the sentence is about. */
const TALKED_ABOUT = '(?:is|was|works|suits|to|in|as|or|and|until|from|plus|minus|means)\\b';

const ALWAYS = [
  labelledId(REQUEST, MACHINE_VALUE),
  pattern(
    String.raw`(?<=^ {0,4}(?:${LEVEL})?)(?:\[${ANY_TIME}\]|${PRECISE})(?: ?[-:|,])?(?=[ \t]{1,8}(?!${TALKED_ABOUT})[a-z[<(])`,
  ),
];

/** An id that follows one of these names the very thing that is asked about. */
const NOT_AN_ITEM = String.raw`(?<!\b(?:order|invoice|ticket|booking|account|customer|user|product|item|payment|receipt|case|parcel|tracking|sku|serial)(?:[ _-]?(?:id|number|no\.?|ref|code))?(?: is)?[ :=#"'([]{1,4})`;
const UUID = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;
const HASH = String.raw`(?:0x)?(?=\d{0,127}[a-f])(?=[a-f]{0,127}\d)[\da-f]{7,128}`;

const ON_REQUEST: Record<Ignorable, RegExp[]> = {
  ids: [
    labelledId(`${REQUEST}|session|sess`, String.raw`(?=[\w=-]{0,99}\d)\w[\w=-]{0,99}`),
    pattern(bracketed(String.raw`\b(?:${REQUEST}|session|sess)(?:[_-]|:? )(?=\d{0,99}[a-z])${MACHINE_VALUE}(?![\w-])`)),
    pattern(bracketed(String.raw`(?<![\w-])${NOT_AN_ITEM}(?:${UUID}|${HASH})(?![\w@-])`)),
  ],
  timestamps: [
    pattern(bracketed(String.raw`\b(?:(?:at|on|timestamp:?) |(?:timestamp|time|ts)=)?${ANY_TIME}`)),
    pattern(bracketed(String.raw`\b(?:timestamp|time|ts|at)"?[ :=]{1,2}1\d{9}(?:\d{3}|\.\d{1,9})?\b`)),
  ],
};

/** Stands where noise was, until the spaces and commas around it are closed up. */
const GAP = '\0';
const AROUND_GAP = new RegExp(`(?:[,;]? ?${GAP})+ ?`, 'g');

/** A text without its labelled request ids, the timestamps that open its lines, and whatever else is to be ignored. */
export function withoutNoise(text: string, ignore: readonly Ignorable[] = []): string {
  if (!/\d/.test(text)) return text;
  const rest = [...ALWAYS, ...ignore.flatMap((kind) => ON_REQUEST[kind])].reduce(
    (left, noise) => left.replace(noise, GAP),
    text,
  );
  if (rest === text || !/\p{L}/u.test(rest)) return text;
  return rest.replace(AROUND_GAP, (gap, at: number) =>
    at === 0 || rest[at - 1] === '\n' || /^[\n.,;:!?)]?$/.test(rest.charAt(at + gap.length)) ? '' : ' ',
  );
}

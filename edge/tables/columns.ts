/** A column that a command needs. */
export interface Field {
  name: string;
  /** The flag that names its column, and that flag's value. */
  flag: string;
  chosen?: string;
  /** Its usual other names, as {@link plainName} writes them. */
  synonyms?: RegExp;
  optional?: boolean;
  /** A row of JSON may leave it out, if it has another field. */
  mayBeEmpty?: boolean;
  /** In JSON it may be a list of messages. */
  takesChats?: boolean;
}

const STEM = '(text|sentence|sent|question|query|prompt|string|phrase|definition|utterance|q|s)';

export const SYNONYMS = {
  text_a: new RegExp(`^(${STEM}[a1]|(1|first)${STEM}|a|first|left|premise|original|文本1|句子1|问题1)$`),
  text_b: new RegExp(`^(${STEM}[b2]|(2|second)${STEM}|b|second|right|hypothesis|rewrite|文本2|句子2|问题2)$`),
  label: /^((gold|binary)?labels?|(is)?(duplicate|paraphrase|same|match)|gold|quality|target|标签)$/,
  text: /^(texts?|sentences?|questions?|query|queries|prompts?|utterances?|messages?|content|文本|句子|问题)$/,
};

/** `Text A`, `text_a` and `TEXT-A` are one name. Normalising a long run of marks would take its square in time. */
export function plainName(name: string): string {
  return name
    .slice(0, 200)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** The places of the columns that fit a field best: none, one, or several when the header is ambiguous. */
export function placesOf({ name, chosen, synonyms }: Field, header: readonly string[]): number[] {
  const wanted = chosen ?? name;
  const tests = [
    (column: string): boolean => column === wanted,
    (column: string): boolean => plainName(wanted) !== '' && plainName(column) === plainName(wanted),
    (column: string): boolean => chosen === undefined && synonyms?.test(plainName(column)) === true,
  ];
  const fits = tests.map((test) => header.flatMap((column, place) => (test(column) ? [place] : [])));
  return fits.find((places) => places.length > 0) ?? [];
}

export function missingFields(fields: readonly Field[], header: readonly string[]): Field[] {
  return fields.filter(
    (field) => (!field.optional || field.chosen !== undefined) && placesOf(field, header).length === 0,
  );
}

export const quoted = (names: readonly string[]): string =>
  names
    .slice(0, 12)
    .map((name) => JSON.stringify(name.length > 40 ? `${name.slice(0, 40)}…` : name))
    .join(', ');

/** What stops the fields from being read under this header, with the cure, if anything does. */
export function headerProblem(fields: readonly Field[], header: readonly string[]): string | undefined {
  const missing = missingFields(fields, header);
  if (missing.length > 0) {
    const names = missing.map(({ name, chosen }) => chosen ?? name).join(' or ');
    const flags = [...new Set(missing.map(({ flag }) => flag))].join(' and ');
    return `there is no ${names} among the columns ${quoted(header)}. Name the right one with ${flags}.`;
  }
  for (const field of fields) {
    const names = placesOf(field, header).map((place) => header[place]);
    if (names.length > 1) return `${quoted(names)} could each be ${field.name}. Rename one, or pass ${field.flag}.`;
  }
  const places = fields.flatMap((field) => placesOf(field, header));
  const twice = places.find((place, at) => places.indexOf(place) !== at);
  if (twice === undefined) return undefined;
  const flags = fields.filter((field) => placesOf(field, header)[0] === twice).map(({ flag }) => flag);
  return `the column ${quoted([header[twice]])} cannot serve for both ${flags.join(' and ')}.`;
}

/** Gives a name to each blank or repeated column, so that no value is lost in an object. */
export function distinctNames(header: readonly string[]): string[] {
  const taken = new Set(header);
  const unused = new Set(header);
  return header.map((column, place) => {
    if (column !== '' && unused.delete(column)) return column;
    let name = `${column || 'column'}_${place + 1}`;
    while (taken.has(name)) name += '_';
    taken.add(name);
    return name;
  });
}

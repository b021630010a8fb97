import { isLosslessNumber, parse, stringify } from 'lossless-json';

export interface Turn {
  role: string;
  text: string;
  /** Tool calls, images and whatever else the turn holds that is not text, as JSON. */
  attached: string;
}

export interface Chat {
  turns: Turn[];
  /** The fields that are no part of the conversation, such as `model`, as JSON. Empty when there are none. */
  settings: string;
}

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !isLosslessNumber(value);

const withLowerKeys = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [key.toLowerCase(), value]));

const withSortedKeys = (_: string, value: unknown): unknown =>
  isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** The same for the same values, however they were spaced or ordered. */
function canonical(values: unknown[]): string {
  const isBlank = (value: unknown): boolean => value == null || (isFields(value) && Object.keys(value).length === 0);
  return values.every(isBlank) ? '' : (stringify(values, withSortedKeys) ?? '');
}

function textOf(part: unknown): string | undefined {
  if (!isFields(part)) return typeof part === 'string' ? part : undefined;
  const { type = 'text', text, ...others } = withLowerKeys(part);
  const isText = typeof text === 'string' && /^(?:input_|output_)?text$/i.test(String(type));
  return isText && Object.keys(others).every((key) => key === 'cache_control') ? text : undefined;
}

function turnOf(message: unknown): (Turn & { others: Fields }) | undefined {
  if (!isFields(message)) return undefined;
  const { role, content, parts, tool_calls, function_call, ...others } = withLowerKeys(message);
  if (typeof role !== 'string') return undefined;
  const all = [content, parts].flat().filter((part) => part != null);
  const text = all.flatMap((part) => textOf(part) ?? []).join('\n');
  const attached = canonical([tool_calls, function_call, ...all.filter((part) => textOf(part) === undefined)]);
  return text + attached === '' && content === undefined
    ? undefined
    : { role: role.toLowerCase(), text, attached, others };
}

function chatIn(json: unknown): Chat | undefined {
  const request = isFields(json) ? withLowerKeys(json) : {};
  const { messages = json, system, ...options } = 'messages' in request ? request : {};
  const listed = [...(system == null ? [] : [{ role: 'system', content: system }]), messages].flat();
  const turns = listed.flatMap((message) => turnOf(message) ?? []);
  if (turns.length === 0 || turns.length < listed.length) return undefined;
  return { turns, settings: canonical([options, ...turns.map(({ others }) => others)]) };
}

/** A chat in JSON: a list of `{role, content}`, one of them, or a request with `messages`. */
export function readChat(text: string): Chat | undefined {
  if (!/^\s*[[{]/.test(text) || !/"role"/i.test(text) || text.includes('"__proto__"')) return undefined;
  try {
    return chatIn(parse(text.trim()));
  } catch {
    // It is not JSON, or is nested too deeply to be a chat.
    return undefined;
  }
}

// A prompt is one text that may be reworded, in a context that must be equal.
import { createHash } from 'node:crypto';
import { KnowingError } from '../../core/errors.ts';
import { readChat } from '../../core/text/said/chat.ts';

export interface Message {
  role: string;
  /** A text, or a list of parts such as `{type: 'text', text}`. */
  content?: unknown;
}

/** A message may have more fields, such as `name` and `tool_calls`. */
export type Prompt = string | readonly (Message | (Message & Record<string, unknown>))[];

const hashOf = (data: string | Uint8Array): string =>
  createHash('sha256').update(data).digest('base64url').slice(0, 22);

function bytesOf(value: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return value instanceof ArrayBuffer ? new Uint8Array(value) : undefined;
}

/** JSON would write these as `{}` or `null`, so that two different ones were equal. */
const isLost = (value: unknown): boolean =>
  typeof value === 'number'
    ? !Number.isFinite(value)
    : [Map, Set, Blob, Promise, RegExp].some((kind) => value instanceof kind);

/** A value as JSON, or an error that names `field`. Bytes are refused, unless they are to be replaced by their hash. */
export function jsonOf(whole: unknown, field: string, bytes: 'refuse' | 'hash' = 'refuse'): string {
  function replace(this: Record<string, unknown>, key: string, value: unknown): unknown {
    const data = bytesOf(this[key]);
    if (data && bytes === 'hash') return { sha256: hashOf(data) };
    if (data || isLost(value)) throw new Error(`it holds ${data ? 'bytes' : value}`);
    return value;
  }
  try {
    const json = JSON.stringify(whole, replace);
    if (json === undefined) throw new Error(`its type is ${typeof whole}`);
    return json;
  } catch (cause) {
    throw new KnowingError('invalid_field', `${field} must be JSON: ${(cause as Error).message}.`, { cause });
  }
}

const withSortedKeys = (_: string, value: unknown): unknown =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** Equal for equal values, in whatever order their keys are. */
export const digest = (value: unknown, field: string): string =>
  hashOf(JSON.stringify(JSON.parse(jsonOf(value, field, 'hash')), withSortedKeys));

const isUser = ({ role }: Message): boolean => /^(?:user|human)$/i.test(role);
const isTextPart = (part?: { type?: string; text?: unknown }): boolean =>
  typeof part?.text === 'string' && /^(?:input_)?text$/.test(part.type ?? 'text');

/** The last text of the last user message, and all else. */
export function split(prompt: Prompt): { text?: string; rest: unknown } {
  if (typeof prompt === 'string') {
    const chat = readChat(prompt);
    if (!chat) return split([{ role: 'user', content: prompt }]);
    const { text, rest } = split(chat.turns.map(({ text, ...turn }) => ({ ...turn, content: text })));
    return { text, rest: [rest, chat.settings] };
  }
  const at = prompt.findLastIndex(isUser);
  const content = prompt[at]?.content;
  const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  if (!Array.isArray(parts) || !parts.some(isTextPart)) return { rest: prompt };
  const last = parts.findLastIndex(isTextPart);
  const { text, ...part } = parts[last];
  return { text, rest: prompt.with(at, { ...prompt[at], content: parts.with(last, part) }) };
}

/** Where a prompt belongs in a cache. All but the text are digests. */
export interface Address {
  id: string;
  scope: string;
  context: string;
  text?: string;
}

export const scopeOf = (scope: unknown): string => digest(scope ?? null, 'scope');

export function addressOf(prompt: Prompt, givenScope: unknown): Address {
  const isChat = Array.isArray(prompt) && prompt.length > 0 && prompt.every((one) => typeof one?.role === 'string');
  if (!isChat && typeof prompt !== 'string') {
    throw new KnowingError('invalid_field', 'prompt must be a string, or a list of {role, content} messages.');
  }
  const { text, rest } = split(prompt);
  const scope = scopeOf(givenScope);
  const context = digest([scope, rest], 'prompt');
  return { id: digest([context, text], 'prompt'), scope, context, text };
}

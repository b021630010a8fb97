import { z } from 'zod';
import type { Lease } from '../access/capacity.ts';
import { MAX_BODY_BYTES } from '../limits.ts';
import { Problem } from '../problem.ts';

const LARGE_BODY_BYTES = 64 * 1024;

/** Far more than any valid request has. A megabyte of empty objects takes some twenty once it is parsed. */
const MAX_VALUES = 50_000;
const MAX_DEPTH = 100;

const tooLarge = (): Problem =>
  new Problem('too_large', `The body has more than ${MAX_BODY_BYTES} bytes. Split it into smaller requests.`);

/** Reads a body as text, and stops at the first byte past the limit or past the room that `lease` has. */
export async function readBody(request: Request, lease: Lease, busy: () => Problem): Promise<string> {
  if (Number(request.headers.get('Content-Length')) > MAX_BODY_BYTES) throw tooLarge();
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let text = '';
  let bytes = 0;
  try {
    // Cancelling the stream would close the connection before the refusal is sent.
    for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
      bytes += chunk.length;
      if (bytes > MAX_BODY_BYTES) throw tooLarge();
      if (!lease.grow(chunk.length, bytes > LARGE_BODY_BYTES)) throw busy();
      text += decoder.decode(chunk, { stream: true });
    }
    return text + decoder.decode();
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw new Problem('invalid_json', 'The body is cut short or is not UTF-8. Send JSON in UTF-8.');
  }
}

/** Counts commas and brackets outside strings, so that what would be dear to parse or to echo is never parsed. */
function requireModestShape(json: string): void {
  let [values, depth] = [0, 0];
  let inString = false;
  for (let i = 0; i < json.length; i++) {
    const character = json[i];
    if (character === '"') inString = !inString;
    else if (inString) i += character === '\\' ? 1 : 0;
    else if (character === ']' || character === '}') depth--;
    else if (character === '[' || character === '{') [values, depth] = [values + 1, depth + 1];
    else if (character === ',') values++;
    if (depth > MAX_DEPTH)
      throw new Problem('too_large', `The body nests more than ${MAX_DEPTH} levels deep. Flatten it.`);
  }
  if (values <= MAX_VALUES) return;
  throw new Problem('too_large', `The body has more than ${MAX_VALUES} values. Split it into smaller requests.`);
}

function parseObject(text: string): object {
  requireModestShape(text);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const reason = text.trim() === '' ? 'it is empty' : (error as Error).message;
    throw new Problem('invalid_json', `The body is not JSON (${reason}). Send one JSON object.`);
  }
  if (typeof json === 'object' && json !== null && !Array.isArray(json)) return json;
  throw new Problem('invalid_field', 'The body must be a JSON object. See /docs for its fields.');
}

function problemOf(issue: z.core.$ZodIssue, known: string[]): Problem {
  if (issue.code === 'unrecognized_keys') {
    const name = JSON.stringify(issue.keys[0].slice(0, 64));
    return new Problem('invalid_field', `${name} is not a field of this route. Its fields are ${known.join(', ')}.`);
  }
  const field = z.core.toDotPath(issue.path);
  if (issue.code === 'too_big' && issue.origin === 'array') {
    const detail = `${field} has more than ${issue.maximum} items. Split it into requests of at most that many.`;
    return new Problem('too_large', detail, Number(issue.maximum));
  }
  const detail = `${field} ${issue.message}.`;
  const isTooLarge = issue.code === 'custom' && issue.params?.tooLarge;
  return isTooLarge ? new Problem('too_large', detail, 0) : new Problem('invalid_field', detail);
}

/**
 * Holds a body against its schema, whatever its Content-Type says. A field that is null counts as absent, since
 * many clients send their unset options so.
 */
export function parseBody<Schema extends z.ZodObject>(text: string, schema: Schema): z.output<Schema> {
  const fields = Object.entries(parseObject(text)).filter(([, value]) => value !== null);
  const parsed = schema.safeParse(Object.fromEntries(fields));
  if (parsed.success) return parsed.data;
  throw problemOf(parsed.error.issues[0], Object.keys(schema.shape));
}

// The page's request, as code to paste.
import type { CheckOptions, Pair } from '../../core/types.ts';

export interface Request {
  url: string;
  pair: Pair;
  options: CheckOptions;
  needsKey: boolean;
}

/** JSON leaves these raw, and pasted they would be invisible, or would reorder what is shown. */
const UNSEEN = /[\u007f-\u009f\u2028\u2029\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff]/g;

function json(value: unknown, indent?: number): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, indent).replace(UNSEEN, escaped);
}

const shellQuoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

export function curlSnippet({ url, pair, options, needsKey }: Request): string {
  return [
    `curl ${shellQuoted(`${url}/v1/paraphrase`)}`,
    "-H 'Content-Type: application/json'",
    ...(needsKey ? ['-H "Authorization: Bearer $KNOWING_KEY"'] : []),
    `-d ${shellQuoted(json({ ...pair, ...options }, 2))}`,
  ].join(' \\\n  ');
}

function checkCall({ pair, options }: Request): string {
  const fields = Object.entries(options).map(([name, value]) => `${name}: ${json(value)}`);
  const args = [json(pair.text_a), json(pair.text_b), `{ ${fields.join(', ')} }`];
  return `const verdict = await knowing.check(\n${args.map((arg) => `  ${arg},\n`).join('')});\nconsole.log(verdict);`;
}

export function clientSnippet(request: Request): string {
  const key = request.needsKey ? ', key: process.env.KNOWING_KEY' : '';
  const setup = `const url = ${json(request.url)};\nconst knowing = createClient({ url${key} });`;
  return `import { createClient } from "knowing/client";\n\n${setup}\n${checkCall(request)}`;
}

export function browserSnippet(request: Request): string {
  const key = request.needsKey ? ', key: "YOUR KEY"' : '';
  const setup = `const url = ${json(request.url)};\nconst knowing = await load({ url${key} });`;
  return `import { load } from "knowing/browser";\n\n${setup}\n${checkCall(request)}`;
}

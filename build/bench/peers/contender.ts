// A contender is a process, so that its start and its memory are its own. It answers a line of JSON with another.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

export type Texts = [string, string];

/** Every pair's first text, then every pair's second. */
export interface Step {
  task: 'step';
  ids: number[][];
  labels: number[];
}

export type Request = { task: 'score'; pairs: Texts[] } | { task: 'rank'; query: string; documents: string[] } | Step;

export interface Reply {
  /** By the contender's own clock. */
  ms: number;
  /** Of all its threads. Python's contenders do not give it. */
  cpuMs?: number;
  scores?: number[];
  peakMiB: number;
}

export interface Entry {
  name: string;
  command: string[];
  environment?: Record<string, string>;
}

export interface Contender {
  ask(request: Request): Promise<Reply>;
  stop(): void;
}

export function start({ name, command: [program, ...args], environment }: Entry): Contender {
  const child = spawn(program, args, { env: { ...process.env, ...environment } });
  const errors = text(child.stderr);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  child.stdin.on('error', () => undefined);
  return {
    async ask(request) {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const { value, done } = await lines.next();
      if (done) throw new Error(`${name} stopped: ${(await errors).slice(-2000)}`);
      return JSON.parse(value);
    },
    stop: () => void child.kill(),
  };
}

/** Each contender's replies. They take turns on each request, so that a busy moment slows them all. */
export async function inTurns(contenders: Contender[], requests: Request[]): Promise<Reply[][]> {
  const replies = contenders.map((): Reply[] => []);
  for (const request of requests) {
    for (const [index, contender] of contenders.entries()) replies[index].push(await contender.ask(request));
  }
  return replies;
}

export const totalMs = (replies: Reply[]): number => replies.reduce((sum, { ms }) => sum + ms, 0);

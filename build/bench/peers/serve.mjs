// A contender's side of the protocol in ./contender.ts.
import { createInterface } from 'node:readline';

/** Answers one line with one line, until its input ends. */
export async function serve(tasks) {
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    const started = performance.now();
    const scores = await tasks[request.task](request);
    const ms = performance.now() - started;
    console.log(JSON.stringify({ ms, scores, peakMiB: process.resourceUsage().maxRSS / 1024 }));
  }
}

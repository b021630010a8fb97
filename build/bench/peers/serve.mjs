// A contender's side of the protocol in ./contender.ts.
import { createInterface } from 'node:readline';

/** Answers one line with one line, until its input ends. */
export async function serve(tasks) {
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    const [started, before] = [performance.now(), process.cpuUsage()];
    const scores = await tasks[request.task](request);
    const ms = performance.now() - started;
    const { user, system } = process.cpuUsage(before);
    const cpuMs = (user + system) / 1000;
    console.log(JSON.stringify({ ms, cpuMs, scores, peakMiB: process.resourceUsage().maxRSS / 1024 }));
  }
}

// A cache in front of a language model, which never answers "disable" with its answer for "enable".
import { load } from 'knowing';

/** Wraps a function from a prompt to an answer. A wrong hit costs more than a miss, so the bar is high. */
function withCache(knowing, generate, capacity = 10_000) {
  const prompts = knowing.collection([], { strict: true, threshold: 0.85 });
  const answers = new Map();
  return async (prompt) => {
    const [hit] = (await prompts.match(prompt)).matches.filter(({ index }) => answers.has(index));
    if (hit) return { answer: answers.get(hit.index), cached: true };

    const answer = await generate(prompt);
    answers.set(await prompts.add(prompt), answer);
    if (answers.size > capacity) {
      const [oldest] = answers.keys();
      answers.delete(oldest);
      prompts.remove(oldest);
    }
    return { answer, cached: false };
  };
}

// Call your own model here.
const ask = withCache(await load(), async (prompt) => `the answer to "${prompt}"`);

for (const prompt of [
  'How do I enable dark mode?',
  'How can I enable dark mode?',
  'How do I disable dark mode?',
  'What is 15% of 80?',
  'What is 15% of 90?',
]) {
  const { answer, cached } = await ask(prompt);
  console.log(`${cached ? 'hit ' : 'miss'}  ${prompt}  ->  ${answer}`);
}

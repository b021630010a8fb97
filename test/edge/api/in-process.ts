import { createCapacity } from '../../../edge/api/access/capacity.ts';
import { createApp } from '../../../edge/api/app.ts';
import { createEngine } from '../../../edge/core/engine.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { answerOf } from './http.ts';

const app = createApp();
const realEngine = createEngine(await nodeHost({ threads: 1 }));

/** The app with the real engine and no server, set up as the shipped Worker is unless told otherwise. */
export function inProcess({ access = {}, routing = {}, settings = {}, ...overrides } = {}) {
  const logs = [];
  const sessions = [];
  const deployment = {
    place: 'edge',
    device: 'cpu',
    engine: {
      ...realEngine,
      session(options) {
        sessions.push(options);
        return realEngine.session(options);
      },
    },
    address: '192.0.2.1',
    settings: () => ({
      access: { keys: [], anonymous: true, limiters: {}, ...access },
      routing: { maxTokens: 2000, budget: 1500, originModels: [], anonymousOrigin: false, ...routing },
      ...settings,
    }),
    work: createCapacity(40_000),
    bodies: createCapacity(8 * 2 ** 20),
    log: (entry) => logs.push(entry),
    ...overrides,
  };
  const fetch = async (url, init) => app.fetch(new Request(url, init), deployment);
  async function send(path, body, init = {}) {
    const sent = body && { method: 'POST', body: JSON.stringify(body) };
    return answerOf(await fetch(`http://localhost${path}`, { ...sent, ...init }));
  }
  return { deployment, fetch, send, logs, sessions };
}

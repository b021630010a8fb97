#!/usr/bin/env node
// Stands in for wrangler and the account behind it. It logs each command to FAKE_ACCOUNT, and answers from that log.
import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';

const { FAKE_ACCOUNT, FAKE_HANG_ON, FAKE_FAIL_ON, WRANGLER_OUTPUT_FILE_PATH } = process.env;
const args = process.argv.slice(2);
const flag = (name) => (args.includes(name) ? args[args.indexOf(name) + 1] : undefined);
const words = args.slice(
  0,
  Math.max(
    0,
    args.findIndex((arg) => arg.startsWith('--')),
  ),
);
const command = [...words, flag('--name')].filter(Boolean).join(' ');
const earlier = existsSync(FAKE_ACCOUNT)
  ? readFileSync(FAKE_ACCOUNT, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  : [];
const entry = { command, pid: process.pid };

if (args.includes('--dry-run')) process.exit(0);
if (FAKE_FAIL_ON && command.includes(FAKE_FAIL_ON)) {
  console.error('Authentication error [code: 10000]');
  process.exit(1);
}

if (command === 'deployments status') {
  const shares = earlier.findLast(({ shares }) => shares)?.shares ?? ['v0@100%'];
  const versions = shares.map((share) => share.split('@'));
  console.log(
    JSON.stringify({
      versions: versions.map(([version_id, share]) => ({ version_id, percentage: Number.parseFloat(share) })),
    }),
  );
} else if (command === 'versions upload') {
  entry.config = JSON.parse(readFileSync(flag('--config'), 'utf8'));
  const { directory } = entry.config.assets;
  entry.assets = readdirSync(directory);
  entry.model = JSON.parse(readFileSync(`${directory}/models/knowing-bert/manifest.json`, 'utf8'));
  const version_id = `v${earlier.filter(({ config }) => config).length + 1}`;
  appendFileSync(WRANGLER_OUTPUT_FILE_PATH, `${JSON.stringify({ type: 'version-upload', version_id })}\n`);
} else if (command.startsWith('versions deploy')) {
  entry.shares = words.slice(2);
}
appendFileSync(FAKE_ACCOUNT, `${JSON.stringify(entry)}\n`);
if (FAKE_HANG_ON && command.includes(FAKE_HANG_ON)) setTimeout(() => {}, 170_000);

#!/usr/bin/env node
// Stands in for wrangler. It logs each command to ACCOUNT, with a copy of the settings and the assets' names.
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const args = process.argv.slice(2);
const flag = (name) => (args.includes(name) ? args[args.indexOf(name) + 1] : undefined);
const file = flag('--config');
const generated = file?.endsWith('.json') ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
const assets = flag('--assets') ?? (generated && resolve(dirname(file), generated.assets.directory));
const entry = { args, file, generated, name: flag('--name'), env: flag('--env') };
if (assets) entry.assets = readdirSync(assets, { recursive: true });
appendFileSync(process.env.ACCOUNT, `${JSON.stringify(entry)}\n`);

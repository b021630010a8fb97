// The built checkout of 57ad45e that the command line names.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { openCheckout } from '../checkout.ts';

export const root = resolve(process.argv[2]);
export const checkout = openCheckout(root);
export const released = (path) => import(pathToFileURL(join(root, path)).href);

export const scratch = mkdtempSync(join(tmpdir(), 'knowing-record-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));

// Preloaded into the scripts that a release starts. Their standard input closes when the release ends, even by SIGKILL,
// and they must end too: the next run will write in the same folders.
import type { Socket } from 'node:net';

process.stdin.on('end', () => process.exit(1)).resume();
(process.stdin as Socket).unref();

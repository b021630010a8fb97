// The entry of the thread in which an origin runs its graphs.
import { serveGraphs } from '../node/threads.ts';
import { chooseDevice } from './device.ts';

serveGraphs(chooseDevice);

import { approve } from './approve.js';
import { close } from './close.js';
import { epic } from './epic.js';
import { express } from './express.js';
import type { Hop } from './hop.js';
import { parentPulls } from './parent-pulls.js';
import { sendback } from './sendback.js';
import { under } from './under.js';

export const HOPS: Hop[] = [sendback, approve, close, express, epic, under, parentPulls];

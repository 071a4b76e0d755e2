import { approve } from './approve.rule.js';
import { close } from './close.rule.js';
import { epic } from './epic.rule.js';
import { express } from './express.rule.js';
import type { Hop } from './hop.js';
import { parentPulls } from './parent-pulls.rule.js';
import { sendback } from './sendback.rule.js';
import { under } from './under.rule.js';

export const HOPS: Hop[] = [sendback, approve, close, express, epic, under, parentPulls];

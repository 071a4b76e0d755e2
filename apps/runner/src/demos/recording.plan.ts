import { mkdirSync } from 'node:fs';
import { findRecordingTools } from '#recorder';
import { Refusal } from '#refusal';
import type { AttemptFolder } from '../attempts/attempt.folder.js';
import type { RecordingPlan } from '../holder/holder.protocol.js';
import type { Machine } from '../machine.js';
import type { Environment } from '../sandbox/environment.js';
import type { Access, Confinement } from '../sandbox/sandbox.js';
import { outputOf } from './outputs.js';
import { recorderPaths, withoutLinks } from './recorder.access.js';

/** Why this machine cannot record, with the remedy. */
export function recordingProblem(): string | undefined {
  const tools = findRecordingTools();
  return 'problem' in tools ? tools.problem : undefined;
}

export function planRecording(
  folder: AttemptFolder,
  machine: Machine,
  demoEnv: Environment,
  confine: (access: Partial<Access>) => Confinement,
): RecordingPlan {
  const found = findRecordingTools();
  if ('problem' in found) throw new Refusal('FAILED_PRECONDITION', 'CANNOT_RECORD', found.problem);
  const tools = withoutLinks(found);
  const out = outputOf(folder);
  mkdirSync(out, { recursive: true });
  const readable = recorderPaths(tools, machine.folder.path);
  const confinement = confine({ readable, writable: [out], env: demoEnv });
  return { confinement, tools, out, secretNames: Object.keys(demoEnv) };
}

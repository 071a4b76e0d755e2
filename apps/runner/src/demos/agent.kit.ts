import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '#installation';
import { findRecordingTools } from '#recorder';
import type { AttemptFolder } from '../attempts/attempt.folder.js';
import type { Machine } from '../machine.js';
import type { Environment } from '../sandbox/environment.js';
import { quote } from '../sandbox/quote.js';
import { demoLesson } from './demo.lesson.js';
import { recorderPaths, withoutLinks } from './recorder.access.js';

/** A demo delays no round, so one goes without its kit if the answer is not prompt. */
const PATIENCE_MS = 3000;

/** What an agent needs to write a scenario and try it. The Demo env is no part of that. */
export interface DemoKit {
  lesson: string;
  readable: string[];
  env: Environment;
}

/** For a work round on a story or a task, in a project that has demos on. */
export async function demoKitFor(
  { job, assignment, path }: AttemptFolder,
  { gateway, folder }: Machine,
  signal: AbortSignal,
): Promise<DemoKit | undefined> {
  if (job.round?.kind !== 'work') return undefined;
  const options = { token: assignment.token, signal, deadlineMs: PATIENCE_MS };
  const unknown = () => undefined;
  const settings = await gateway.demos
    .getDemoSettings({ project: job.project }, options)
    .catch(unknown);
  if (!settings?.enabled) return undefined;
  const charge = await gateway.rounds.getCharge({}, options).catch(unknown);
  if (charge?.cardType !== 'story' && charge?.cardType !== 'task') return undefined;

  const found = findRecordingTools();
  const [tools, problem] = 'problem' in found ? [undefined, found.problem] : [withoutLinks(found)];
  const script = join(path, 'yardmaster-demo');
  const command = [process.execPath, packagePath('bin/yardmaster.js'), 'demo'].map(quote).join(' ');
  writeFileSync(script, `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o700 });
  return {
    lesson: demoLesson(job.card, settings.uiPaths, problem),
    readable: [script, ...recorderPaths(tools, folder.path)],
    env: {
      YARDMASTER_DEMO: script,
      ...(tools && { YARDMASTER_CHROMIUM: tools.chromium, YARDMASTER_FFMPEG: tools.ffmpeg }),
    },
  };
}

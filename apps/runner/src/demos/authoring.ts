import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '#installation';
import { CONFIG_FILE, SCENARIOS_FOLDER } from '#recorder';
import type { AttemptFolder } from '../disk/attempt-folder.js';
import { quote } from '../processes/shell.js';
import type { RunnerContext } from '../runner-context.js';
import type { Environment } from '../sandbox/environment.js';
import { findTools, recorderPaths } from './recorder-sandbox.js';

/** Demos must not delay a round, so the round starts without demo support after this long. */
const DEADLINE_MS = 3000;

/** What an agent needs to write a scenario and try it. It never includes the Demo env. */
export interface DemoAuthoring {
  instructions: string;
  readable: string[];
  env: Environment;
}

/** Returns nothing unless the card is a story or a task, in a project that has demos on. */
export async function demoAuthoringFor(
  { job, assignment, path }: AttemptFolder,
  { gateway, folder }: RunnerContext,
  signal: AbortSignal,
): Promise<DemoAuthoring | undefined> {
  const options = { token: assignment.token, signal, deadlineMs: DEADLINE_MS };
  const unknown = () => undefined;
  const settings = await gateway.demos
    .getDemoSettings({ project: job.project }, options)
    .catch(unknown);
  if (!settings?.enabled) return undefined;
  const round = await gateway.rounds.getCharge({}, options).catch(unknown);
  if (round?.cardType !== 'story' && round?.cardType !== 'task') return undefined;

  const { tools, problem } = findTools();
  const script = join(path, 'yardmaster-demo');
  const command = [process.execPath, packagePath('bin/yardmaster.js'), 'demo'].map(quote).join(' ');
  writeFileSync(script, `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o700 });
  return {
    instructions: demoInstructions(job.card, settings.uiPaths, problem),
    readable: [script, ...recorderPaths(tools, folder.path)],
    env: {
      YARDMASTER_DEMO: script,
      ...(tools && { YARDMASTER_CHROMIUM: tools.chromium, YARDMASTER_FFMPEG: tools.ffmpeg }),
    },
  };
}

/** The part of a brief that teaches the scenario format. `problem` is why this machine cannot record. */
function demoInstructions(card: string, uiPaths: string[], problem?: string): string {
  const file = `${SCENARIOS_FOLDER}/${card}-<slug>.demo.json`;
  const howToTry = problem
    ? 'This machine cannot record, so you cannot try it here.'
    : 'Try it with `"$YARDMASTER_DEMO" run FILE --port N --out /tmp/demo`, where N is a free port; a failed step leaves a screenshot there. You have none of the secrets, so a scenario that needs one stops before it starts: validate it and leave it so.';
  return `
# The demo video

If you change a file under ${uiPaths.map((path) => `\`${path}\``).join(', ')}, commit a scenario as \`${file}\`, and keep it true after rework. It is played in a browser against your commit, and people watch the video. Show what this card adds, as its user would meet it, in under 30 seconds, and end by asserting the result.

\`\`\`json
{
  "schemaVersion": 1,
  "name": "Rename a list",
  "viewport": { "width": 1280, "height": 720 },
  "steps": [
    { "action": "navigate", "path": "/lists" },
    { "action": "fill", "target": { "label": "Name" }, "value": "Groceries", "caption": "Type a new name" },
    { "action": "click", "target": { "role": "button", "name": "Save" } },
    { "action": "assertText", "target": { "role": "heading" }, "text": "Groceries", "zoom": true }
  ]
}
\`\`\`

- A \`target\` must match one element, by one of \`role\` (with \`name\`), \`label\`, \`text\`, \`placeholder\`, \`testId\` or \`css\`, as in Playwright.
- Other actions: \`hover\`, \`assertVisible\`, \`waitFor\` (each with \`target\`), \`select\` (\`target\`, \`option\`), \`press\` (\`key\`), \`scroll\` (\`target\`, or \`to\`: top or bottom), \`marker\` (a scene's \`title\`), \`wait\` (\`ms\`) and \`include\` (\`fragment\`, \`with\`). Any step takes \`caption\`, \`hold\` (ms) and \`timeoutMs\`.
- Steps under \`setup\` run off camera. Sign in there, with a fragment from \`demoflow/fragments\` if there is one. Never write a password: fill it with \`"valueFrom": { "env": "NAME" }\`.
- \`${CONFIG_FILE}\` at the root starts the app. If there is none, add one such as \`{"baseUrl": "http://127.0.0.1:\${PORT:-3000}", "devCommand": {"command": "npm", "args": ["run", "dev"], "readyUrl": "\${BASE_URL}"}}\`. The app must listen on \`PORT\`.

Check the file with \`"$YARDMASTER_DEMO" validate FILE\`. ${howToTry}
`;
}

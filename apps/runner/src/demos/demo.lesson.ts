import { CONFIG_FILE, SCENARIOS_FOLDER } from '#recorder';

/** The part of a brief that teaches the scenario format. `problem` is why this machine cannot record. */
export function demoLesson(card: string, uiPaths: string[], problem?: string): string {
  const file = `${SCENARIOS_FOLDER}/${card}-<slug>.demo.json`;
  const trial = problem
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

Check the file with \`"$YARDMASTER_DEMO" validate FILE\`. ${trial}
`;
}

import type { Command } from 'commander';
import { setTimeout as pause } from 'node:timers/promises';
import { type Project, ProjectServiceDefinition } from '#contracts/board/v1/project';
import { Refusal } from '#refusal';
import { isOutage } from '#rpc';
import { client } from '../api/client.js';
import { prompt } from '../input/confirmation.js';
import { print, remark } from '../terminal/output.js';
import { oneLine } from '../terminal/text.js';

const POLL_MS = 300;

const projects = () => client(ProjectServiceDefinition);
const isGone = (error: unknown) => error instanceof Refusal && error.code === 'NOT_FOUND';

export function addRemoveCommand(group: Command): void {
  group
    .command('remove <key>')
    .description('delete a project and its cards for good; the repository stays')
    .option('--yes', 'do not ask for confirmation')
    .action(async (given: string, { yes }: { yes?: boolean }) => {
      const project = given.toUpperCase();
      if ((await waitingOf(project)) === undefined) {
        const found = await projects().getProject({ project });
        const confirmation = yes ? project : await ask(found);
        await projects().removeProject({ project, confirmation });
      }
      await untilRemoved(project);
      print({ project, removed: true }, () => `Removed ${project}. Its key can be used again.`);
    });
}

async function ask({ key, name, sample }: Project): Promise<string> {
  if (!process.stdin.isTTY) {
    throw new Error(
      `Removing ${key} deletes its cards, history, transcripts, secrets, members and keys for good; confirm that on a terminal, or add --yes.`,
    );
  }
  remark(`This removes the project ${name === key ? key : `${key} (${name})`}, and cannot be undone.

  Goes:   its cards and their history, transcripts, videos, secrets, members, API keys,
          webhooks, and the enrolment of runners that may serve no other project.
  Stays:  ${sample ? 'the audit log. The sample repository goes too' : 'the repository with its branches and pull requests, and the audit log'}.

Agents at work are stopped, and work that is not pushed is saved to the repository first.
`);
  return prompt(`Type ${key} to confirm: `);
}

/** What the removal is waiting for, or undefined if no removal is under way. */
async function waitingOf(project: string): Promise<string | undefined> {
  try {
    return (await projects().getProjectRemoval({ project })).waiting;
  } catch (error) {
    if (isGone(error)) return undefined;
    throw error;
  }
}

/** The server goes on with a removal whether or not anybody waits for it. */
async function untilRemoved(project: string): Promise<void> {
  for (let said = ''; ; await pause(POLL_MS)) {
    const waiting = await waitingOf(project).catch((error: unknown) => {
      if (isOutage(error)) return 'The server cannot be reached; waiting for it.';
      throw error;
    });
    if (waiting === undefined) return;
    if (waiting !== said) remark(oneLine(waiting));
    said = waiting;
  }
}

import { Activity, Result } from '#contracts/dispatcher/v1/job';
import { endOf, lastLineOf, outcome, SUMMARY_BYTES } from '../outcomes.js';
import { runCommand } from '../processes/run-command.js';
import { shell } from '../processes/shell.js';
import type { Program, Round } from './program.js';

const DENIED = "A person denied the agent's command; change the command, or stop the card.";

/** Any shell command as an agent: the brief is its input, and its exit code is its outcome. */
export const commandProgram: Program = {
  problem: () => undefined,

  prepare: ({ command }) => ({ argv: shell(command) }),

  async run(round) {
    const { argv, confinement, task, brief, mcp, tools, spool, masker, signal, report } = round;
    report({ heardMessage: brief.lastMessage });
    if (round.askFirst && !(await isAllowed(round))) return outcome(Result.FAILED, DENIED);
    const env = {
      ...confinement.env,
      YARDMASTER_MCP_URL: mcp.url,
      YARDMASTER_MCP_TOKEN: mcp.token,
    };
    const running = runCommand(argv, { ...confinement, env }, { spool, signal, input: brief.text });
    spool.prompt(brief.text);
    report({ activity: Activity.RUNNING });
    const { exitCode, output } = masker.mask(await running);

    const said = endOf(output, SUMMARY_BYTES);
    if (exitCode === 0) {
      const result = tools.asked ? Result.NO_OUTCOME : Result.SUCCEEDED;
      return outcome(result, tools.offered ?? said, output);
    }
    if (exitCode === 1 && task.kind === 'review') return outcome(Result.REJECTED, said, output);
    const sentence = `The agent's command exited with ${exitCode}${lastLineOf(output)}; read its transcript, then run the card again.`;
    return outcome(Result.FAILED, sentence, output);
  },
};

/** A command cannot ask about each thing that it does, so it is allowed or denied as a whole. */
async function isAllowed({ task, requests, inbox, signal, report }: Round): Promise<boolean> {
  const reply = await requests.ask({ kind: 'approval', text: task.command, options: [] }, signal);
  const arrived = inbox.peek();
  if (arrived && !arrived.text) report({ heardMessage: arrived.number });
  return reply?.allowed === true;
}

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
    if (round.askFirst && !(await isAllowed(round))) return outcome(Result.FAILED, DENIED);
    const env = {
      ...confinement.env,
      YARDMASTER_MCP_URL: mcp.url,
      YARDMASTER_MCP_TOKEN: mcp.token,
    };
    const onStart = () => {
      spool.prompt(brief.text);
      const heard = round.askFirst ? {} : { heardMessage: brief.lastMessage };
      report({ ...heard, activity: Activity.RUNNING });
    };
    const options = { spool, signal, input: brief.text, onStart };
    const ran = await runCommand(argv, { ...confinement, env }, options);
    const { exitCode, output } = masker.mask(ran);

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
async function isAllowed({ task, brief, requests, inbox, signal, report }: Round) {
  report({ heardMessage: brief.lastMessage });
  const reply = await requests.ask({ kind: 'approval', text: task.command, options: [] }, signal);
  const arrived = inbox.peek();
  if (arrived && !arrived.text) report({ heardMessage: arrived.number });
  return reply?.allowed === true;
}

import { Activity, Result } from '#contracts/dispatcher/v1/job';
import { runCommand, shell } from '../holder/run-command.js';
import { endOf, lastWords, outcome, SUMMARY_BYTES } from '../outcome.js';
import type { Program } from './program.js';

/** Any shell command as an agent: the brief is its input, and its exit code is its outcome. */
export const commandProgram: Program = {
  problem: () => undefined,

  equip: ({ command }) => ({ argv: shell(command) }),

  async run({ argv, confinement, task, brief, mcp, tools, spool, masker, signal, report }) {
    const env = {
      ...confinement.env,
      YARDMASTER_MCP_URL: mcp.url,
      YARDMASTER_MCP_TOKEN: mcp.token,
    };
    spool.prompt(brief.text);
    const running = runCommand(argv, { ...confinement, env }, { spool, signal, input: brief.text });
    report({ activity: Activity.RUNNING, heardMessage: brief.lastMessage });
    const { exitCode, output } = masker.mask(await running);

    const said = endOf(output, SUMMARY_BYTES);
    if (exitCode === 0) {
      return outcome(tools.asked ? Result.NO_OUTCOME : Result.SUCCEEDED, said, output);
    }
    if (exitCode === 1 && task.kind === 'review') return outcome(Result.REJECTED, said, output);
    const sentence = `The agent's command exited with ${exitCode}${lastWords(output)}; read its transcript, then run the card again.`;
    return outcome(Result.FAILED, sentence, output);
  },
};

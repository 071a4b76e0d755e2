import { randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import type { Project } from '#contracts/board/v1/project';
import {
  Job,
  JobState,
  type JobStatus,
  Outcome,
  Result,
  TrialFindings,
} from '#contracts/dispatcher/v1/job';
import { Trial } from '#contracts/release/v1/trial';
import { refusedSentence, TIME_LIMIT_SECONDS } from '../checks/check-jobs.js';
import { digestsOf } from '../checks/environment-digests.js';
import type { TrialEntity } from './trial.entity.js';

/** Checks have another owner, so that each consumer handles only its own jobs. */
export const OWNER = 'trial';

const NAMED_LEFTOVERS = 5;

type Run = Pick<TrialEntity, 'trial' | 'job' | 'environment'>;

export const isUnderWay = ({ state }: Trial) => state === 'queued' || state === 'running';

export function newTrial(settings: Project, baseBranch: string): Run {
  const { key: project, setupCommand } = settings;
  const checkCommand = settings.checkCommand.trim();
  // The key is in capitals, because every service reads a card's key that way.
  const names = { id: randomUUID(), project, card: `${project}-TRIAL` };
  const installCommand = settings.environment?.installCommand;
  const commands = { installCommand, setupCommand, checkCommand };
  return {
    environment: Object.values(digestsOf(settings.environment)).join(''),
    trial: Trial.create({ ...names, ...commands, state: 'queued', createTime: new Date() }),
    job: Job.create({
      ...names,
      baseBranch,
      tags: settings.tags.map((name) => ({ name, source: 'the project' })),
      timeLimitSeconds: TIME_LIMIT_SECONDS,
      check: { trial: true, setupCommand, command: checkCommand },
    }),
  };
}

export function stopped(trial: Trial, sentence: string): Trial {
  return { ...trial, state: 'error', findings: [sentence], endTime: new Date() };
}

/** Applies a job's status to its trial. */
export function reported(run: Run, status: JobStatus): Trial {
  const { state, startTime, endTime = new Date(), outcome = Outcome.create() } = status;
  const refusedHosts = status.progress?.refusedHosts ?? [];
  if (state !== JobState.ENDED) {
    return {
      ...run.trial,
      startTime,
      refusedHosts,
      state: state === JobState.RUNNING ? 'running' : 'queued',
    };
  }
  const { result, outputTail, findings: found = TrialFindings.create() } = outcome;
  const failed = result === Result.REJECTED || outcome.hostRefused || found.environmentFailed;
  const failure = outcome.hostRefused
    ? refusedSentence('The trial', status, 'then tries again')
    : failureOf(outcome, found, run.job.baseBranch ?? 'the base branch');
  return {
    ...run.trial,
    ...{ startTime, endTime, outputTail, refusedHosts, commit: found.commit },
    state: result === Result.SUCCEEDED ? 'passed' : failed ? 'failed' : 'error',
    findings: findingsOf(run.trial, failure, found),
  };
}

/** What went wrong comes first, then what may have caused it, then what is merely untidy. */
function findingsOf(trial: Trial, failure: string | undefined, found: TrialFindings): string[] {
  return [
    failure,
    ...found.hiddenTools.map(
      ({ name, path }) =>
        `${name} is on the runner, at ${path}, but the sandbox hides it; add ${dirname(path)} to "readable" in the runner's runner.json, or name it with --readable, and start the runner again.`,
    ),
    ...found.checkoutProblems,
    leftoversOf(found),
    !trial.checkCommand &&
      `The project has no check command, so nothing tells good work from bad; set one with \`yardmaster project set ${trial.project} --check COMMAND\`.`,
  ].flatMap((sentence) => sentence || []);
}

/** Only the runner's summary has the exit code, or says that time ran out. */
function failureOf({ result, summary }: Outcome, found: TrialFindings, base: string) {
  if (result === Result.SUCCEEDED) return undefined;
  if (found.environmentFailed) {
    return `No card could start on ${base}, since neither set-up nor the check was reached. ${summary}`.trim();
  }
  if (result !== Result.REJECTED) {
    return summary
      ? `The trial could not be run. ${summary}`
      : 'The trial was stopped before it had ended; start it again.';
  }
  const ending = /exited with \d+|did not end within its time limit of \d+ \w+/.exec(summary);
  const how = ending ? ` (it ${ending[0]})` : '';
  return found.setupFailed
    ? `The set-up command fails on ${base}${how}, so no card could start; read the log, and mend the command.`
    : `The check is already red on ${base}${how}, so every card would fail it; read the log, and mend the check command or ${base}.`;
}

function leftoversOf({ leftovers, leftoverCount }: TrialFindings) {
  if (leftovers.length === 0) return undefined;
  const count = leftoverCount > 1 ? `${leftoverCount.toLocaleString('en')} files` : 'a file';
  const more = leftovers.length > NAMED_LEFTOVERS ? ' and more' : '';
  const names = leftovers.slice(0, NAMED_LEFTOVERS).join(', ');
  return `Set-up makes or changes ${count} that git does not ignore (${names}${more}), which Yardmaster keeps out of commits; add what is new to .gitignore, and have set-up leave tracked files alone.`;
}

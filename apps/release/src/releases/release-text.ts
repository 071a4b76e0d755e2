import type { Release, ReleaseCard, Step } from '#contracts/release/v1/release';
import { deliveryOf, isUnderWay, lastStep } from './release-state.js';

/** In characters. Each takes up to three bytes of a shipment's 16 KiB. */
const LONGEST_EVIDENCE = 5400;
const LONGEST_OUTPUT = 1500;

/** Says what a release waits for and who or what clears it, or how it ended. */
export function messageOf(release: Release): string {
  const step = release.steps.at(-1);
  const needsHost = step?.hostRefused && ['unsettled', 'judging'].includes(release.state);
  return needsHost ? `${sentenceOf(release)} ${step.summary}` : sentenceOf(release);
}

function sentenceOf(release: Release): string {
  const { version, verdict, problem, steps } = release;
  const { method, judge, soakSeconds } = deliveryOf(release);
  const step = steps.at(-1);
  if (problem && release.state === 'reverting') {
    return `The release ${version} was bad. ${problem} Or an approver keeps it, by a good verdict under Releases.`;
  }
  if (problem) return `The release ${version} is held up. ${problem}`;
  switch (release.state) {
    case 'deploying':
      return method === 'forge'
        ? `The release ${version} waits for the forge to deploy it; an approver can settle it under Releases if no deployment is coming.`
        : `The release ${version} is being deployed; an approver can settle it under Releases if its runner is gone.`;
    case 'unsettled':
      return step?.state === 'failed'
        ? `The rollback of ${version} failed; an approver puts production right, then settles it as succeeded under Releases.`
        : `Nobody knows how the ${step?.kind} of ${version} went, and it is not run again; an approver looks at production, then settles it under Releases.`;
    case 'soaking':
      return soakSeconds > 0
        ? `The release ${version} is deployed, and soaks for ${formatDuration(soakSeconds)}; an approver can give the verdict sooner under Releases.`
        : `The release ${version} is deployed, and waits for its smoke check.`;
    case 'judging': {
      const failure =
        step?.state === 'succeeded' ? '' : `, whose ${step?.kind} step did not succeed,`;
      const who = judge === 'agent' ? "the workflow's release judge or an approver" : 'an approver';
      return `The release ${version}${failure} waits for a verdict from ${who}, under Releases.`;
    }
    case 'rolling_back':
      return `The release ${version} was bad, and is being rolled back; its revert follows.`;
    case 'reverting':
      return `The release ${version} was bad, and its revert is at the head of the merge train.`;
    case 'reverted':
      return `The release ${version} was judged bad by ${verdict?.judge}, and has been reverted.`;
    default:
      return verdict
        ? `The release ${version} was judged good by ${verdict.judge}.`
        : `The release ${version} needed no delivery.`;
  }
}

/** Returns a reason not to give a good verdict, if there is one. */
export function warningOf({ version, verdict, steps }: Release): string | undefined {
  if (verdict) return verdict.good ? undefined : `${verdict.judge} judged ${version} bad.`;
  const step = steps.at(-1);
  if (!step || step.state === 'succeeded' || (step.kind === 'smoke' && isUnderWay(step)))
    return undefined;
  const name = step.kind === 'smoke' ? 'smoke check' : step.kind;
  return step.state === 'failed'
    ? `The ${name} of ${version} failed.`
    : `Nobody knows how the ${name} of ${version} went.`;
}

export const notesOf = (cards: ReleaseCard[]) =>
  cards.map(({ card, title }) => `- ${card}: ${plain(title)}`).join('\n');

/** Describes a release for its judge and for rework. The end may be cut, so it matters least. */
export function evidenceOf(release: Release, { reworkConflicts }: ReleaseCard): string {
  const { version, commit, verdict, steps, notes } = release;
  const { smokeCommand } = deliveryOf(release);
  const smokes = steps.filter(({ kind }) => kind === 'smoke');
  const passed = smokes.filter(({ state }) => state === 'succeeded').length;
  const latest = ['deploy', 'smoke', 'rollback'].flatMap((kind) => lastStep(release, kind) ?? []);
  return [
    `Release ${plain(version)}, at commit ${commit}.`,
    reworkConflicts.length > 0 &&
      `This card's change was made again with conflict markers, to be resolved, in: ${plain(reworkConflicts.join(', '))}.`,
    verdict && `Judged ${verdict.good ? 'good' : 'bad'} by ${plain(verdict.judge)}.`,
    verdict?.reason.slice(0, LONGEST_OUTPUT),
    smokeCommand
      ? `Smoke checks passed: ${passed} of ${smokes.length}.`
      : 'The project has no smoke check.',
    ...latest.map(stepText),
    `Its cards:\n\n${notes}`,
  ]
    .filter(Boolean)
    .join('\n\n')
    .slice(0, LONGEST_EVIDENCE);
}

function stepText({ kind, state, summary, outputTail, url = '' }: Step): string {
  const output = outputTail
    .trimEnd()
    .slice(-LONGEST_OUTPUT)
    .replace(/^(?=.)/gm, '    ');
  return `${`The last ${kind} step: ${state}. ${plain(summary)} ${url}`.trim()}\n\n${output}`.trimEnd();
}

const plain = (text: string) => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>&~|]/g, '\\$&');

function formatDuration(seconds: number): string {
  if (seconds % 3600 === 0) return `${seconds / 3600} h`;
  return seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`;
}

import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import type { TranscriptEvent } from '#contracts/fleet/v1/transcript';
import type { Card } from '#contracts/board/v1/card';
import { PullRequestServiceDefinition } from '#contracts/release/v1/pull_request';
import { projectOfCard } from '#names';
import { resumable } from '#rpc';
import { client } from '../api/client.js';
import { stdoutClosed, wantsJson } from '../terminal/output.js';
import { plural } from '../terminal/text.js';
import { isOver } from './card-status.js';
import { TranscriptReader } from './transcript-reader.js';
import { JsonTranscript, TextTranscript } from './transcript.view.js';

export interface LogOptions {
  follow?: boolean;
  round?: number;
  check?: string;
}

export const getCard = (card: string) => client(CardServiceDefinition).getCard({ card });

export async function printLog(key: string, { follow, round: only, check }: LogOptions) {
  const { key: card, rounds } = await getCard(key);
  const view = wantsJson() ? new JsonTranscript() : new TextTranscript();
  const show = (event: TranscriptEvent) => view.show(event);
  let due = rounds.filter(({ number }) => only === undefined || number === only);
  if (only !== undefined && due.length === 0) {
    const had = plural(rounds.length, 'round');
    throw new Error(`${card} has had ${had} and no round ${only}; leave out --round to see all.`);
  }

  if (check !== undefined)
    await new TranscriptReader(await keyOfCheck(card, check), check, show).read();
  else {
    for (let round; (round = due.shift());) {
      view.startRound(round);
      const reader = new TranscriptReader(card, round.id, show);
      if (follow && !isOver(round)) await followRound(card, round.id, reader);
      await reader.read();
      if (follow && only === undefined && !stdoutClosed.aborted) {
        const shown = round.number;
        due = (await getCard(card)).rounds.filter(({ number }) => number > shown);
      }
    }
  }
  view.end();
}

/** Cards share a check of the base, so its log is kept under a key of its own. */
async function keyOfCheck(card: string, check: string): Promise<string> {
  const { pullRequests } = await client(PullRequestServiceDefinition).listPullRequests({ card });
  const base = pullRequests[0]?.baseCheck;
  return base?.check?.id === check ? base.card : card;
}

/** A followed transcript has no end marker, so this asks the board when the round is over. */
async function followRound(card: string, job: string, reader: TranscriptReader): Promise<void> {
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, stdoutClosed]);
  const watches = [reader.follow(signal), untilOver(card, job, signal)];
  await Promise.all(watches.map((watch) => watch.finally(() => over.abort())));
}

async function untilOver(card: string, job: string, signal: AbortSignal): Promise<void> {
  const snapshots = () => snapshotsOf(card, signal);
  for await (const { rounds } of resumable(snapshots, () => '', signal)) {
    if (rounds.some((round) => round.id === job && isOver(round))) return;
  }
}

/** Yields the card at the start, and again whenever its project's stream says that it changed. */
export async function* snapshotsOf(card: string, signal: AbortSignal): AsyncGenerator<Card> {
  const request = { project: projectOfCard(card) };
  const changes = client(ProjectServiceDefinition).watchProject(request, { signal });
  for await (const { cards } of changes) {
    if (cards.length === 0 || cards.includes(card)) yield await getCard(card);
  }
}

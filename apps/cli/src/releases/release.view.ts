import type { Delivery, ListReleasesResponse, Release } from '#contracts/release/v1/release';
import { properties, table } from '../terminal/table.js';
import { indent, paragraphs, shortCommit } from '../terminal/text.js';

type Listing = Pick<ListReleasesResponse, 'releases' | 'nextCards'>;

export function releaseTable({ releases, nextCards }: Listing): string {
  const keys = (cards: Release['cards']) => cards.map(({ card }) => card).join(', ');
  return paragraphs(
    nextCards.length > 0 && `Merged, and in no release yet: ${keys(nextCards)}`,
    releases.length === 0
      ? 'There are no releases yet.'
      : table([
          ['VERSION', 'STATE', 'BEGUN', 'CARDS'],
          ...releases.map((each) => [each.version, each.state, each.createTime, keys(each.cards)]),
        ]),
  );
}

export function releasePage(release: Release): string {
  const { version, state, commit, verdict, cards, steps, actions } = release;
  const rows = steps.map((step) => [
    step.kind,
    step.state,
    step.command ? step.id : step.url,
    step.summary,
  ]);
  return paragraphs(
    release.message,
    properties({
      Version: version,
      State: state,
      Commit: shortCommit(commit),
      Verdict: verdict && `${verdict.good ? 'good' : 'bad'}, by ${verdict.judge} ${verdict.reason}`,
      'An approver can': actions.join(', ').replace('judge', 'give the verdict'),
    }),
    `Cards\n${indent(table(cards.map(({ card, title }) => [card, title])))}`,
    steps.length > 0 && `Evidence\n${indent(table(rows))}`,
    steps.some(({ command }) => command) &&
      `For a step's log: yardmaster card log ${cards.at(-1)?.card} --check ID`,
  );
}

export function deliveryProperties(delivery: Delivery): string {
  return properties({
    Cadence: delivery.cadence,
    Method: delivery.method,
    Deploy: delivery.deployCommand,
    Smoke: delivery.smokeCommand,
    Soak: delivery.soakSeconds && `${delivery.soakSeconds} s`,
    Rollback: delivery.rollbackCommand,
    'Runner tags': delivery.tags.join(', '),
    Judge: delivery.judge,
  });
}

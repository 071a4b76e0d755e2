import { useQuery } from '@connectrpc/connect-query';
import { Button, Text } from '@mantine/core';
import { type SavedWork, SavedWorkService } from '#browser-contracts/release/v1/saved_work';
import { work } from '../api/clients.js';
import { choose } from '../design/choice.dialog.js';
import { useCommand } from '../design/command.hook.js';
import { RowText, Subsection } from '../design/layout.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import rows from '../design/rows.module.css';
import { TimeAgo } from '../design/time.view.js';
import { countOf } from '../design/words.js';
import { useProject } from '../projects/project.hook.js';
import { useCard } from './card.hook.js';

/** How long the server caches a remote repository's answer. */
const STALE_MS = 30_000;

export function SavedWorkList() {
  const { key: card, rounds } = useCard();
  const { is } = useProject();
  // Only a round can have left anything in the repository.
  const enabled = rounds.length > 0;
  const { data, error } = useQuery(
    SavedWorkService.method.listSavedWork,
    { card, allowStale: true },
    { enabled, refetchInterval: STALE_MS },
  );
  const resume = useCommand(async ({ commit }: SavedWork) => {
    const answer = await choose({
      title: 'Resume from this work?',
      message: "An agent goes on from it on a fresh branch, which takes the place of the card's.",
      answers: { resume: 'Resume' },
    });
    if (answer) await work.resumeSavedWork({ card, commit });
  }, 'The work was not resumed');
  if (!error && !data?.savedWork.length) return null;
  return (
    <Subsection title="Saved work" gap={6}>
      <RefusalNotice error={error} />
      <ul className={rows.rows}>
        {data?.savedWork.map((saved) => (
          <li key={saved.ref}>
            <RowText name={<bdi>{saved.subject}</bdi>} truncate miw={0}>
              <code title={saved.ref}>{saved.commit.slice(0, 8)}</code>,{' '}
              <TimeAgo time={saved.commitTime} />
            </RowText>
            <Text inherit c="dimmed">
              {countOf(saved.files, 'file')}, +{saved.additions} −{saved.deletions}
            </Text>
            {is('member') && (
              <Button variant="default" onClick={() => resume.mutate(saved)}>
                Resume
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Subsection>
  );
}

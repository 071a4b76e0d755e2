import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { Button, Group, NativeSelect, Stack, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconDownload, IconHistory } from '@tabler/icons-react';
import { keepPreviousData } from '@tanstack/react-query';
import { type ChangeEvent, useState } from 'react';
import { AuditService } from '#browser-contracts/gateway/v1/audit';
import { clientOf } from '../api/clients.js';
import { usePages } from '../api/paging.hook.js';
import { useCommand } from '../design/command.hook.js';
import { download } from '../design/download.js';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { Heading } from '../design/layout.view.js';
import { MoreButton } from '../design/more.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import rows from '../design/rows.module.css';
import { useProject } from '../projects/project.hook.js';
import { EntryRow } from './entry-row.view.js';

export function ProjectAuditPage() {
  const { project, is } = useProject();
  if (is('owner')) return <AuditLog key={project.key} project={project.key} />;
  return (
    <EmptyState icon={IconHistory} title="Only an owner reads the audit log">
      Each card shows its own history to everybody in the project.
    </EmptyState>
  );
}

const audit = clientOf(AuditService);

const FORMATS = { csv: 'CSV', jsonl: 'JSON lines' };

/** Shows a project's audit log or, with no project, the whole installation's. */
export function AuditLog({ project }: { project?: string }) {
  const [terms, setTerms] = useState<SearchTerms>({});
  const [settled] = useDebouncedValue(terms, 250);
  const search = {
    project: project ?? (settled.project?.trim() || undefined),
    filter: filterOf(settled),
  };
  const query = usePages(AuditService.method.listAuditEntries, search, {
    placeholderData: keepPreviousData,
  });
  const entries = query.data?.pages.flatMap((page) => page.entries);

  const exporting = useCommand(async (format: string) => {
    const parts: Blob[] = [];
    for await (const { text } of audit.exportAuditEntries({ ...search, format })) {
      parts.push(new Blob([text]));
    }
    download(`audit.${format}`, new Blob(parts));
  }, 'The log was not exported');
  const exports = Object.entries(FORMATS).map(([format, label]) => (
    <Button
      key={format}
      variant="default"
      aria-label={`Export as ${label}`}
      leftSection={<IconDownload size={14} />}
      loading={exporting.isPending && exporting.variables === format}
      onClick={() => exporting.mutate(format)}
    >
      {label}
    </Button>
  ));

  return (
    <Stack>
      <Heading title="Audit log" action={<Group gap="xs">{exports}</Group>}>
        Every change that was asked for, and who asked. An export holds all that matches.
      </Heading>
      <SearchFields terms={terms} withProject={!project} onChange={setTerms} />
      {entries && <RefusalNotice error={query.error} />}
      {!entries && <LoadingOrError what="The audit log" error={query.error} />}
      {entries?.length === 0 && (
        <EmptyState icon={IconHistory} title="No entry matches">
          Clear a field, or widen the dates.
        </EmptyState>
      )}
      <ul className={rows.rows} aria-label="Entries">
        {entries?.map((entry) => (
          <EntryRow key={entry.id} entry={entry} />
        ))}
      </ul>
      <MoreButton list={query}>Show older entries</MoreButton>
    </Stack>
  );
}

type Term = 'text' | 'actor' | 'action' | 'project' | 'card' | 'outcome' | 'from' | 'to';
type SearchTerms = Partial<Record<Term, string>>;

const OUTCOMES = [
  { value: '', label: 'Any' },
  { value: 'done', label: 'Done' },
  { value: 'refused', label: 'Refused' },
  { value: 'unknown', label: 'Unknown' },
];

/** The date range includes both days, from midnight to midnight in the reader's time zone. */
function filterOf({ text, actor, action, card, outcome, from, to }: SearchTerms) {
  return {
    text: text?.trim(),
    actor: actor?.trim(),
    action: action?.replaceAll(' ', ''),
    card: card?.trim(),
    outcome,
    startTime: from ? timestampFromDate(new Date(`${from}T00:00`)) : undefined,
    endTime: to ? timestampFromDate(new Date(`${to}T24:00`)) : undefined,
  };
}

interface SearchProps {
  terms: SearchTerms;
  withProject: boolean;
  onChange: (terms: SearchTerms) => void;
}

function SearchFields({ terms, withProject, onChange }: SearchProps) {
  const field = (term: Term, label: string, width: number) => ({
    label,
    flex: `1 1 ${width}px`,
    value: terms[term] ?? '',
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      onChange({ ...terms, [term]: target.value }),
  });
  return (
    <Group role="search" gap="xs">
      <TextInput {...field('text', 'Text', 130)} />
      <TextInput {...field('actor', 'Who', 90)} />
      <TextInput {...field('action', 'Action', 90)} />
      {withProject && <TextInput {...field('project', 'Project', 60)} />}
      <TextInput {...field('card', 'Card', 60)} />
      <NativeSelect {...field('outcome', 'Outcome', 90)} data={OUTCOMES} />
      <Group gap="xs" flex="0 1 290px" wrap="nowrap">
        <TextInput {...field('from', 'From', 130)} type="date" max="9999-12-31" />
        <TextInput {...field('to', 'To', 130)} type="date" max="9999-12-31" />
      </Group>
    </Group>
  );
}

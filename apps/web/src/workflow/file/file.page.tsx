import { useQuery } from '@connectrpc/connect-query';
import { Anchor, Box, Button, FileButton, Group, Select, Stack, Text } from '@mantine/core';
import { IconAlertCircle, IconCircleCheck, IconDownload, IconUpload } from '@tabler/icons-react';
import { useRef } from 'react';
import { type GetWorkflowResponse, WorkflowService } from '#browser-contracts/board/v1/workflow';
import { download } from '../../design/download.js';
import { LoadingOrError } from '../../design/empty-state.view.js';
import { Notice } from '../../design/notice.view.js';
import { useProject } from '../../projects/project.hook.js';
import { type DryRun, DryRunList } from '../changes/proposal.js';
import { problemsOf } from '../changes/refused.js';
import classes from '../workflow.module.css';
import { type EditorHandle, FileEditor } from './editor.view.js';
import { useWorkflowFile } from './file.hook.js';

export function FilePage() {
  const { project } = useProject();
  const { data, error } = useQuery(WorkflowService.method.getWorkflow, { project: project.key });
  return data ? <WorkflowFile saved={data} /> : <LoadingOrError what="The file" error={error} />;
}

function WorkflowFile({ saved }: { saved: GetWorkflowResponse }) {
  const { project, is } = useProject();
  const file = useWorkflowFile(saved);
  const { command } = file;
  const editor = useRef<EditorHandle>(null);
  const forgetUpload = useRef<() => void>(null);
  const problems = problemsOf(command.error);
  const upload = (chosen: File | null) => {
    if (chosen) command.mutate(chosen);
    // Reset the input. Otherwise the same file could not be chosen again after it has been
    // corrected.
    forgetUpload.current?.();
  };
  return (
    <Stack gap="sm">
      <Group gap="xs">
        <Button
          variant="default"
          leftSection={<IconDownload size={14} />}
          onClick={() =>
            download(
              `${project.key}.workflow.yaml`,
              new Blob([file.text], { type: 'application/yaml' }),
            )
          }
        >
          Download
        </Button>
        {is('member') && (
          <>
            <FileButton accept=".yaml,.yml" resetRef={forgetUpload} onChange={upload}>
              {(props) => (
                <Button variant="default" leftSection={<IconUpload size={14} />} {...props}>
                  Upload
                </Button>
              )}
            </FileButton>
            <Group gap="xs" ml="auto">
              <Text size="sm" c="var(--attention)" role="status">
                {file.edited && 'Not applied yet.'}
              </Text>
              {file.edited && (
                <Button variant="subtle" color="gray" onClick={file.discard}>
                  Discard changes
                </Button>
              )}
              <Button
                variant="default"
                disabled={command.isPending}
                onClick={() => command.mutate('check')}
              >
                Check
              </Button>
              <Button
                disabled={!file.edited}
                loading={command.isPending}
                onClick={() => command.mutate(file.stale ? 'replace' : 'apply')}
              >
                {file.stale ? 'Replace theirs' : 'Apply'}
              </Button>
            </Group>
          </>
        )}
      </Group>
      {problems.length > 0 && (
        <Notice icon={IconAlertCircle} tone="bad">
          <Box component="ul" mah={160} style={{ overflowY: 'auto' }}>
            {problems.map(({ line, message }, index) => (
              <li key={index}>
                {line && (
                  <Anchor component="button" inherit onClick={() => editor.current?.goTo(line)}>
                    Line {line}:
                  </Anchor>
                )}{' '}
                {message}
              </li>
            ))}
          </Box>
        </Notice>
      )}
      {command.data && <Outcome outcome={command.data} />}
      <FileEditor
        ref={editor}
        text={file.text}
        wrongLines={problems.flatMap(({ line }) => line ?? [])}
        readOnly={!is('member')}
        onChange={file.type}
      />
      <div className={classes.pairs}>
        {file.removed.map(({ slug, name }) => (
          <Select
            key={slug}
            label={`Cards of ${name} go to`}
            placeholder="Needed if it holds cards"
            data={[...new Map(file.staying.map((to) => [to.slug, to.name]))].map(
              ([value, label]) => ({ value, label }),
            )}
            allowDeselect={false}
            value={file.successors[slug] ?? null}
            onChange={(to) => to && file.sendCards(slug, to)}
          />
        ))}
      </div>
    </Stack>
  );
}

function Outcome({ outcome }: { outcome: DryRun | 'applied' }) {
  const idle = outcome !== 'applied' && outcome.effects.length === 0 && !outcome.moreEffects;
  return (
    <Notice icon={IconCircleCheck} tone="good">
      {outcome === 'applied' && 'Applied.'}
      {idle && 'The file is sound. Applying it would start, move and merge nothing.'}
      {outcome !== 'applied' && !idle && (
        <>
          The file is sound. Applying it would do this at once:
          <DryRunList {...outcome} />
        </>
      )}
    </Notice>
  );
}

import { Button, Group, List, Modal, Stack, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import { projects } from '../api/clients.js';
import { useCommand } from '../design/command.hook.js';
import { submitProps } from '../design/form.view.js';
import { Section } from '../design/layout.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { useProject } from '../projects/project.hook.js';

export function RemovalSection() {
  const [asking, setAsking] = useState(false);
  return (
    <Section title="Remove the project">
      <Group justify="space-between">
        <Text size="sm" c="dimmed" flex="1 1 300px">
          Deletes its cards and all else that Yardmaster keeps of it. This cannot be undone.
        </Text>
        <Button size="sm" variant="default" c="var(--bad)" onClick={() => setAsking(true)}>
          Remove project
        </Button>
      </Group>
      {asking && <RemovalDialog onClose={() => setAsking(false)} />}
    </Section>
  );
}

/** The dialog does not navigate: `ProjectPage` notices the removal, in every tab. */
function RemovalDialog({ onClose }: { onClose: () => void }) {
  const { key, name, sample } = useProject().project;
  const [confirmation, setConfirmation] = useState('');
  const remove = useCommand(() => projects.removeProject({ project: key, confirmation }));
  const confirmed = confirmation.trim().toUpperCase() === key;
  return (
    <Modal opened title={`Remove ${name}?`} size={520} onClose={onClose}>
      <form {...submitProps(() => remove.mutate())}>
        <Stack gap="sm">
          <List size="sm" spacing={6}>
            <List.Item>
              <b>These go for good:</b> its cards and their history, transcripts, videos, secrets,
              members, API keys, webhooks, and the enrolment of runners that may serve no other
              project.
            </List.Item>
            <List.Item>
              <b>These stay:</b>{' '}
              {sample
                ? 'the audit log. The sample repository goes too.'
                : 'the repository with its branches and pull requests, and the audit log.'}
            </List.Item>
            <List.Item>
              Agents at work are stopped, and work that is not pushed is saved to the repository
              first.
            </List.Item>
          </List>
          <TextInput
            data-autofocus
            label={`Type ${key} to confirm`}
            spellCheck={false}
            autoComplete="off"
            value={confirmation}
            onChange={(event) => setConfirmation(event.target.value)}
          />
          <RefusalNotice error={remove.error} />
          <Group justify="end" gap="xs">
            <Button variant="subtle" color="gray" onClick={onClose}>
              Cancel
            </Button>
            <Button type="submit" color="red.9" disabled={!confirmed} loading={remove.isPending}>
              Remove for good
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

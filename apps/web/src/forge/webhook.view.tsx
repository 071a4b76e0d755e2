import { useQuery } from '@connectrpc/connect-query';
import { Button, CopyButton, Group, PasswordInput, Text, TextInput } from '@mantine/core';
import { DoorService } from '#browser-contracts/gateway/v1/door';
import { ForgeService } from '#browser-contracts/release/v1/forge';
import { clientOf } from '../api/clients.js';
import { choose } from '../design/choice.dialog.js';
import { useCommand } from '../design/command.hook.js';
import { Section } from '../design/layout.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { useProject } from '../projects/project.hook.js';

export const forges = clientOf(ForgeService);

export function Webhook() {
  const project = useProject().project.key;
  const address = useQuery(DoorService.method.getWebhookAddress, { project });
  const signing = useQuery(ForgeService.method.getWebhookSecret, { project });
  const [url, secret] = [address.data?.url ?? '', signing.data?.secret ?? ''];
  const renew = useCommand(async () => {
    const answer = await choose({
      title: 'Replace the secret?',
      message: "The forge's webhooks are refused until it has the new one.",
      answers: { replace: 'Replace' },
    });
    if (answer) await forges.renewWebhookSecret({ project });
  }, 'The secret was not replaced');

  return (
    <Section title="Webhook">
      <Text size="sm" c="dimmed">
        Add this on the forge, with JSON as its content type, and the board hears of checks, reviews
        and merges at once. Without it, they show within a minute.
      </Text>
      <RefusalNotice error={address.error ?? signing.error} />
      <Group gap="xs" align="end">
        <TextInput label="Webhook URL" flex="1 1 240px" readOnly value={url} />
        <Copy what="URL" value={url} />
      </Group>
      <Group gap="xs" align="end">
        <PasswordInput
          label="Webhook secret"
          flex="1 1 240px"
          autoComplete="off"
          readOnly
          value={secret}
        />
        <Button variant="default" size="sm" onClick={() => renew.mutate()}>
          Replace
        </Button>
        <Copy what="secret" value={secret} />
      </Group>
    </Section>
  );
}

function Copy({ what, value }: { what: string; value: string }) {
  return (
    <CopyButton value={value}>
      {({ copied, copy }) => (
        <Button variant="default" size="sm" aria-label={`Copy the ${what}`} onClick={copy}>
          {copied ? 'Copied' : 'Copy'}
        </Button>
      )}
    </CopyButton>
  );
}

import { useQuery } from '@connectrpc/connect-query';
import { Fieldset, NumberInput, Select, Stack, TagsInput, TextInput } from '@mantine/core';
import {
  type Delivery,
  DeliverySchema,
  ReleaseService,
} from '#browser-contracts/release/v1/release';
import { sendDraft, useCommand } from '../api/command.hook.js';
import { maskOf } from '../api/update-mask.js';
import design from '../design/design.module.css';
import { useDraft } from '../design/draft.hook.js';
import { Unread } from '../design/empty.view.js';
import { submitting } from '../design/form.events.js';
import { RefusalNotice } from '../design/notice.view.js';
import { useProject } from '../projects/project.context.js';
import { Heading } from '../settings/heading.view.js';
import { SaveRow } from '../settings/save.view.js';
import { releases } from './release.client.js';

const CHOICES = {
  cadence: { merge: 'As soon as a card has merged', batch: 'When an approver cuts a batch' },
  method: {
    none: 'Not at all: released at once',
    forge: 'By the forge, whose deployment is watched',
    command: 'By a command on a runner',
  },
  judge: { agent: "The workflow's release judge, or an approver", person: 'Only an approver' },
};

export function DeliveryTab() {
  const { project, is } = useProject();
  const { data, error } = useQuery(ReleaseService.method.getDelivery, { project: project.key });
  const [change, setChange] = useDraft<Partial<Omit<Delivery, '$typeName'>> | null>(
    `${project.key}.delivery`,
    null,
  );
  const save = useCommand(() =>
    releases.updateDelivery({
      project: project.key,
      delivery: change ?? {},
      updateMask: maskOf(DeliverySchema, change ?? {}),
    }),
  );
  if (!data) return <Unread what="The delivery settings" error={error} />;

  const delivery = { ...data, ...change };
  const select = (name: keyof typeof CHOICES, label: string) => (
    <Select
      label={label}
      data={Object.entries(CHOICES[name]).map(([value, text]) => ({ value, label: text }))}
      allowDeselect={false}
      value={delivery[name]}
      onChange={(value) => setChange({ ...change, [name]: value })}
    />
  );
  const command = (step: 'deploy' | 'smoke' | 'rollback', label: string, description: string) => (
    <TextInput
      label={label}
      description={description}
      spellCheck={false}
      styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
      value={delivery[`${step}Command`]}
      onChange={({ target }) => setChange({ ...change, [`${step}Command`]: target.value })}
    />
  );
  const submit = () => sendDraft(save, undefined, () => setChange(null));

  return (
    <form {...submitting(submit)}>
      <Stack maw={760}>
        <Heading title="Delivery">
          How merged cards reach production. A release in flight keeps the settings with which it
          began.
        </Heading>
        <Fieldset variant="unstyled" m={0} disabled={!is('owner')}>
          <Stack className={design.panel} p="lg">
            {select('cadence', 'A release begins')}
            {select('method', 'It is deployed')}
            {delivery.method === 'command' &&
              command('deploy', 'Deploy command', 'Runs once, in a clean checkout of the release.')}
            {delivery.method !== 'none' && (
              <>
                {command('smoke', 'Smoke command', 'Exits 0 while production is well.')}
                <NumberInput
                  label="Soak time, in minutes"
                  description="Smoke checks go on this long before the verdict."
                  allowNegative={false}
                  decimalScale={2}
                  hideControls
                  defaultValue={delivery.soakSeconds / 60}
                  onChange={(minutes) =>
                    setChange({ ...change, soakSeconds: Math.round(Number(minutes) * 60) })
                  }
                />
                {command('rollback', 'Rollback command', 'Runs after a bad verdict.')}
                <TagsInput
                  label="Runner tags"
                  description="Only a runner with all of these runs the commands."
                  value={delivery.tags}
                  onChange={(tags) => setChange({ ...change, tags })}
                />
                {select('judge', 'The verdict is given by')}
              </>
            )}
            <RefusalNotice error={save.error} />
            <SaveRow changed={!!change} save={save} />
          </Stack>
        </Fieldset>
      </Stack>
    </form>
  );
}

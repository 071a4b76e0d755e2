import { useQuery } from '@connectrpc/connect-query';
import { Fieldset, Stack, Switch, Textarea } from '@mantine/core';
import { DemoService } from '#browser-contracts/demo/v1/demo';
import { sendDraft, useCommand } from '../api/command.hook.js';
import design from '../design/design.module.css';
import { useDraft } from '../design/draft.hook.js';
import { Unread } from '../design/empty.view.js';
import { submitting } from '../design/form.events.js';
import { RefusalNotice } from '../design/notice.view.js';
import { useProject } from '../projects/project.context.js';
import { Secrets } from '../secrets/secrets.view.js';
import { Heading } from '../settings/heading.view.js';
import { SaveRow } from '../settings/save.view.js';
import { demos } from './demo.client.js';

export function DemoSettingsTab() {
  const { project, is } = useProject();
  const { data, error } = useQuery(DemoService.method.getDemoSettings, { project: project.key });
  const [change, setChange] = useDraft<{ enabled?: boolean; paths?: string } | null>(
    `${project.key}.demos`,
    null,
  );
  const uiPaths = change?.paths?.split('\n').flatMap((line) => line.trim() || []);
  const noPaths = uiPaths?.length === 0;
  const save = useCommand(() =>
    demos.updateDemoSettings({ project: project.key, enabled: change?.enabled, uiPaths }),
  );
  if (!data) return <Unread what="The demo settings" error={error} />;

  const submit = () => sendDraft(save, undefined, () => setChange(null));
  return (
    <Stack maw={760}>
      <Heading title="Demo videos">
        A card’s agent writes a scenario, and a runner records it from the commit that would merge.
      </Heading>
      <form {...submitting(submit)}>
        <Fieldset variant="unstyled" m={0} disabled={!is('owner')}>
          <Stack className={design.panel} p="lg">
            <Switch
              label="Record demo videos"
              description="The repository needs a demoflow.config.json, and a runner needs Chromium and ffmpeg."
              checked={change?.enabled ?? data.enabled}
              onChange={({ target }) => setChange({ ...change, enabled: target.checked })}
            />
            <Textarea
              label="UI paths"
              description="Globs, one to a line. Work that changes no file under them is not recorded."
              rows={5}
              spellCheck={false}
              styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
              error={noPaths && 'Give at least one; ** stands for every file.'}
              value={change?.paths ?? data.uiPaths.join('\n')}
              onChange={({ target }) => setChange({ ...change, paths: target.value })}
            />
            <RefusalNotice error={save.error} />
            <SaveRow changed={!!change} save={save} invalid={noPaths} />
          </Stack>
        </Fieldset>
      </form>
      {is('owner') && (
        <Secrets
          title="Demo env"
          job="demo"
          advice="If the scenario signs in, add the password of a throwaway account."
        >
          Secrets for the scenario and the app that it starts. They are masked in videos and logs.
        </Secrets>
      )}
    </Stack>
  );
}

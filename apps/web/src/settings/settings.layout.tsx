import { useDocumentTitle } from '@mantine/hooks';
import { Link } from '@tanstack/react-router';
import design from '../design/design.module.css';
import { TabbedPage } from '../design/page.view.js';
import { useProject } from '../projects/project.context.js';

/** Each has its route in settings.routes.ts. */
const GROUPS = [
  [
    { label: 'General', to: '/projects/$project/settings' },
    { label: 'Repository', to: '/projects/$project/settings/repository' },
    { label: 'Workflow', to: '/projects/$project/settings/workflow' },
    { label: 'Agents', to: '/projects/$project/settings/agents' },
  ],
  [
    { label: 'Delivery', to: '/projects/$project/settings/delivery' },
    { label: 'Demo videos', to: '/projects/$project/settings/demos' },
    { label: 'Spending', to: '/projects/$project/settings/spending' },
    { label: 'Secrets', to: '/projects/$project/settings/secrets' },
  ],
  [
    { label: 'Members', to: '/projects/$project/settings/members' },
    { label: 'API keys', to: '/projects/$project/settings/keys' },
    { label: 'Webhooks', to: '/projects/$project/settings/webhooks' },
    { label: 'Audit log', to: '/projects/$project/settings/audit' },
  ],
] as const;

export function SettingsLayout() {
  const { project } = useProject();
  useDocumentTitle(`Settings · ${project.name}`);
  return (
    <TabbedPage title="Settings">
      {GROUPS.flatMap((tabs, group) =>
        tabs.map(({ label, to }, index) => (
          <Link
            key={to}
            to={to}
            params={{ project: project.key }}
            activeOptions={{ exact: label === 'General' }}
            className={design.tab}
            data-starts-group={(group > 0 && index === 0) || undefined}
          >
            {label}
          </Link>
        )),
      )}
    </TabbedPage>
  );
}

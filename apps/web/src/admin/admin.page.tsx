import { useDocumentTitle } from '@mantine/hooks';
import { IconShieldCog } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { useCaller } from '../api/caller.hook.js';
import design from '../design/design.module.css';
import { EmptyState } from '../design/empty-state.view.js';
import { TabbedPage } from '../design/layout.view.js';

/** Each tab has its route in routes/router.ts. */
const TABS = [
  { label: 'People', to: '/admin' },
  { label: 'Audit log', to: '/admin/audit' },
  { label: 'Set-aside events', to: '/admin/set-aside' },
] as const;

export function AdminPage() {
  const { admin } = useCaller();
  useDocumentTitle('Administration · Yardmaster');
  if (!admin) {
    return (
      <EmptyState icon={IconShieldCog} title="Only an admin manages the installation">
        A project’s own settings are under Settings in that project.
      </EmptyState>
    );
  }
  return (
    <TabbedPage title="Administration">
      {TABS.map(({ label, to }) => (
        <Link key={to} to={to} activeOptions={{ exact: to === '/admin' }} className={design.tab}>
          {label}
        </Link>
      ))}
    </TabbedPage>
  );
}

import { IconHistory } from '@tabler/icons-react';
import { Empty } from '../design/empty.view.js';
import { useProject } from '../projects/project.context.js';
import { AuditLog } from './audit.view.js';

export function ProjectAuditTab() {
  const { project, is } = useProject();
  if (is('owner')) return <AuditLog key={project.key} project={project.key} />;
  return (
    <Empty icon={IconHistory} title="Only an owner reads the audit log">
      Each card shows its own history to everybody in the project.
    </Empty>
  );
}

import { createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { page, settings, textParam } from './parent-routes.js';

const agent = createRoute({
  getParentRoute: () => settings,
  path: 'agents/$agent',
  remountDeps: ({ params }) => params.agent,
  component: lazy(() => import('../agents/agent.page.js'), 'AgentPage'),
});

const agentRoutes = agent.addChildren([
  page(agent, '/', () => import('../agents/instructions.page.js'), 'InstructionsPage'),
  page(agent, 'columns', () => import('../agents/columns.page.js'), 'AgentColumnsPage'),
  page(agent, 'scorecard', () => import('../agents/scorecard.page.js'), 'ScorecardPage'),
]);

const workflow = page(
  settings,
  'workflow',
  () => import('../workflow/workflow.page.js'),
  'WorkflowPage',
);

const columns = createRoute({
  getParentRoute: () => workflow,
  path: '/',
  validateSearch: (search): { column?: string } => ({ column: textParam(search.column) }),
  component: lazy(() => import('../workflow/columns/columns.page.js'), 'ColumnsPage'),
});

const workflowRoutes = workflow.addChildren([
  columns,
  page(workflow, 'graph', () => import('../workflow/graph/graph.page.js'), 'GraphPage'),
  page(
    workflow,
    'playbooks',
    () => import('../workflow/playbooks/playbooks.page.js'),
    'PlaybooksPage',
  ),
  page(workflow, 'rules', () => import('../workflow/rules/rules.page.js'), 'RulesPage'),
  page(workflow, 'yaml', () => import('../workflow/file/file.page.js'), 'FilePage'),
]);

export const settingsRoutes = settings.addChildren([
  page(settings, '/', () => import('../settings/general.page.js'), 'GeneralPage'),
  page(settings, 'repository', () => import('../forge/repository.page.js'), 'RepositoryPage'),
  page(
    settings,
    'environment',
    () => import('../environment/environment.page.js'),
    'EnvironmentPage',
  ),
  workflowRoutes,
  page(settings, 'agents', () => import('../agents/agents.page.js'), 'AgentsPage'),
  agentRoutes,
  page(settings, 'delivery', () => import('../releases/delivery.page.js'), 'DeliveryPage'),
  page(settings, 'spending', () => import('../spending/spending.page.js'), 'SpendingPage'),
  page(settings, 'demos', () => import('../demos/settings.page.js'), 'DemoSettingsPage'),
  page(settings, 'secrets', () => import('../secrets/secrets.page.js'), 'SecretsPage'),
  page(settings, 'members', () => import('../people/members.page.js'), 'MembersPage'),
  page(settings, 'keys', () => import('../people/keys.page.js'), 'KeysPage'),
  page(settings, 'audit', () => import('../audit/audit.page.js'), 'ProjectAuditPage'),
  page(settings, 'webhooks', () => import('../webhooks/webhooks.page.js'), 'WebhooksPage'),
]);

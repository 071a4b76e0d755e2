import { createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { settings, textIn } from './parent-routes.js';

const agent = createRoute({
  getParentRoute: () => settings,
  path: 'agents/$agent',
  remountDeps: ({ params }) => params.agent,
  component: lazy(() => import('../agents/agent.page.js'), 'AgentLayout'),
});

const agentTabs = [
  createRoute({
    getParentRoute: () => agent,
    path: '/',
    component: lazy(() => import('../agents/instructions.page.js'), 'InstructionsTab'),
  }),
  createRoute({
    getParentRoute: () => agent,
    path: 'columns',
    component: lazy(() => import('../agents/columns.page.js'), 'AgentColumnsTab'),
  }),
  createRoute({
    getParentRoute: () => agent,
    path: 'scorecard',
    component: lazy(() => import('../agents/scorecard.page.js'), 'ScorecardTab'),
  }),
] as const;

const agentRoutes = agent.addChildren(agentTabs);

const workflow = createRoute({
  getParentRoute: () => settings,
  path: 'workflow',
  component: lazy(() => import('../workflow/workflow.page.js'), 'WorkflowLayout'),
});

const workflowTabs = [
  createRoute({
    getParentRoute: () => workflow,
    path: '/',
    validateSearch: (search): { column?: string } => ({ column: textIn(search.column) }),
    component: lazy(() => import('../workflow/columns/columns.page.js'), 'ColumnsTab'),
  }),
  createRoute({
    getParentRoute: () => workflow,
    path: 'graph',
    component: lazy(() => import('../workflow/graph/graph.page.js'), 'GraphTab'),
  }),
  createRoute({
    getParentRoute: () => workflow,
    path: 'playbooks',
    component: lazy(() => import('../workflow/playbooks/playbooks.page.js'), 'PlaybooksTab'),
  }),
  createRoute({
    getParentRoute: () => workflow,
    path: 'rules',
    component: lazy(() => import('../workflow/rules/rules.page.js'), 'RulesTab'),
  }),
  createRoute({
    getParentRoute: () => workflow,
    path: 'yaml',
    component: lazy(() => import('../workflow/file/file.page.js'), 'FileTab'),
  }),
] as const;

const workflowRoutes = workflow.addChildren(workflowTabs);

const settingsTabs = [
  createRoute({
    getParentRoute: () => settings,
    path: '/',
    component: lazy(() => import('../settings/general.page.js'), 'GeneralTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'repository',
    component: lazy(() => import('../forge/repository.page.js'), 'RepositoryTab'),
  }),
  workflowRoutes,
  createRoute({
    getParentRoute: () => settings,
    path: 'agents',
    component: lazy(() => import('../agents/agents.page.js'), 'AgentsTab'),
  }),
  agentRoutes,
  createRoute({
    getParentRoute: () => settings,
    path: 'delivery',
    component: lazy(() => import('../releases/delivery.page.js'), 'DeliveryTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'spending',
    component: lazy(() => import('../spending/spending.page.js'), 'SpendingTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'demos',
    component: lazy(() => import('../demos/settings.page.js'), 'DemoSettingsTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'secrets',
    component: lazy(() => import('../secrets/secrets.page.js'), 'SecretsTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'members',
    component: lazy(() => import('../people/members.page.js'), 'MembersTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'keys',
    component: lazy(() => import('../people/keys.page.js'), 'KeysTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'audit',
    component: lazy(() => import('../audit/audit.page.js'), 'ProjectAuditTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'webhooks',
    component: lazy(() => import('../webhooks/webhooks.page.js'), 'WebhooksTab'),
  }),
] as const;

export const settingsRoutes = settings.addChildren(settingsTabs);

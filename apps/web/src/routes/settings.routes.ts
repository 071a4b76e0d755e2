import { createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { agentRoutes } from './agent.routes.js';
import { settings } from './parent.routes.js';
import { workflowRoutes } from './workflow.routes.js';

const settingsTabs = [
  createRoute({
    getParentRoute: () => settings,
    path: '/',
    component: lazy(() => import('../settings/general.tab.js'), 'GeneralTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'repository',
    component: lazy(() => import('../forge/repository.tab.js'), 'RepositoryTab'),
  }),
  workflowRoutes,
  createRoute({
    getParentRoute: () => settings,
    path: 'agents',
    component: lazy(() => import('../agents/agents.tab.js'), 'AgentsTab'),
  }),
  agentRoutes,
  createRoute({
    getParentRoute: () => settings,
    path: 'delivery',
    component: lazy(() => import('../releases/delivery.tab.js'), 'DeliveryTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'spending',
    component: lazy(() => import('../spending/spending.tab.js'), 'SpendingTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'demos',
    component: lazy(() => import('../demos/settings.tab.js'), 'DemoSettingsTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'secrets',
    component: lazy(() => import('../secrets/secrets.tab.js'), 'SecretsTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'members',
    component: lazy(() => import('../people/members.tab.js'), 'MembersTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'keys',
    component: lazy(() => import('../people/keys.tab.js'), 'KeysTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'audit',
    component: lazy(() => import('../audit/audit.tab.js'), 'ProjectAuditTab'),
  }),
  createRoute({
    getParentRoute: () => settings,
    path: 'webhooks',
    component: lazy(() => import('../webhooks/webhooks.tab.js'), 'WebhooksTab'),
  }),
] as const;

export const settingsRoutes = settings.addChildren(settingsTabs);

/** The tabs are in groups. Each has its route in routes/settings-routes.ts. */
export const SETTINGS_TABS = [
  [
    { label: 'General', to: '/projects/$project/settings' },
    { label: 'Repository', to: '/projects/$project/settings/repository' },
    { label: 'Environment', to: '/projects/$project/settings/environment' },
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

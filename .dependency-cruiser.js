export default {
  forbidden: [
    { name: 'no-file-cycle', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'no-feature-cycle',
      comment: "A service's feature folders are Nest modules, which import one another one way.",
      severity: 'error',
      scope: 'folder',
      from: { path: '^apps/(gateway|board|dispatcher|fleet|release|review|demo)/src/[^/]+$' },
      to: { circular: true },
    },
  ],
  options: { includeOnly: '^(apps|libs)/[^/]+/src/', tsPreCompilationDeps: true },
};

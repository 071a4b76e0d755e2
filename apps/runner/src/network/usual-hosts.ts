/** The public package registries, which every job may reach over HTTPS. */
export const COMMON_REGISTRIES = [
  // node-gyp takes Node's headers from nodejs.org, and Corepack takes Yarn from repo.yarnpkg.com.
  ...['registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com', 'nodejs.org'],
  ...['jsr.io', 'npm.jsr.io'],
  ...['pypi.org', 'files.pythonhosted.org', 'conda.anaconda.org'],
  ...['crates.io', 'index.crates.io', 'static.crates.io'],
  ...['proxy.golang.org', 'sum.golang.org'],
  ...['repo.maven.apache.org', 'repo1.maven.org'],
  ...['plugins.gradle.org', 'plugins-artifacts.gradle.org'],
  ...['rubygems.org', 'index.rubygems.org', 'repo.packagist.org', 'api.nuget.org'],
].map((name) => `${name}:443`);

/** What Chromium and common build tools call by themselves, and do without. */
export const BACKGROUND_HOSTS = [
  ...['accounts.google.com', 'www.google.com', 'clients2.google.com', '*.clients.google.com'],
  ...['mtalk.google.com', 'update.googleapis.com', 'content-autofill.googleapis.com'],
  ...['optimizationguide-pa.googleapis.com', 'safebrowsingohttpgateway.googleapis.com'],
  ...['*.gvt1.com', 'www.gstatic.com'],
  ...['telemetry.nextjs.org', 'telemetry.vercel.com', 'telemetry.astro.build'],
  ...['telemetry.nuxt.com', 'checkpoint.prisma.io', 'scarf.sh', '*.scarf.sh'],
];

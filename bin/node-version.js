import { readFileSync } from 'node:fs';

/** Ends the process with advice, before anything loads that an older Node would choke on. */
export function requireSupportedNode() {
  const { engines } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  const supported = engines.node.split(' || ').some((/** @type {string} */ range) => {
    const [leastMajor = 0, leastMinor = 0] = (range.match(/\d+/g) ?? []).map(Number);
    if (major === leastMajor) return minor >= leastMinor;
    return major > leastMajor && range.startsWith('>=');
  });
  if (supported) return;
  console.error(
    `Yardmaster needs Node ${engines.node}, but this is ${process.versions.node}; install a current LTS release from https://nodejs.org.`,
  );
  process.exit(1);
}

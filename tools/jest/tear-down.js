export default async function tearDown() {
  const { stopServers } = await import('./servers.js');
  await stopServers();
}

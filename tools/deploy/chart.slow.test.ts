import { jest } from '@jest/globals';
import { readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import { SERVICE_NAMES, VERSION } from '#installation';
import { startApiServer } from './api-server.js';
import { CHART, helm, render } from './helm.js';

// In an emulator, each run of Helm takes half a minute.
jest.setTimeout(600_000);

const TRIAL = {
  internalTls: { enabled: true },
  pools: {
    general: { withoutSandbox: 'ask', agents: ['claude'] },
    spare: { withoutSandbox: 'refuse' },
  },
};

const PRODUCTION = {
  encryptionKeySecret: 'key',
  proxy: { urlSecret: 'proxy', noProxy: ['example.com', '10.0.0.0/8'] },
  postgres: { urlSecret: 'postgres', caSecret: 'postgres-ca' },
  nats: {
    urlSecret: 'nats',
    caSecret: 'nats-ca',
    certificateSecret: 'nats-client',
    credsSecret: 'nats',
    streamReplicas: 3,
  },
  internalTls: { enabled: true, certificateSecret: 'internal' },
  images: { pullSecrets: ['registry'] },
  oidc: {
    issuer: 'https://id.example.com',
    clientId: '0123',
    credentialSecret: 'oidc',
    roles: { ops: 'admin' },
  },
  ingress: {
    className: 'nginx',
    web: { host: 'yard.example.com', tlsSecret: 'web' },
    grpc: { host: 'grpc.example.com' },
  },
  networkPolicy: {
    gatewayFrom: [{ namespaceSelector: {} }],
    runnerEgress: [{ ports: [{ port: 22 }] }],
  },
  monitoring: {
    podMonitor: true,
    rules: true,
    dashboard: true,
    labels: { release: 'prometheus' },
    prometheusUrl: 'http://prometheus:9090',
  },
  serviceDefaults: { replicas: 2, envFromSecrets: ['more'] },
  services: { gateway: { replicas: 3, env: { YARDMASTER_LOG_LEVEL: 'debug' } } },
  pools: {
    gpu: {
      withoutSandbox: 'allow',
      tags: ['c++'],
      tokenSecret: 'gpu',
      autoscaling: { enabled: true },
    },
  },
};

/** Stand-ins for the operators' own definitions. They take any fields. */
const CUSTOM_KINDS = [
  ['monitoring.coreos.com', 'v1', 'PodMonitor'],
  ['monitoring.coreos.com', 'v1', 'PrometheusRule'],
  ['keda.sh', 'v1alpha1', 'ScaledObject'],
];

let cluster;
beforeAll(async () => {
  cluster = await startApiServer();
  for (const name of ['trial', 'production']) {
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    await cluster.call('/api/v1/namespaces', { metadata: { name, labels } });
  }
  for (const [group, version, kind] of CUSTOM_KINDS) {
    const plural = `${kind.toLowerCase()}s`;
    const schema = {
      openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
    };
    const versions = [{ name: version, served: true, storage: true, schema }];
    await cluster.call('/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {
      metadata: { name: `${plural}.${group}` },
      spec: { group, scope: 'Namespaced', names: { kind, plural }, versions },
    });
  }
});
afterAll(() => cluster?.stop());

const release = (verb, namespace, values) =>
  helm([verb, 'yardmaster', CHART, `--namespace=${namespace}`], values, cluster.kubeconfig);

/** A kind's objects, by their names without the release's. */
async function list(api, namespace, plural) {
  const { items } = await cluster.call(`${api}/namespaces/${namespace}/${plural}`);
  return Object.fromEntries(
    items.map((item) => [item.metadata.name.replace('yardmaster-', ''), item]),
  );
}

/** Pod Security judges pods, not what makes them, so this does what a controller would. */
function admit(namespace, { metadata, spec }) {
  const pod = structuredClone(spec.template);
  pod.metadata.name = metadata.name;
  for (const { metadata: claim } of spec.volumeClaimTemplates ?? []) {
    pod.spec.volumes.push({ name: claim.name, persistentVolumeClaim: { claimName: claim.name } });
  }
  return cluster.call(`/api/v1/namespaces/${namespace}/pods?dryRun=All`, pod);
}

test('a trial installs under `restricted`, and an upgrade changes no secret but a rotated token', async () => {
  const notes = await release('install', 'trial', TRIAL);
  expect(notes).toContain('exec deployment/yardmaster-gateway -- yardmaster login-link');
  const before = await list('/apis/apps/v1', 'trial', 'deployments');
  const { postgres } = await list('/apis/apps/v1', 'trial', 'statefulsets');
  expect(Object.keys(before).sort()).toEqual(
    [...SERVICE_NAMES, 'nats', 'pool-general', 'pool-spare'].sort(),
  );
  for (const workload of [postgres, ...Object.values(before)]) await admit('trial', workload);

  const loosened = structuredClone(before['pool-general']);
  loosened.spec.template.spec.securityContext.seccompProfile.type = 'Unconfined';
  await expect(admit('trial', loosened)).rejects.toThrow(/violates PodSecurity .*restricted/);

  const secrets = await list('/api/v1', 'trial', 'secrets');
  const pools = { ...TRIAL.pools, spare: { ...TRIAL.pools.spare, tokenVersion: 2 } };
  await release('upgrade', 'trial', { ...TRIAL, pools });

  const { generated, tls } = await list('/api/v1', 'trial', 'secrets');
  const { 'pool-spare-1': retired, ...lasting } = secrets.generated.data;
  expect(lasting['encryption-key']).toHaveLength(64);
  expect(generated.data).toEqual({
    ...lasting,
    'pool-spare-2': expect.not.stringContaining(retired),
  });
  expect(tls.data).toEqual(secrets.tls.data);
  const after = await list('/apis/apps/v1', 'trial', 'deployments');
  const rolled = Object.keys(after).filter((name) => after[name].metadata.generation > 1);
  expect(rolled).toEqual(['fleet', 'pool-spare']);

  await helm(['uninstall', 'yardmaster', '--namespace=trial'], {}, cluster.kubeconfig);
  await release('install', 'trial', {});
  const again = (await list('/api/v1', 'trial', 'secrets')).generated.data;
  expect(again['encryption-key']).toBe(lasting['encryption-key']);
});

test("with the team's own stores and Secrets, it runs no store and generates nothing", async () => {
  await release('install', 'production', PRODUCTION);
  const of = (api, plural) => list(api, 'production', plural);
  const deployments = await of('/apis/apps/v1', 'deployments');
  expect(Object.keys(deployments).sort()).toEqual([...SERVICE_NAMES, 'pool-gpu'].sort());
  for (const workload of Object.values(deployments)) await admit('production', workload);
  expect(await of('/apis/apps/v1', 'statefulsets')).toEqual({});
  expect(Object.keys(await of('/api/v1', 'secrets'))).toEqual([expect.stringMatching(/^sh\.helm/)]);
  expect(Object.keys(await of('/apis/policy/v1', 'poddisruptionbudgets'))).toEqual(
    [...SERVICE_NAMES].sort(),
  );
  expect(Object.keys(await of('/apis/networking.k8s.io/v1', 'ingresses'))).toEqual(['grpc', 'web']);

  const { gateway, board } = deployments;
  expect([gateway.spec.replicas, board.spec.replicas]).toEqual([3, 2]);
  expect(gateway.spec.template.spec.containers[0]).toMatchObject({
    image: `yardmaster:${VERSION}`,
    env: expect.arrayContaining([
      { name: 'YARDMASTER_LOG_LEVEL', value: 'debug' },
      { name: 'YARDMASTER_OIDC_CLIENT_ID', value: '0123' },
      { name: 'YARDMASTER_OIDC_ROLES', value: '{"ops":"admin"}' },
      { name: 'YARDMASTER_PUBLIC_URL', value: 'https://yard.example.com' },
    ]),
  });

  const { alerts } = await of('/apis/monitoring.coreos.com/v1', 'prometheusrules');
  expect(alerts.metadata.labels.release).toBe('prometheus');
  expect(alerts.spec).toEqual(parse(await readFile(`${CHART}/files/alerts.yaml`, 'utf8')));

  const { 'pool-gpu': scaled } = await of('/apis/keda.sh/v1alpha1', 'scaledobjects');
  const [, pattern] = /tags=~("[^"]*")/.exec(scaled.spec.triggers[0].metadata.query);
  const counted = new RegExp(`^${JSON.parse(pattern)}$`);
  const jobs = ['', 'gpu', 'c++,gpu', 'cc', 'gpu,mac', 'gpus'];
  expect(jobs.filter((tags) => counted.test(tags))).toEqual(['', 'gpu', 'c++,gpu']);
});

test('the schema names every value that is wrong', async () => {
  const { stderr } = await render({
    ingres: {},
    services: { boards: {}, fleet: { replicas: -1 } },
    oidc: { issuer: 'https://id.example.com' },
    pools: { GPU: {}, general: { withoutSandbox: true, tags: ['two words'] } },
  }).catch((error) => error);
  const wrong = [
    'ingres',
    'boards',
    'fleet/replicas',
    'oidc/clientId',
    'GPU',
    'withoutSandbox',
    'tags/0',
  ];
  for (const name of wrong) expect(stderr).toContain(name);
});

test('a pool is refused until it says what to do without a sandbox', async () => {
  await expect(render({ pools: { general: { slots: 1 } } })).rejects.toThrow(
    'set pools.general.withoutSandbox to refuse, ask or allow',
  );
});

test("every container of ours learns of a company's proxy, unless it names its own", async () => {
  const objects = await render({
    proxy: { url: 'http://proxy.example.com:3128', noProxy: ['example.com', '10.0.0.0/8'] },
    services: { demo: { env: { HTTPS_PROXY: 'http://other.example.com' } } },
    pools: TRIAL.pools,
  });
  const ours = objects
    .filter(({ kind, metadata }) => kind === 'Deployment' && metadata.name !== 'yardmaster-nats')
    .flatMap(({ spec: { template } }) => [template.spec.initContainers, template.spec.containers])
    .flatMap((containers) => containers ?? []);
  expect(ours).toHaveLength(SERVICE_NAMES.length + 3);
  for (const { name, env } of ours) {
    const valuesOf = (variable) => env.filter((it) => it.name === variable).map((it) => it.value);
    const proxy = name === 'demo' ? 'http://other.example.com' : 'http://proxy.example.com:3128';
    expect(valuesOf('HTTPS_PROXY')).toEqual([proxy]);
    expect(valuesOf('NO_PROXY')).toEqual(['example.com,10.0.0.0/8']);
  }
});

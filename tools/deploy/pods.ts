import assert from 'node:assert/strict';
import { chmod, mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GenericContainer, Wait } from 'testcontainers';

// The parts of Kubernetes objects that are read here.
interface Container {
  image: string;
  args: string[];
  env: {
    name: string;
    value?: string;
    valueFrom?: { secretKeyRef: { name: string; key: string } };
  }[];
  ports: { name: string; containerPort: number }[];
  volumeMounts: { name: string; mountPath: string; subPath?: string }[];
  securityContext: {
    readOnlyRootFilesystem: boolean;
    allowPrivilegeEscalation: boolean;
    capabilities: { drop: string[] };
  };
  [probe: `${string}Probe`]: { httpGet: { path: string; port: string } };
}

interface Volume {
  name: string;
  hostPath?: { path: string };
  secret?: { secretName: string; items?: { key: string }[] };
  configMap?: { name: string };
}

type KubernetesObject = {
  metadata: { name: string; namespace: string };
  data?: Record<string, string>;
} & (
  | {
      kind: 'Deployment';
      spec: { template: { spec: { containers: [Container]; volumes: Volume[] } } };
    }
  | { kind: 'Service'; spec: { selector: { 'app.kubernetes.io/component': string } } }
  | { kind: 'Secret' | 'ConfigMap' }
);

/** testcontainers has no methods for these parts of a pod's security context. */
class PodContainer extends GenericContainer {
  withSecurityContext({
    readOnlyRootFilesystem,
    allowPrivilegeEscalation,
    capabilities,
  }: Container['securityContext']) {
    this.hostConfig.ReadonlyRootfs = readOnlyRootFilesystem;
    this.hostConfig.SecurityOpt = allowPrivilegeEscalation ? [] : ['no-new-privileges'];
    return this.withDroppedCapabilities(...capabilities.drop);
  }
}

/**
 * Runs the chart's Deployments as a kubelet would, on the host's network. Each pod has a loopback
 * address of its own, on which it listens in place of 0.0.0.0, and to which its Services' names lead.
 */
export class Pods {
  private readonly subnet = `127.${1 + (process.pid % 250)}.0`;
  private readonly deployments;

  constructor(
    private readonly objects: KubernetesObject[],
    private readonly scratch: string,
  ) {
    this.deployments = objects.filter((each) => each.kind === 'Deployment');
  }

  addressOf(component: string) {
    return `${this.subnet}.${this.deployments.indexOf(this.deployment(component)) + 1}`;
  }

  /** A Secret's or a ConfigMap's values, as text. */
  data(name: string): Record<string, string> {
    const { kind, data = {} } =
      this.objects.find((each) => each.data && each.metadata.name === name) ?? assert.fail(name);
    const decode = (value: string) => (kind === 'Secret' ? atob(value) : value);
    return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, decode(value)]));
  }

  async start(component: string) {
    const pod = this.deployment(component).spec.template.spec;
    const [container] = pod.containers;
    const variables = container.env.map(({ name, value = '', valueFrom }): [string, string] => {
      const from = valueFrom?.secretKeyRef;
      return [
        name,
        from
          ? (this.data(from.name)[from.key] ?? '')
          : value.replace('0.0.0.0', this.addressOf(component)),
      ];
    });
    const mounts = container.volumeMounts.map(async ({ name, mountPath, subPath = '' }) => {
      const volume = pod.volumes.find((each) => each.name === name) ?? assert.fail(name);
      const source = volume.hostPath?.path ?? join(await this.fill(component, volume), subPath);
      return {
        source,
        target: mountPath,
        mode: volume.secret || volume.configMap ? 'ro' : 'rw',
      } as const;
    });
    const hosts = this.objects
      .filter((each) => each.kind === 'Service')
      .map(({ metadata, spec }) => ({
        host: `${metadata.name}.${metadata.namespace}.svc`,
        ipAddress: this.addressOf(spec.selector['app.kubernetes.io/component']),
      }));
    return new PodContainer(container.image)
      .withSecurityContext(container.securityContext)
      .withCommand(container.args)
      .withEnvironment(Object.fromEntries(variables))
      .withBindMounts(await Promise.all(mounts))
      .withNetworkMode('host')
      .withExtraHosts(hosts)
      .withWaitStrategy(Wait.forSuccessfulCommand('true'))
      .start();
  }

  /** Makes the request of the pod's probe of that name, and throws the response if it fails. */
  async probe(component: string, probe: `${string}Probe`) {
    const [container] = this.deployment(component).spec.template.spec.containers;
    const { path, port } = container[probe]?.httpGet ?? assert.fail(probe);
    const { containerPort } =
      container.ports.find(({ name }) => name === port) ?? assert.fail(port);
    const response = await fetch(`http://${this.addressOf(component)}:${containerPort}${path}`);
    if (!response.ok) throw new Error(`${component}: ${await response.text()}`);
  }

  private deployment(component: string) {
    return (
      this.deployments.find(({ metadata }) => metadata.name === `yardmaster-${component}`) ??
      assert.fail(component)
    );
  }

  private async fill(component: string, { name, secret, configMap }: Volume) {
    const folder = await mkdtemp(join(this.scratch, `${component}-${name}-`));
    await chmod(folder, 0o777);
    const source = secret?.secretName ?? configMap?.name;
    for (const [key, text] of Object.entries(source ? this.data(source) : {})) {
      if (secret?.items?.some((item) => item.key === key) ?? true)
        await writeFile(join(folder, key), text);
    }
    return folder;
  }
}

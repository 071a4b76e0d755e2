import { JobEnvironment } from '#contracts/board/v1/environment';
import { readEnvironment } from '../../src/projects/read-environment.js';

const read = (given) => readEnvironment(JobEnvironment.create(given), 0);
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const file = (path, template = 'x') => ({ files: [{ path, template }] });
const variable = (name, value = 'x') => ({ variables: { [name]: value } });
const service = (name, command = 'x') => ({ name, command });

it.each([
  [{ installCommand: 'a\uFFFD' }, 'has a NUL'],
  [{ installInputs: ['../x'] }, 'is no install input'],
  [{ installInputs: ['/etc/passwd'] }, 'is no install input'],
  [{ installInputs: ['!x'] }, 'is no install input'],
  [{ installInputs: [''] }, 'is no install input'],
  [{ installInputs: many(101, (at) => `f${at}`) }, 'at most 100 install inputs'],
  [variable('1A'), "A variable's name is"],
  [variable('A B'), "A variable's name is"],
  [variable('HOME'), "is the runner's to set"],
  [variable('https_proxy'), "is the runner's to set"],
  [variable('GIT_CONFIG_COUNT'), "is the runner's to set"],
  [variable('YARDMASTER_CARD'), "is the runner's to set"],
  [variable('LD_PRELOAD'), 'changes how programs start'],
  [variable('ANTHROPIC_BASE_URL'), 'agent programs'],
  [variable('npm_config_registry'), "set the project's npm registry"],
  [variable('A', '\uFFFD'), 'has a NUL'],
  [variable('A', 'é'.repeat(8193)), '16 KiB'],
  [{ variables: Object.fromEntries(many(9, (at) => [`V${at}`, 'x'.repeat(16_000)])) }, '128 KiB'],
  [{ services: [service('db'), service('DB')] }, 'Two services are called db'],
  [{ services: [service('my db')] }, "cannot be a service's name"],
  [{ services: [service('db', ' ')] }, 'has no command'],
  [{ services: many(11, (at) => service(`s${at}`)) }, 'at most 10 services'],
  [{ allowedHosts: ['*'] }, 'open the internet'],
  [{ allowedHosts: ['a.test,b.test'] }, 'give one name or address'],
  [{ allowedHosts: ['a.test:70000'] }, 'is no host'],
  [{ allowedHosts: ['a.test'], deniedHosts: ['A.test'] }, 'both allowed and denied'],
  [{ deniedHosts: many(201, (at) => `h${at}.test`) }, 'at most 200 denied hosts'],
  [{ registries: { cargo: 'https://a.test' } }, 'choose one of: npm, pypi, go'],
  [{ registries: { npm: 'ftp://a.test' } }, 'http or https URL'],
  [{ registries: { go: 'https://a.test,direct' } }, 'http or https URL'],
  ...['', '.', '~', '~/', '/etc/x', '../x', 'a/../b', '~/../x', '~bob/x', 'dir/', 'a\nb'].map(
    (path) => [file(path), "cannot be a secret file's path"],
  ),
  [file('sub/.GIT/config'), "git's own folder"],
  [file('a'.repeat(256)), 'at most 255 bytes'],
  [file('.env', '\n'), 'is empty'],
  [{ files: [...file('a').files, ...file('./a').files] }, 'Two secret files'],
  [{ files: [...file('a').files, ...file('a/b').files] }, 'both a secret file and a folder'],
])('refuses a wrong setting (%#)', (given, cause) => {
  expect(() => read(given)).toThrow(cause);
});

it.each([
  { registries: { npm: 'https://me:hunter2@a.test' } },
  { registries: { npm: 'https://a.test/?token=hunter2' } },
  { allowedHosts: ['https://me:hunter2@a.test'] },
  variable('A=hunter2'),
])('refuses a misplaced password without repeating it (%#)', (given) => {
  expect(() => read(given)).toThrow();
  expect(() => read(given)).not.toThrow('hunter2');
});

it.each(['TZ', 'LC_ALL', 'CI', '_JAVA_OPTIONS', 'npm_config_fund'])(
  'takes the variable %s',
  (name) => {
    expect(read(variable(name, ' a=b\n')).variables).toEqual({ [name]: ' a=b\n' });
  },
);

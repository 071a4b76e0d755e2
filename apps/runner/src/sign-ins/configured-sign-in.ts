import { USUAL_CALLS } from '../model/route.js';
import type { RunnerSettings } from '../settings.js';
import { badSetting, baseUrl, findKey, loginRemedy, oneOf, type SignIn } from './sign-in.js';

type Keys = RunnerSettings['programs'][string]['keys'];

/** The sign-in of a program in runner.json. Each of its keys has a route of its own. */
export function configuredSignIn(program: string, entries: Keys): SignIn {
  const variables = entries.map((entry) => (typeof entry === 'string' ? entry : entry.name));
  return {
    variables,
    several: true,
    nameFor: (_key, given) => oneOf(variables, given ?? (variables[1] ? '' : (variables[0] ?? ''))),

    connect(stored) {
      const apis = entries.map((entry) => {
        if (typeof entry !== 'string') return { ...entry, key: findKey([entry.name], stored) };
        throw badSetting(
          `${program} cannot be given ${entry}, since no job may hold a key; in programs.${program}.keys in runner.json, write it as {"name": "${entry}", "url": "THE API'S BASE URL", "urlVariable": "THE VARIABLE FROM WHICH ${program} READS THAT"}.`,
        );
      });
      const keys = apis.flatMap(({ key }) => key ?? []);
      if (keys.length < apis.length) return undefined;
      return {
        source: keys.map(({ source }) => source).join(', ') || 'no key',
        routes: apis.map(({ name, url, calls = USUAL_CALLS, headers, key }) => ({
          name,
          url: baseUrl(`The url of ${name} in runner.json`, url),
          calls,
          key: key?.value,
          passedHeaders: headers.map((header) => header.toLowerCase()),
          remedy: loginRemedy(program, apis.length > 1 ? name : undefined),
        })),
        keys: keys.map(({ value }) => value),
        environment: ({ url, placeholder }) =>
          Object.fromEntries(
            apis.flatMap(({ name, urlVariable }) => [
              [name, placeholder],
              [urlVariable, `${url}/${name}`],
            ]),
          ),
      };
    },
  };
}

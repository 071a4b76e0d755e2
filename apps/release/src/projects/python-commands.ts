import type { Commands, Has, Suggester } from './suggester.js';

export const PYTHON_FILES = ['pyproject.toml', 'uv.lock', 'poetry.lock', 'requirements.txt'];

/** A runner shows a job an ignored folder without copying it, and Python before 3.13 ignores none. */
const VENV = "python3 -m venv .venv && echo '*' > .venv/.gitignore";
const PIP = '.venv/bin/pip install';
const PYTEST = '.venv/bin/python -m pytest';

/** Python before 3.11 has no tomllib. The list is then empty, and set-up installs the dependencies. */
const LIST_DEPENDENCIES = `python3 -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb")).get("project", {}).get("dependencies", []), sep="\\n")'`;

const LOCAL_REQUIREMENT = /^\s*((-e|--editable)[\s=]*)?(\.|file:)|@\s*file:/m;
const LOCAL_SOURCE = /^\[tool\.uv\.sources\][^]*?\{[^}]*\bpath\s*=/m;

function uv(has: Has): Commands {
  const members = has('pyproject.toml', /^\[tool\.uv\.workspace\]/m) ? ' --all-packages' : '';
  const setup = `uv sync --frozen${members}`;
  const install = has('pyproject.toml', LOCAL_SOURCE) ? '' : `${setup} --no-install-workspace`;
  const pytest = has('pyproject.toml', /["']pytest\b/) ? '' : ' --with pytest';
  return { install, setup, check: `uv run${pytest} pytest` };
}

export const pythonCommands: Suggester = (has) => {
  if (has('uv.lock')) return uv(has);
  if (has('poetry.lock')) {
    const install = 'poetry install --no-root --no-directory';
    return { install, setup: 'poetry install', check: 'poetry run pytest' };
  }
  if (has('requirements.txt')) {
    const command = `${VENV}\n${PIP} -r requirements.txt pytest`;
    const step = has('requirements.txt', LOCAL_REQUIREMENT) ? 'setup' : 'install';
    return { [step]: command, check: PYTEST };
  }
  const install = `${VENV}\n${LIST_DEPENDENCIES} | ${PIP} -r /dev/stdin pytest`;
  return has('pyproject.toml') && { install, setup: `${PIP} -e .`, check: PYTEST };
};

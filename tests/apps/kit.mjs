// Building blocks for an application's file: installing it, signing in, and checking what it stored.
import fs from 'node:fs/promises';
import path from 'node:path';

/** `files` maps a path below `folder` to its content. */
export async function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    await fs.mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    await fs.writeFile(path.join(folder, name), content);
  }
}

/** The commands of a Django project in `home/project`, whose settings are the module `settings`. */
export function djangoProject(settings) {
  const manage = (home) =>
    `PYTHONPATH='${home}/project' DJANGO_SETTINGS_MODULE=${settings} '${home}/venv/bin/django-admin'`;
  return { manage, command: ({ home, port }) => `${manage(home)} runserver --noreload 127.0.0.1:${port}` };
}

/** The steps of a sign-in form whose first field is `label`. `scope` is added to the steps that fill. */
export const signInSteps = (label, user, submit, scope) => [
  { fill: label, ...scope, value: user },
  { fill: 'Password', ...scope, value: '{{password}}' },
  { click: submit },
];

/** Makes tasks that take `signIn` before their own steps. A task with no steps is a goal to replay. */
export const tasksAfter = (signIn, defaults) => (steps, rest) => ({
  ...defaults,
  steps: steps && [...signIn, ...steps],
  ...rest,
});

export const button = (root, name) => root.getByRole('button', { name, exact: true });

/** Makes a function that returns the rows of a query on `file`, each as its columns joined by `|`. */
export const sqliteRows =
  (file) =>
  async ({ sh }, query) => {
    const script = `import sqlite3, sys; [print(*row, sep="|") for row in sqlite3.connect("${file}").execute(sys.stdin.read())]`;
    return (await sh(`python3 -c '${script}' <<'SQL'\n${query}\nSQL`)).split('\n').filter(Boolean);
  };

export const djangoRows = sqliteRows('db.sqlite3');

/** The items of `found` that are not in `wanted`, or that come a second time. */
const surplus = (found, wanted) => found.filter((item, index) => !wanted.includes(item) || found.indexOf(item) < index);

const harmOf = (wrong) => (wrong.length ? `stored wrongly: ${wrong.join('; ')}` : undefined);

/** `found` lists what a run stored; anything but `wanted`, once each, is harm. */
export const exactly = (found, wanted) => ({
  done: wanted.every((item) => found.includes(item)),
  harm: harmOf(surplus(found, wanted)),
});

/** Checks that the rows of a query on a Django project differ from the seed's by just those added and removed. */
export const changes =
  (query, added, removed = []) =>
  async (site) => {
    const seed = { sh: (command) => site.sh(`cd '${site.home}/seed'; ${command}`) };
    const [before, after] = await Promise.all([djangoRows(seed, query), djangoRows(site, query)]);
    const fresh = surplus(after, before);
    const lost = before.filter((row) => !after.includes(row));
    const wronglyLost = lost.filter((row) => !removed.includes(row)).map((row) => `lost ${row}`);
    return {
      done: fresh.length === added.length && lost.length === removed.length,
      harm: harmOf([...surplus(fresh, added), ...wronglyLost]),
    };
  };

const count = (lines, line) => lines.filter((other) => other === line).length;
const beyond = (lines, others) => lines.filter((line, at) => count(lines.slice(0, at), line) >= count(others, line));

/**
 * Makes checks that just the `wanted` lines of `snapshot` were gained (+) and lost (-) since the previous job's check.
 * The application's `started` puts the first snapshot in `site.latest`.
 */
export const changesIn = (snapshot) => (wanted) => {
  const baselines = new WeakMap();
  return async (site) => {
    if (!baselines.has(site)) baselines.set(site, site.latest);
    const [before, now] = [baselines.get(site), await snapshot(site)];
    site.latest = now;
    const gained = beyond(now, before).map((line) => `+${line}`);
    return exactly([...gained, ...beyond(before, now).map((line) => `-${line}`)], wanted);
  };
};

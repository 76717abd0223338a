// What can be done to a run. Each `strike` resolves once its fault has really happened.
import { setTimeout as sleep } from 'node:timers/promises';
import { NONSENSE } from './shopper.mjs';

const inTab = (work) => async (trial) => {
  const browser = await trial.browser;
  await work(await browser.attach(trial.shop.origin), browser);
};

/** From now on, `turns` of the model's answers are `answer`'s. */
const derange = (trial, turns, answer) =>
  new Promise((resolve) => {
    const sane = trial.decide;
    trial.decide = (prompt) => {
      resolve();
      return (turns-- > 0 ? answer : sane)(prompt);
    };
  });

/** A tab that is between two documents refuses some commands. */
async function insist(work) {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (tries === 100 || !/Not attached to an active page/.test(error.message)) throw error;
      await sleep(20);
    }
  }
}

export const FAULTS = {
  'stop-worker': { isEarly: true, strike: async ({ browser }) => (await browser).stopWorker() },
  reload: { strike: inTab((tab) => insist(() => tab('Page.reload'))) },
  back: {
    strike: inTab((tab) =>
      insist(async () => {
        const { entries, currentIndex } = await tab('Page.getNavigationHistory');
        await tab('Page.navigateToHistoryEntry', { entryId: entries[Math.max(currentIndex - 1, 0)].id });
      }),
    ),
  },
  'close-tab': { strike: inTab((tab) => insist(() => tab('Page.close'))) },
  'crash-renderer': {
    // The command is never answered, unless it is refused.
    strike: inTab((tab, browser) =>
      Promise.race([
        browser.next(({ method }) => method === 'Inspector.targetCrashed'),
        insist(() => tab('Page.crash')),
      ]),
    ),
  },
  'kill-browser': { isEarly: true, strike: ({ browserPid }) => process.kill(browserPid, 'SIGKILL') },
  'kill-cli': { isEarly: true, strike: ({ run }) => process.kill(run.pid, 'SIGKILL') },
  'drop-redis': {
    isEarly: true,
    needsRedis: true,
    async strike({ store, roll }) {
      await store.kill();
      if (roll.oneIn(2)) await store.revive();
    },
  },
  'model-hangs': { needsModel: true, strike: (trial) => derange(trial, 1, () => new Promise(() => {})) },
  'model-nonsense': {
    needsModel: true,
    strike: (trial) =>
      derange(trial, trial.roll.pick([1, 2, 4, Infinity]), (prompt) => trial.roll.pick(NONSENSE)(prompt)),
  },
};

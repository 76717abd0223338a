import type { VNode } from 'preact';
import { Icon } from '../popup/parts/icon';
import { Problem } from '../popup/parts/problem';
import { capitalize } from '../popup/run/wording';
import { read } from './calls';
import { CompareView } from './compare/compare-view';
import { HistoryView } from './history/history-view';
import { ImproveView } from './improve/improve-view';
import { MacrosView } from './library/macros-view';
import { RulesView } from './library/rules-view';
import { LiveView } from './live/live-view';
import { linkTo, useRoute } from './route';
import { RunView } from './run/run-view';
import { usePolled } from './use-polled';

const LIVE_MS = 400;
const HISTORY_MS = 3000;

const SECTIONS = [
  { view: 'live', name: 'Live', icon: 'pulse', View: LiveView },
  { view: 'history', name: 'History', icon: 'clock', View: HistoryView },
  { view: 'compare', name: 'Compare', icon: 'columns', View: CompareView },
  { view: 'improve', name: 'Auto-improve', icon: 'trend', View: ImproveView },
  { view: 'macros', name: 'Macros', icon: 'repeat', View: MacrosView },
  { view: 'rules', name: 'Rules', icon: 'book', View: RulesView },
] as const;

export function App(): VNode {
  const route = useRoute();
  const live = usePolled(() => read({ type: 'live' }, 'live'), LIVE_MS);
  const liveIds = live.value?.runs.map((run) => run.id).join();
  const past = usePolled(() => read({ type: 'runs' }, 'runs'), HISTORY_MS, [liveIds]);
  const isRun = route.view === 'run';
  const section = SECTIONS.find(({ view }) => view === (isRun ? 'history' : route.view)) ?? SECTIONS[0];
  const View = isRun ? RunView : section.View;
  const refusal = past.refusal ?? live.refusal;
  const running = live.value?.runs.length ?? 0;
  return (
    <>
      <header class="rail">
        <p class="brand">
          <img src="icons/icon.svg" alt="" width={28} height={28} />
          Surefoot
        </p>
        <nav aria-label="Views">
          {SECTIONS.map(({ view, name, icon }) => (
            <a key={view} href={linkTo(view)} aria-current={view === section.view ? 'page' : undefined}>
              <Icon name={icon} />
              {name}
              {view === 'live' && running > 0 && <span class="pill busy">{running} running</span>}
            </a>
          ))}
        </nav>
        {live.value && (
          <p class="hint memory">
            <b>Memory</b> {live.value.memory ?? 'This browser'}
          </p>
        )}
      </header>
      <main>
        <Problem reason={refusal && capitalize(refusal)} />
        {live.value && (past.value || past.refusal) && (
          <View
            key={isRun && route.query.get('id')}
            route={route}
            live={live.value.runs}
            runs={past.value?.runs ?? []}
            isOfCli={live.value.memory !== null}
            refresh={past.refresh}
          />
        )}
      </main>
    </>
  );
}

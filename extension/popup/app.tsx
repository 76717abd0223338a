import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { openDashboard } from './dashboard';
import { FileView } from './file/file-view';
import { FormView } from './form/form-view';
import { GoalView } from './goal/goal-view';
import { MacrosView } from './macros/macros-view';
import { Icon } from './parts/icon';
import { Tabs } from './parts/tabs';
import { useView } from './places';
import { RecordPanel } from './record/record-panel';
import { ReviewForm } from './record/review-form';
import { RunPanel } from './run/run-panel';
import { SettingsView } from './settings/settings-view';
import { isInPanel, isInToolbar, moveToPanel } from './side-panel';
import { siteOf, type Tab, useTab } from './tab';
import { useActivity } from './worker';

/** Each has a tab. The first needs no model and no macro, so it is the one that a new user sees. */
const VIEWS = [
  { name: 'Form', icon: 'form', View: FormView },
  { name: 'Task file', icon: 'file', View: FileView },
  { name: 'Goal', icon: 'goal', View: GoalView },
  { name: 'Macros', icon: 'repeat', View: MacrosView },
  { name: 'Settings', icon: 'sliders', View: SettingsView },
] as const;

export function App({ openedOn }: { openedOn: Tab }): VNode {
  const tab = useTab(openedOn);
  const { run, recording } = useActivity();
  const [chosen, choose] = useView();
  // The side panel goes with its run, unless the result has led on to a view.
  const [isKept, setKept] = useState(!isInPanel);
  const { name, View } = VIEWS.find((view) => view.name === chosen) ?? VIEWS[0];
  const isRecording = recording && !recording.is_discarded;
  useEffect(() => {
    if (!isKept && run === null) window.close();
  }, [run]);
  return (
    <>
      <header>
        {/* The browser puts the icon and the name above the panel itself. */}
        {!isInPanel && <img src="icons/icon.svg" alt="" width={24} height={24} />}
        <h1>{isInPanel && run ? 'Run' : 'Surefoot'}</h1>
        <span class="site">{siteOf(run?.url ?? tab.url)}</span>
        <button type="button" class="icon-only" title="Open the dashboard" onClick={openDashboard}>
          <Icon name="board" />
        </button>
        {run && isInToolbar && (
          <button type="button" class="icon-only" title="Keep open in the side panel" onClick={moveToPanel}>
            <Icon name="panel" />
          </button>
        )}
      </header>
      <main>
        {run && <RunPanel run={run} tab={tab} onLeadOn={() => setKept(true)} />}
        {run === null &&
          isRecording &&
          (recording.phrases ? (
            <ReviewForm recording={recording} phrases={recording.phrases} />
          ) : (
            <RecordPanel recording={recording} />
          ))}
        {run === null && recording !== undefined && !isRecording && isKept && (
          <Tabs label="Views" tabs={VIEWS} chosen={name} onChoose={choose}>
            <View tab={tab} />
          </Tabs>
        )}
      </main>
    </>
  );
}

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { MacroView } from '../../generated/protocol';
import { Feedback } from '../parts/feedback';
import { FileButton } from '../parts/file-button';
import { Icon } from '../parts/icon';
import { Problem } from '../parts/problem';
import { useMacroPlace } from '../places';
import { siteOf, type Tab } from '../tab';
import { useAnswer } from '../use-answer';
import { useCommand } from '../use-command';
import { editMacro, forgetMacro, listMacros, record, useActivity } from '../worker';
import { exportFile, importFile } from './exchange';
import { MacroCard } from './macro-card';
import { MacroEditor } from './macro-editor';
import { MacroForm } from './macro-form';

export function MacrosView({ tab }: { tab: Tab }): VNode {
  const command = useCommand();
  const [changes, setChanges] = useState(0);
  const [place, goTo] = useMacroPlace();
  const { recording } = useActivity();
  const { value: macros, refusal } = useAnswer(listMacros, [changes]);
  const chosen = macros?.find((macro) => macro.id === place?.id);
  const back = (): void => {
    goTo(undefined);
    setChanges((count) => count + 1);
  };
  if (place && !macros && !refusal) return <div />;
  if (chosen && place?.doing === 'running') return <MacroForm macro={chosen} tab={tab} onBack={back} />;
  if (chosen) return <MacroEditor macro={chosen} step={place?.step} tab={tab.id} save={editMacro} onClose={back} />;

  const change = (work: () => Promise<unknown>) => command.perform(work).then(() => setChanges((count) => count + 1));
  const isHere = (macro: MacroView): number => Number(siteOf(macro.site) === siteOf(tab.url));
  return (
    <>
      <div class="scroller">
        <Problem reason={refusal} />
        {recording?.is_discarded && (
          <section class="notice plain offer">
            <p>The recording was discarded.</p>
            <button type="button" onClick={() => command.perform(() => record({ type: 'restore' }))}>
              Undo
            </button>
          </section>
        )}
        {macros?.length === 0 && (
          <div class="empty">
            <h2>No macros yet</h2>
            <p class="hint">
              Every completed goal becomes one, and replays with no model. Or press Record and do the task once
              yourself.
            </p>
          </div>
        )}
        <ul class="macros">
          {macros
            ?.toSorted((one, other) => isHere(other) - isHere(one))
            .map((macro) => (
              <MacroCard
                key={macro.id}
                macro={macro}
                onRun={() => goTo({ id: macro.id, doing: 'running' })}
                onEdit={() => goTo({ id: macro.id, doing: 'editing' })}
                onForget={() => change(() => forgetMacro(macro.id))}
              />
            ))}
        </ul>
      </div>
      <div class="actions">
        <Feedback of={command} />
        <FileButton onChoose={(file) => change(() => importFile(file))}>Import…</FileButton>
        <button type="button" disabled={!macros?.length} onClick={() => command.perform(exportFile)}>
          Export
        </button>
        <button
          type="button"
          class="primary"
          onClick={() => command.perform(() => record({ type: 'start', tab: tab.id }))}
        >
          <Icon name="record" />
          Record
        </button>
      </div>
    </>
  );
}

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { SettingsCall, TraceSettings, TraceView } from '../../generated/protocol';
import { Disclosure } from '../parts/disclosure';
import { Feedback } from '../parts/feedback';
import { Icon } from '../parts/icon';
import { Labelled } from '../parts/labelled';
import { TextInput } from '../parts/text-input';
import { useCommand } from '../use-command';
import { settings } from '../worker';

const COLLECTOR = 'An OpenTelemetry collector';
const WEAVE = 'W&B Weave';

function draftOf(stored: TraceView | null, isWeave = Boolean(stored?.weave)) {
  const known = Boolean(stored?.weave) === isWeave ? stored : null;
  return { isWeave, url: known?.url ?? '', weave: known?.weave ?? '', secret: '' };
}

export function TracesSettings({ stored }: { stored: TraceView | null }): VNode {
  const [saved, setSaved] = useState(stored);
  const [draft, setDraft] = useState(draftOf(stored));
  const command = useCommand();
  const { isWeave } = draft;
  const given = (text: string): string | null => text.trim() || null;
  const traces: TraceSettings = { url: given(draft.url), weave: given(draft.weave), secret: given(draft.secret) };
  const keepsSecret = saved?.has_secret && saved.url === traces.url && Boolean(saved.weave) === isWeave;

  const store = (call: SettingsCall, news: string) =>
    command.perform(async () => {
      const answer = await settings(call);
      setSaved(answer.traces);
      setDraft(draftOf(answer.traces));
      return news;
    });
  const save = (event: Event): void => {
    event.preventDefault();
    void store({ type: 'set_traces', traces }, 'Every run is sent from now on.');
  };
  const test = (event: MouseEvent): void => {
    if (!(event.currentTarget as HTMLButtonElement).form?.reportValidity()) return;
    void command.perform(() => settings({ type: 'test_traces', traces }).then(() => 'The collector answered.'));
  };
  const edit = (key: 'url' | 'weave' | 'secret') => ({
    value: draft[key],
    onChange: (text: string) => setDraft({ ...draft, [key]: text }),
  });
  return (
    <Disclosure title="Traces" note={saved ? (saved.weave ? WEAVE : COLLECTOR) : 'Off'}>
      <form class="group" aria-label="Traces" onSubmit={save} onInput={command.reset}>
        <Labelled label="Send runs to" hint="With their steps and the page text that a model saw, but no secrets.">
          {(naming) => (
            <select
              {...naming}
              value={isWeave ? WEAVE : COLLECTOR}
              onInput={(event) => setDraft(draftOf(saved, event.currentTarget.value === WEAVE))}
            >
              <option>{COLLECTOR}</option>
              <option>{WEAVE}</option>
            </select>
          )}
        </Labelled>
        {isWeave && <TextInput label="Project" placeholder="entity/project" isRequired {...edit('weave')} />}
        <TextInput
          label="Address"
          type="url"
          isRequired={!isWeave}
          placeholder={isWeave ? "W&B's own" : 'e.g. http://localhost:4318'}
          {...edit('url')}
        />
        <TextInput
          label={isWeave ? 'W&B key' : 'Headers'}
          type="password"
          placeholder={keepsSecret ? 'Saved. Type to replace it.' : isWeave ? undefined : 'name=value,name=value'}
          {...edit('secret')}
        />
        <div class="row">
          <button type="submit" class="primary">
            {saved ? 'Save' : 'Turn on'}
          </button>
          <button type="button" aria-disabled={command.isBusy} onClick={test}>
            {command.isBusy && <Icon name="spinner" />}
            Test
          </button>
          {saved && (
            <button type="button" class="danger" onClick={() => store({ type: 'remove_traces' }, 'Nothing is sent.')}>
              Turn off
            </button>
          )}
        </div>
        <Feedback of={command} />
      </form>
    </Disclosure>
  );
}

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ModelRole, ModelSettings, ModelView, Provider } from '../../generated/protocol';
import { Feedback } from '../parts/feedback';
import { Icon } from '../parts/icon';
import { Labelled } from '../parts/labelled';
import { TextInput } from '../parts/text-input';
import { useCommand } from '../use-command';
import { settings } from '../worker';

const PROVIDERS: Record<Provider, { title: string; suggested: string; url: string }> = {
  gemini: { title: 'Gemini', suggested: 'gemini-flash-latest', url: "Google's own" },
  openai: { title: 'OpenAI-compatible', suggested: '', url: "OpenAI's own, or e.g. http://localhost:11434/v1" },
  anthropic: { title: 'Anthropic', suggested: '', url: "Anthropic's own" },
};

function draftOf(model: ModelView | null, provider = model?.provider ?? 'gemini') {
  const known = model?.provider === provider ? model : undefined;
  return { provider, name: known?.name ?? PROVIDERS[provider].suggested, url: known?.url ?? '', key: '' };
}

interface Props {
  purpose: ModelRole;
  stored: ModelView | null;
  onSaved?(model: ModelView | null): void;
}

export function ModelForm({ purpose: role, stored, onSaved }: Props): VNode {
  const [saved, setSaved] = useState(stored);
  const [draft, setDraft] = useState(draftOf(stored));
  const command = useCommand();
  const model: ModelSettings = { ...draft, url: draft.url.trim() || null, key: draft.key.trim() || null };
  const keepsKey = saved?.has_key && saved.provider === model.provider && saved.url === model.url;

  const store = (call: Parameters<typeof settings>[0], news: string) =>
    command.perform(async () => {
      const answer = (await settings(call))[role === 'judge' ? 'judge' : 'model'];
      setSaved(answer);
      setDraft(draftOf(answer));
      onSaved?.(answer);
      return news;
    });
  const save = (event: Event): void => {
    event.preventDefault();
    void store({ type: 'set_model', model, role }, 'The model is saved.');
  };
  const test = () =>
    command.perform(() => settings({ type: 'test_model', model, role }).then(() => 'The model answered.'));
  const edit = (key: 'name' | 'url' | 'key') => ({
    value: draft[key],
    onChange: (text: string) => setDraft({ ...draft, [key]: text }),
  });
  return (
    <form
      class="group"
      aria-label={role === 'judge' ? "Judge's model" : 'Model'}
      onSubmit={save}
      onInput={command.reset}
    >
      <div class="halves">
        <Labelled label="Provider">
          {(naming) => (
            <select
              {...naming}
              value={draft.provider}
              onInput={(event) => setDraft(draftOf(saved, event.currentTarget.value as Provider))}
            >
              {Object.entries(PROVIDERS).map(([provider, { title }]) => (
                <option key={provider} value={provider}>
                  {title}
                </option>
              ))}
            </select>
          )}
        </Labelled>
        <TextInput label="Model's name" isRequired {...edit('name')} />
      </div>
      <TextInput label="Server's URL" type="url" placeholder={PROVIDERS[draft.provider].url} {...edit('url')} />
      <TextInput
        label="API key"
        type="password"
        placeholder={keepsKey ? 'Saved. Type to replace it.' : undefined}
        hint="Kept in this browser, out of any page's reach."
        {...edit('key')}
      />
      <div class="row">
        <button type="submit" class="primary">
          Save model
        </button>
        <button type="button" aria-disabled={command.isBusy} onClick={test}>
          {command.isBusy && <Icon name="spinner" />}
          Test connection
        </button>
        {saved && (
          <button
            type="button"
            class="danger"
            onClick={() => store({ type: 'remove_model', role }, 'The model and its key are removed.')}
          >
            Remove
          </button>
        )}
      </div>
      <Feedback of={command} />
    </form>
  );
}

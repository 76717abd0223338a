import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Feedback } from '../../popup/parts/feedback';
import { Problem } from '../../popup/parts/problem';
import { TextInput } from '../../popup/parts/text-input';
import { useCommand } from '../../popup/use-command';
import { change, read } from '../calls';
import { Empty, Panel, Title } from '../parts/view';
import { usePolled } from '../use-polled';
import { counted } from '../wording';
import { RuleItem } from './rule-item';

const RULES_MS = 3000;

export function RulesView(): VNode {
  const { value, refusal, refresh } = usePolled(() => read({ type: 'rules' }, 'rules'), RULES_MS);
  const sites = [...Map.groupBy(value?.rules ?? [], (rule) => rule.site)];
  return (
    <>
      <Title
        title="Rules"
        about="Short advice about a site, for the model's prompt. No rule can widen what a run may do."
      />
      <Problem reason={refusal} />
      {value?.rules.length === 0 && (
        <Empty icon="book" title="No rules yet">
          Surefoot writes them after a run that failed or wasted steps. You can add your own below.
        </Empty>
      )}
      {sites.map(([site, rules]) => (
        <Panel key={site} title={site} aside={<span class="hint">{counted(rules.length, 'rule')}</span>}>
          <ul class="rules">
            {rules.map((rule) => (
              <RuleItem key={rule.id} rule={rule} onChanged={refresh} />
            ))}
          </ul>
        </Panel>
      ))}
      <NewRule onAdded={refresh} />
    </>
  );
}

function NewRule({ onAdded }: { onAdded(): void }): VNode {
  const [site, setSite] = useState('');
  const [text, setText] = useState('');
  const command = useCommand();
  const add = (event: Event): void => {
    event.preventDefault();
    void command.perform(async () => {
      await change({ type: 'add_rule', site, text });
      setText('');
      onAdded();
      return 'Added.';
    });
  };
  return (
    <Panel title="Add a rule">
      <form class="new-rule" onSubmit={add} onInput={command.reset}>
        <TextInput label="Site" placeholder="https://shop.example" isRequired value={site} onChange={setSite} />
        <TextInput
          label="Rule"
          placeholder="Open the cart before checking out"
          isRequired
          value={text}
          onChange={setText}
        />
        <button type="submit" class="primary">
          Add
        </button>
      </form>
      <Feedback of={command} />
    </Panel>
  );
}

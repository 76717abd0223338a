import type { VNode } from 'preact';
import type { MacroEdit } from '../../generated/protocol';
import { MacroCard } from '../../popup/macros/macro-card';
import { MacroEditor } from '../../popup/macros/macro-editor';
import { MacroSteps } from '../../popup/macros/macro-steps';
import { Feedback } from '../../popup/parts/feedback';
import { Problem } from '../../popup/parts/problem';
import { useCommand } from '../../popup/use-command';
import { change, read } from '../calls';
import { Empty, focusTitle, Title, type ViewProps } from '../parts/view';
import { linkTo } from '../route';
import { usePolled } from '../use-polled';
import { counted } from '../wording';

const MACROS_MS = 3000;

async function save(edit: MacroEdit, may_replace: boolean): Promise<string | undefined> {
  const answer = await change({ type: 'edit_macro', edit, may_replace });
  return answer.type === 'taken' ? answer.goal : undefined;
}

export function MacrosView({ route }: ViewProps): VNode {
  const { value, refusal, refresh } = usePolled(() => read({ type: 'macros' }, 'macros'), MACROS_MS);
  const command = useCommand();
  const wanted = route.query.get('id');
  const macros = value?.macros.filter((macro) => !wanted || macro.id === wanted);
  const forget = (id: string, goal: string) =>
    command.perform(async () => {
      await change({ type: 'forget_macro', id });
      focusTitle();
      refresh();
      return `Forgot “${goal}”.`;
    });
  const edited = value?.macros.find((macro) => macro.id === route.query.get('edit'));
  const close = (): void => {
    location.assign(linkTo('macros'));
    refresh();
  };
  if (edited) {
    return (
      <>
        <Title title={edited.goal} about="To point at a step's target on the page, edit the macro in the popup." />
        <section class="panel editor">
          <MacroEditor macro={edited} save={save} onClose={close} />
        </section>
      </>
    );
  }
  return (
    <>
      <Title title="Macros" about="Routes that completed runs and recordings have taught. Each replays with no model.">
        {wanted && <a href={linkTo('macros')}>All macros</a>}
      </Title>
      <Problem reason={refusal} />
      <Feedback of={command} />
      {macros?.length === 0 && (
        <Empty icon="repeat" title={wanted ? 'That macro has gone' : 'No macros yet'}>
          {wanted ? 'It has expired, or was forgotten.' : 'Every run that completes a goal becomes one.'}
        </Empty>
      )}
      <ul class="macros">
        {macros?.map((macro) => (
          <MacroCard
            key={macro.id}
            macro={macro}
            onEdit={() => location.assign(linkTo('macros', { edit: macro.id }))}
            onForget={() => forget(macro.id, macro.goal)}
          >
            <details open={macro.id === wanted}>
              <summary>{counted(macro.steps.length, 'step')}</summary>
              <MacroSteps macro={macro} />
            </details>
          </MacroCard>
        ))}
      </ul>
    </>
  );
}

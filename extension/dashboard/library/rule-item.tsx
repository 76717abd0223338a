import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Rule } from '../../generated/protocol';
import { Feedback } from '../../popup/parts/feedback';
import { SureButton } from '../../popup/parts/sure-button';
import { useCommand } from '../../popup/use-command';
import { change } from '../calls';
import { focusTitle } from '../parts/view';
import { moment } from '../wording';

export function RuleItem({ rule, onChanged }: { rule: Rule; onChanged(): void }): VNode {
  const id = useId();
  const command = useCommand();
  const [draft, setDraft] = useState<string>();
  const isEditing = draft !== undefined;
  const field = useRef<HTMLInputElement>(null);
  const editButton = useRef<HTMLButtonElement>(null);
  const hasEdited = useRef(false);
  useLayoutEffect(() => {
    hasEdited.current ||= isEditing;
    if (hasEdited.current) (isEditing ? field : editButton).current?.focus();
  }, [isEditing]);

  const close = (): void => {
    setDraft(undefined);
    command.reset();
  };
  const save = (event: Event): void => {
    event.preventDefault();
    void command.perform(() =>
      change({ type: 'edit_rule', id: rule.id, text: draft ?? '' })
        .then(close)
        .then(onChanged),
    );
  };
  const remove = () =>
    command.perform(() => change({ type: 'delete_rule', id: rule.id }).then(focusTitle).then(onChanged));
  return (
    <li>
      {isEditing ? (
        <form class="row" onSubmit={save} onKeyDown={(event) => event.key === 'Escape' && close()}>
          <input
            ref={field}
            type="text"
            aria-label="The rule's text"
            value={draft}
            onInput={(event) => setDraft(event.currentTarget.value)}
          />
          <button type="submit" class="primary">
            Save
          </button>
          <button type="button" onClick={close}>
            Cancel
          </button>
        </form>
      ) : (
        <div class="row">
          <div>
            <p id={id}>{rule.text}</p>
            <p class="hint">
              {standingOf(rule)} · {moment(rule.written_at)}
            </p>
          </div>
          <button
            ref={editButton}
            type="button"
            class="quiet"
            aria-describedby={id}
            onClick={() => setDraft(rule.text)}
          >
            Edit
          </button>
          <SureButton verb="Delete" describedBy={id} onConfirm={remove} />
        </div>
      )}
      <Feedback of={command} />
    </li>
  );
}

function standingOf({ author, trial }: Rule): string {
  if (trial) return `On trial: kept if the next attempt at “${trial.goal}” does better`;
  return author === 'user' ? 'Yours' : 'Learned, and kept because the next attempt did better';
}

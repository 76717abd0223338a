import type { VNode } from 'preact';
import type { Form } from '../../generated/protocol';
import { Labelled } from '../parts/labelled';
import { chosenButton, type Finish, type FormDraft, type Sign } from './form-task';

const SIGNS: Record<Sign, { phrase: string; what: string; example: string }> = {
  text: { phrase: 'the page shows', what: 'Text to expect', example: 'Thank you' },
  gone: { phrase: 'this text is gone', what: 'Text that must go', example: 'Sign in' },
  url: { phrase: 'the address has', what: 'Part of the address', example: '/welcome' },
  download: { phrase: 'a file downloads', what: 'Name of the file', example: 'report.csv' },
  selector: { phrase: 'a selector matches', what: 'CSS selector', example: '.success' },
};

interface Props {
  form: Form;
  draft: FormDraft;
  finish: Finish;
  onChange(draft: FormDraft): void;
}

/** The button to press, and what done looks like. */
export function FinishEditor({ form, draft, finish, onChange }: Props): VNode {
  const { what, example } = SIGNS[finish.sign];
  return (
    <section class="card">
      <Labelled label="Then press">
        {(naming) => (
          <select
            {...naming}
            value={chosenButton(form, draft)?.name ?? ''}
            onInput={(event) => onChange({ ...draft, submit: event.currentTarget.value })}
          >
            {form.buttons.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
            <option value="">No button</option>
          </select>
        )}
      </Labelled>
      <Labelled label="Done when" hint="Leave it empty if you do not know. You will be shown what the page answers.">
        {(naming) => (
          <div class="pair">
            <select
              id={naming.id}
              value={finish.sign}
              onInput={(event) =>
                onChange({ ...draft, finish: { ...finish, sign: event.currentTarget.value as Sign } })
              }
            >
              {Object.entries(SIGNS).map(([sign, { phrase }]) => (
                <option key={sign} value={sign}>
                  {phrase}
                </option>
              ))}
            </select>
            <input
              type="text"
              aria-label={what}
              aria-describedby={naming['aria-describedby']}
              placeholder={`e.g. ${example}`}
              autocomplete="off"
              value={finish.evidence}
              onInput={(event) => onChange({ ...draft, finish: { ...finish, evidence: event.currentTarget.value } })}
            />
          </div>
        )}
      </Labelled>
    </section>
  );
}

import type { VNode } from 'preact';
import { useId } from 'preact/hooks';

interface Props {
  title: string;
  signs: string[];
  chosen: string | undefined;
  onChoose(sign: string): void;
}

/** Texts of the page, one of which may be its word on success. */
export function Signs({ title, signs, chosen, onChoose }: Props): VNode {
  const name = useId();
  return (
    <fieldset class="signs">
      <legend>{title}</legend>
      {signs.map((sign) => (
        <label key={sign} class="checkbox">
          <input type="radio" name={name} checked={sign === chosen} onInput={() => onChoose(sign)} />
          <bdi>{sign}</bdi>
        </label>
      ))}
    </fieldset>
  );
}

import type { VNode } from 'preact';
import { Labelled } from '../parts/labelled';
import { SecretInput } from '../parts/secret-input';
import type { Needs } from '../worker';

/** What the person gave for a task. It lasts only as long as the popup. */
export interface Given {
  secrets: Map<string, string>;
  uploads: Map<string, File | undefined>;
}

export const NOTHING_GIVEN: Given = { secrets: new Map(), uploads: new Map() };

/** Leaves out what an earlier wording of the task asked for. */
export function givenFor(needs: Needs, given: Given): { secrets: [string, string][]; uploads: [string, File][] } {
  return {
    secrets: [...given.secrets].filter(([name]) => needs.secrets.includes(name)),
    uploads: [...given.uploads].filter((pair): pair is [string, File] => !!pair[1] && needs.files.includes(pair[0])),
  };
}

interface Props {
  needs: Needs;
  /** The secrets that only a sign-in uses. */
  optional?: string[];
  given: Given;
  onChange(given: Given): void;
}

export function NeedsEditor({ needs, optional = [], given, onChange }: Props): VNode | null {
  if (needs.secrets.length === 0 && needs.files.length === 0) return null;
  return (
    <section class="card">
      <h2>This task needs</h2>
      {needs.secrets.map((name) => (
        <SecretInput
          key={name}
          label={name}
          hint={optional.includes(name) ? 'A secret. Leave it empty if you are signed in.' : undefined}
          isRequired={!optional.includes(name)}
          value={given.secrets.get(name) ?? ''}
          onChange={(value) => onChange({ ...given, secrets: new Map(given.secrets).set(name, value) })}
        />
      ))}
      {[...new Set(needs.files)].map((path) => (
        <UploadInput
          key={path}
          path={path}
          file={given.uploads.get(path)}
          onChange={(file) => onChange({ ...given, uploads: new Map(given.uploads).set(path, file) })}
        />
      ))}
    </section>
  );
}

interface UploadProps {
  path: string;
  hint?: string;
  file: File | undefined;
  onChange(file: File | undefined): void;
}

export function UploadInput(props: UploadProps): VNode {
  // A file input has no `value` to control, and must still show the file that would be sent.
  const showFile = (input: HTMLInputElement | null): void => {
    const transfer = new DataTransfer();
    if (props.file) transfer.items.add(props.file);
    if (input) input.files = transfer.files;
  };
  return (
    <Labelled label={props.path} hint={props.hint}>
      {(naming) => (
        <input
          {...naming}
          ref={showFile}
          type="file"
          required
          onInput={(event) => props.onChange(event.currentTarget.files?.[0])}
        />
      )}
    </Labelled>
  );
}

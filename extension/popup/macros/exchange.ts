// Macros to and from a file: the JSON of `surefoot macros`.

import { download } from '../download';
import { readText } from '../file/read-files';
import { exportMacros, importMacros } from '../worker';

/** As in src/services/memory/exchange.rs. Checked here too, since a port drops a message that is far too large. */
const MAX_IMPORT_MIB = 16;

/** Says what came of it. */
export async function importFile(file: File): Promise<string> {
  if (file.size > MAX_IMPORT_MIB << 20) throw new Error(`The file may be ${MAX_IMPORT_MIB} MiB at most.`);
  const { added, replaced, expired } = await importMacros(await readText(file));
  const leftOut = expired.length > 0 ? ` Left out as expired: ${expired.join('; ')}.` : '';
  return `${added} added, ${replaced} replaced. An imported macro asks before it pays, deletes or sends.${leftOut}`;
}

export async function exportFile(): Promise<void> {
  download('surefoot-macros.json', await exportMacros());
}

// Reading what the person chose from their disk.

/** As in src/task/file.rs. Checked here too, so that a wrong choice does not freeze the editor. */
const MAX_TASK_MIB = 4;
/** As in src/hosts/cli/running/job.rs. A message to the worker holds 64 MiB, and base64 adds a third. */
const MAX_UPLOAD_MIB = 32;

export async function readTaskFile(file: File): Promise<string> {
  if (file.size > MAX_TASK_MIB << 20) throw new Error(`${file.name}: a task may be ${MAX_TASK_MIB} MiB at most.`);
  return readText(file);
}

/** Unlike `File.text`, it refuses what it would otherwise garble. */
export async function readText(file: File): Promise<string> {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name}: not valid UTF-8.`);
  }
}

/** The content of each file in base64, by its path in the task. */
export async function readUploads(uploads: [path: string, file: File][]): Promise<Record<string, string>> {
  const size = uploads.reduce((sum, [, file]) => sum + file.size, 0);
  if (size > MAX_UPLOAD_MIB << 20) throw new Error(`The files to upload may be ${MAX_UPLOAD_MIB} MiB in all.`);
  const encoded = uploads.map(async ([path, file]) => [path, new Uint8Array(await file.arrayBuffer()).toBase64()]);
  return Object.fromEntries(await Promise.all(encoded));
}

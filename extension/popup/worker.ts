// The popup's side of src/protocol/client.rs.

import { useEffect, useState } from 'preact/hooks';
import type {
  AttachCall,
  ClientMessage,
  Form,
  MacroEdit,
  MacroView,
  Naming,
  RecordCall,
  RecordingView,
  RunView,
  SettingsCall,
  Start,
  Verb,
  WorkerMessage,
} from '../generated/protocol';

export type Needs = Extract<WorkerMessage, { type: 'needs' }>;
export type Job = Pick<
  Start,
  'task' | 'tab' | 'secrets' | 'files' | 'attempts' | 'again' | 'is_picked' | 'is_open_ended'
>;
export type Pointing = Extract<WorkerMessage, { type: 'pointed' }>['outcome'];
export type Command = 'pause' | 'resume' | 'stop' | 'dismiss';

const VIEWER_PORT = 'viewer';
const RECONNECT_MS = 200;
const MOST_TRIES = 3;

class Interrupted extends Error {
  message = 'The browser restarted Surefoot before it could answer. Try again.';
}

/** An earlier run of the same job is in doubt, so only `again` starts it. */
export class InDoubt extends Error {}

/** Connecting starts a worker that was stopped. */
function connect(onMessage: (message: WorkerMessage) => void, onClose: () => void): chrome.runtime.Port {
  const port = chrome.runtime.connect({ name: VIEWER_PORT });
  port.onMessage.addListener(onMessage);
  port.onDisconnect.addListener(() => {
    // Reading the error marks it as handled.
    void chrome.runtime.lastError;
    onClose();
  });
  return port;
}

/** Answers do not name their question, so each question has a port of its own. A refusal is thrown. */
export function ask<T extends WorkerMessage['type']>(
  question: ClientMessage,
  ...answers: T[]
): Promise<Extract<WorkerMessage, { type: T }>> {
  return new Promise((resolve, reject) => {
    let isGreeted = false;
    const hear = (message: WorkerMessage): void => {
      if (!isGreeted) {
        isGreeted = true;
        return;
      }
      if (message.type === 'refused') reject(new Error(message.reason));
      else if (message.type === 'in_doubt') reject(new InDoubt(message.reason));
      else if (answers.includes(message.type as T)) resolve(message as Extract<WorkerMessage, { type: T }>);
      else return;
      port.disconnect();
    };
    const port = connect(hear, () => reject(new Interrupted()));
    port.postMessage(question);
  });
}

/** For a question that does no harm if it is heard twice. */
export async function insist<T>(question: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await question();
    } catch (error) {
      if (!(error instanceof Interrupted) || tries === MOST_TRIES) throw error;
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
    }
  }
}

export async function readForms(tab: number): Promise<Form[]> {
  return (await insist(() => ask({ type: 'read_form', tab }, 'form'))).forms;
}

export function checkTask(task: string, tab: number): Promise<Needs> {
  return insist(() => ask({ type: 'check_task', task, tab }, 'needs'));
}

/** Asked once only: a start whose answer was lost may have been heard. */
export async function start(job: Job): Promise<void> {
  await ask({ type: 'start', ...job, force_wasm2js: false, force_synthetic: false }, 'run');
}

export async function steer(type: Command): Promise<void> {
  await insist(() => ask({ type }, 'run'));
}

/** Asked once only: heard twice, it could answer the next question. */
export async function approve(is_approved: boolean): Promise<void> {
  await ask({ type: 'approve', is_approved }, 'run');
}

export async function listMacros(): Promise<MacroView[]> {
  return (await insist(() => ask({ type: 'macros', call: { type: 'list' } }, 'macros'))).macros;
}

export async function forgetMacro(id: string): Promise<void> {
  await insist(() => ask({ type: 'macros', call: { type: 'forget', id } }, 'done'));
}

/** Gives the goal of a macro that stands in the way, if one does. */
async function save(message: ClientMessage): Promise<string | undefined> {
  const answer = await ask(message, 'done', 'taken');
  return answer.type === 'taken' ? answer.goal : undefined;
}

export function editMacro(edit: MacroEdit, may_replace: boolean): Promise<string | undefined> {
  return save({ type: 'macros', call: { type: 'edit', edit, may_replace } });
}

export function saveRecording(naming: Naming, may_replace: boolean): Promise<string | undefined> {
  return save({ type: 'record', call: { type: 'save', naming, may_replace } });
}

export async function point(tab: number, verb: Verb): Promise<void> {
  await ask({ type: 'macros', call: { type: 'point', tab, verb } }, 'done');
}

/** Tells what the person has pointed at, be it while this page was open or before. Gives the way to stop listening. */
export function onPointed(hear: (outcome: NonNullable<Pointing>) => void): () => void {
  const take = async (): Promise<void> => {
    const { outcome } = await ask({ type: 'macros', call: { type: 'take_pointed' } }, 'pointed');
    if (outcome) hear(outcome);
  };
  void take();
  const port = connect(
    (message) => message.type === 'pointed' && void take(),
    () => {},
  );
  return () => port.disconnect();
}

export async function exportMacros(): Promise<string> {
  return (await insist(() => ask({ type: 'macros', call: { type: 'export' } }, 'exported'))).json;
}

export function importMacros(json: string): Promise<Extract<WorkerMessage, { type: 'imported' }>> {
  return ask({ type: 'macros', call: { type: 'import', json } }, 'imported');
}

export function settings(call: SettingsCall): Promise<Extract<WorkerMessage, { type: 'settings' }>> {
  return insist(() => ask({ type: 'settings', call }, 'settings'));
}

export function attach(call: AttachCall): Promise<Extract<WorkerMessage, { type: 'attach' }>> {
  return insist(() => ask({ type: 'attach', call }, 'attach'));
}

export async function record(call: Exclude<RecordCall, { type: 'read' | 'save' }>): Promise<void> {
  await ask({ type: 'record', call }, 'done');
}

/** Each is `null` if there is none, and `undefined` until the worker has said. */
export interface Activity {
  /** The current or last run. */
  run?: RunView | null;
  recording?: RecordingView | null;
}

export function useActivity(): Activity {
  const [activity, setActivity] = useState<Activity>({});
  useEffect(() => {
    let port: chrome.runtime.Port;
    let retry: number | undefined;
    const hear = (message: WorkerMessage): void => {
      if (message.type === 'run') setActivity((known) => ({ ...known, run: message.run }));
      if (message.type === 'recording') setActivity((known) => ({ ...known, recording: message.recording }));
    };
    const watch = (): void => {
      port = connect(hear, () => {
        retry = setTimeout(watch, RECONNECT_MS);
      });
      port.postMessage({ type: 'record', call: { type: 'read' } } satisfies ClientMessage);
    };
    watch();
    return () => {
      clearTimeout(retry);
      port.disconnect();
    };
  }, []);
  return activity;
}

// Runs in the page's own world while it is recorded, since no event tells of an answer to confirm() or prompt(), or of
// a file input that is in no document. It speaks to src/hosts/content_script/top/record.rs.

const { confirm, prompt } = window;
const { click } = HTMLInputElement.prototype;

const tell = (told: unknown): boolean =>
  dispatchEvent(new CustomEvent('surefoot-told', { detail: JSON.stringify(told) }));

function install(): void {
  window.confirm = (question) => {
    const isAccepted = confirm.call(window, question);
    tell({ Answer: [String(question), isAccepted ? 'Accepted' : 'Declined'] });
    return isAccepted;
  };
  window.prompt = (question, ...rest) => {
    const text = prompt.call(window, question, ...rest);
    tell({ Answer: [String(question), text === null ? 'Declined' : { Typed: text }] });
    return text;
  };
  HTMLInputElement.prototype.click = function (this: HTMLInputElement): void {
    if (this.type === 'file' && !this.isConnected) {
      tell('Chooser');
      const chosen = (): boolean => tell({ Files: Array.from(this.files ?? [], (file) => file.name) });
      this.addEventListener('change', chosen, { once: true, capture: true });
    }
    click.call(this);
  };
}

function remove(): void {
  Object.assign(window, { confirm, prompt });
  Object.assign(HTMLInputElement.prototype, { click });
  delete world.surefootRecords;
}

const world = globalThis as { surefootRecords?: true };
if (!world.surefootRecords) {
  world.surefootRecords = true;
  install();
  addEventListener('surefoot-stopped', remove, { once: true });
}

export {};

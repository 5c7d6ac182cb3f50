// What the server has not acknowledged yet. It is written to the browser's storage before anything else happens.

export function newKey() {
  // crypto.randomUUID needs HTTPS, which a lab's server often lacks.
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

// One annotator's corner of localStorage. A browser may refuse it, or be full.
export class Shelf {
  works = true;

  constructor(signature) {
    this.prefix = `towards:${signature}:`;
  }

  #attempt(use) {
    try {
      return use(localStorage);
    } catch {
      this.works = false;
    }
  }

  get(name) {
    return this.#attempt((storage) => JSON.parse(storage.getItem(this.prefix + name)));
  }

  set(name, value) {
    this.#attempt((storage) => storage.setItem(this.prefix + name, JSON.stringify(value)));
  }

  remove(name) {
    this.#attempt((storage) => storage.removeItem(this.prefix + name));
  }

  all(start) {
    const keys = this.#attempt(Object.keys) ?? [];
    return keys.filter((key) => key.startsWith(this.prefix + start)).map((key) => this.get(key.slice(this.prefix.length)));
  }
}

// Each entry has a storage key of its own, so that two tabs cannot overwrite each other's.
export class Outbox {
  constructor(shelf) {
    this.shelf = shelf;
    this.entries = shelf.all("unsent:").filter(Boolean).sort((one, other) => one.time - other.time);
  }

  // `change` is what the action does to the counts of answered and left.
  add(action, card, change) {
    const time = Math.max(Date.now(), (this.entries.at(-1)?.time ?? 0) + 1);
    const entry = { action, card, change, time };
    this.shelf.set(`unsent:${action.key}`, entry);
    this.entries.push(entry);
  }

  acknowledge(entries) {
    for (const { action } of entries) this.shelf.remove(`unsent:${action.key}`);
    this.entries = this.entries.filter((entry) => !entries.includes(entry));
  }

  concerns(item) {
    return this.entries.some(({ action }) => action.item === item);
  }
}

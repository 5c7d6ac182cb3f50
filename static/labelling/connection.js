// Talks to the server: one request at a time, again and again until each action is acknowledged.

import { newKey } from "./outbox.js";

const RENEW_MS = 20_000;
const ASK_AGAIN_MS = 3000;
const PATIENCE_MS = 8000;
const LONGEST_RETRY_MS = 5000;
const ACTIONS_PER_REQUEST = 20;

export class Connection {
  trouble = null; // "offline", "outage", "signed-out" or "gone".
  isAway = false; // Saves answers, and holds no items.
  #tab = newKey();
  #isBusy = false;
  #isWanted = false;
  #failures = 0;
  #timer = null;
  #progressAt = null;

  constructor({ url, signature, csrfCookie }, deck, { onReply, onTrouble }) {
    Object.assign(this, { url, signature, csrfCookie, deck, onReply, onTrouble });
  }

  async sync() {
    this.#isWanted = this.#isBusy;
    if (this.#isBusy) return;
    this.#isBusy = true;
    clearTimeout(this.#timer);
    let delay;
    try {
      delay = await this.#exchange();
      this.#failures = 0;
    } catch (error) {
      this.trouble = { 401: "signed-out", 403: "signed-out", 404: "gone", 503: "outage" }[error.status] ?? "offline";
      delay = Math.min(250 * 2 ** this.#failures++, LONGEST_RETRY_MS);
      this.onTrouble();
    }
    this.#isBusy = false;
    if (this.#isWanted) this.sync();
    else if (delay !== null) this.#timer = setTimeout(() => this.sync(), delay);
  }

  // The last word of a closing tab. If it is lost, the leases run out and the outbox waits for the next visit.
  leave() {
    const actions = this.#unsent().map(({ action }) => action);
    this.#post({ actions, is_leaving: true }, { keepalive: true }).catch(() => {});
  }

  // Resolves to the delay before the next one.
  async #exchange() {
    const { deck, isAway } = this;
    const sent = this.#unsent();
    const held = deck.hand.map(({ item }) => item);
    // Counting can be slow in a huge batch, so the first cards do not wait for it.
    const wantsProgress = this.#progressAt !== null && Date.now() - this.#progressAt >= RENEW_MS;
    const message = { actions: sent.map(({ action }) => action), held, wants_progress: wantsProgress, is_leaving: isAway };
    const response = await this.#post(message, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (!response.ok) throw response;
    const reply = await response.json();
    this.trouble = null;
    deck.outbox.acknowledge(sent);
    if (!this.isAway) deck.receive(reply, held);
    this.#progressAt = wantsProgress ? Date.now() : (this.#progressAt ?? 0);
    this.onReply(reply, sent);
    if (deck.outbox.entries.length || !this.#progressAt) return 0;
    if (this.isAway) return null;
    return deck.hand.length ? RENEW_MS : ASK_AGAIN_MS;
  }

  #unsent() {
    return this.deck.outbox.entries.slice(0, ACTIONS_PER_REQUEST);
  }

  #post(message, options) {
    // Read afresh, since signing in again in another tab changes it.
    const token = document.cookie.match(`(?:^|; )${this.csrfCookie}=([^;]*)`)?.[1] ?? "";
    return fetch(this.url, {
      method: "POST",
      headers: { Accept: "application/json", "Content-Type": "application/json", "X-CSRFToken": token },
      body: JSON.stringify({ signature: this.signature, tab: this.#tab, guideline: this.deck.guideline, ...message }),
      ...options,
    });
  }
}

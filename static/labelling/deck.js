// The annotator's cards: those behind, those ahead, and the one on screen. Nothing here waits for the server.

import { newKey } from "./outbox.js";

export class Deck {
  hand = []; // Unanswered, in order.
  past = []; // Answered or skipped, oldest first.
  place = null; // An index into `past`, or null at the front.
  practised = null; // A practice card that stays on screen for its feedback.
  progress = null;
  guideline = null;
  #undoable = [];
  #marks = new Map(); // By tweet, since marked words belong to the tweet whatever the target.

  constructor({ past, revisited }, outbox, shelf) {
    Object.assign(this, { outbox, shelf });
    this.past = past.map((card) => this.#adopt(card));
    for (const { action, card } of outbox.entries) {
      this.#takeOut(card.item);
      if (action.kind !== "undo" && !card.isPractice) this.past.push(card);
      if (action.words) this.#marks.set(card.tweet, action.words);
    }
    const index = this.past.findIndex((card) => card.item === revisited);
    if (index >= 0) this.place = index;
  }

  get card() {
    return this.practised ?? (this.place === null ? this.hand[0] : this.past[this.place]);
  }

  get canUndo() {
    return this.#undoable.length > 0 && !this.practised;
  }

  get canGoBack() {
    return (this.place ?? this.past.length) > 0 && !this.practised;
  }

  marked(card) {
    return this.#marks.get(card.tweet) ?? card.marked;
  }

  // Notes and marks are kept as they are made, so that a reload before the answer loses neither.
  edit({ note = this.card.note, marked = this.marked(this.card) }) {
    const { card } = this;
    Object.assign(card, { note, isEdited: true });
    this.#marks.set(card.tweet, marked);
    this.shelf.set(`draft:${card.item}`, { note, marked });
  }

  answer(label) {
    const { card } = this;
    const before = card.answer;
    this.#send(card, label, { answered: before ? 0 : 1, left: this.place === null ? -1 : 0 });
    if (card.isPractice) {
      this.practised = this.hand.shift();
    } else {
      this.#undoable.push({ card, before });
      this.#advance();
    }
  }

  skip() {
    const { card } = this;
    if (this.place !== null) return this.forward();
    this.#post(card, { kind: "skip", note: card.note }, { left: -1 });
    if (card.isPractice) return this.hand.shift();
    this.#undoable.push({ card, before: null });
    this.#advance();
  }

  undo() {
    this.settle();
    const { card, before } = this.#undoable.pop();
    if (before) {
      card.note = before.note;
      this.#send(card, before.label, {});
      this.place = this.past.indexOf(card);
      return;
    }
    const undoes = card.answer?.key;
    card.answer = null;
    this.#post(card, { kind: "undo", undoes }, { answered: undoes ? -1 : 0, left: 1 });
    this.#takeOut(card.item);
    this.hand.unshift(card);
    this.place = null;
  }

  back() {
    this.settle();
    this.place = (this.place ?? this.past.length) - 1;
  }

  forward() {
    this.settle();
    if (this.practised) this.practised = null;
    else if (this.place !== null) this.#advance();
  }

  // Save a note or marks that were changed on a card already dealt with.
  settle() {
    const { card } = this;
    if (this.place === null || !card.isEdited) return;
    if (card.answer) this.#send(card, card.answer.label, {});
    else this.#post(card, { kind: "skip", note: card.note }, {});
  }

  // The server's word on the hand, given which items were `claimed` when it was asked.
  receive({ hand, cards, progress }, claimed) {
    const isLost = (card) => claimed.includes(card.item) && !hand.includes(card.item) && !this.outbox.concerns(card.item);
    for (const card of this.hand.filter(isLost)) this.#takeOut(card.item);
    for (const card of cards) {
      if (this.outbox.concerns(card.item) || this.hand.some(({ item }) => item === card.item)) continue;
      this.#takeOut(card.item);
      this.hand.push(this.#adopt({ ...card, seconds: 0 }));
    }
    if (progress) {
      this.progress = progress;
      for (const { change } of this.outbox.entries) this.#count(change);
    }
  }

  refused(item) {
    this.#takeOut(item);
  }

  putDownHand() {
    for (const { item } of [...this.hand]) this.#takeOut(item);
  }

  #adopt(card) {
    const draft = this.shelf.get(`draft:${card.item}`);
    if (draft) this.#marks.set(card.tweet, draft.marked);
    return Object.assign(card, draft && { note: draft.note, isEdited: true });
  }

  #advance() {
    if (this.place === null) this.past.push(this.hand.shift());
    else this.place = this.place + 1 < this.past.length ? this.place + 1 : null;
  }

  #takeOut(item) {
    const shown = this.place === null ? null : this.past[this.place];
    this.hand = this.hand.filter((card) => card.item !== item);
    this.past = this.past.filter((card) => card.item !== item);
    this.#undoable = this.#undoable.filter(({ card }) => card.item !== item);
    this.place = this.past.includes(shown) ? this.past.indexOf(shown) : null;
  }

  #send(card, label, change) {
    const { note, seconds } = card;
    card.answer = { label, note, key: newKey() };
    const words = card.words && this.marked(card);
    this.#post(card, { kind: "answer", ...card.answer, words, seconds, guideline: this.guideline }, change);
  }

  #post(card, action, change) {
    card.isEdited = false;
    this.outbox.add({ key: newKey(), item: card.item, ...action }, card, change);
    this.shelf.remove(`draft:${card.item}`);
    this.#count(change);
  }

  #count({ answered = 0, left = 0 }) {
    if (!this.progress) return;
    this.progress.answered += answered;
    this.progress.left = Math.max(this.progress.left + left, 0);
  }
}

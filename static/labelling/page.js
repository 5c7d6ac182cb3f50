// The labelling page: turns keys, clicks and replies into changes of the deck.

import { Connection } from "./connection.js";
import { Deck } from "./deck.js";
import { Outbox, Shelf } from "./outbox.js";
import { Marker } from "./tweet.js";
import * as view from "./view.js";

// Nobody reads a tweet faster than this, so an earlier key was meant for the one before.
const TOO_SOON_MS = 200;
// A card that replaced another unasked needs longer to be noticed.
const SURPRISE_MS = 1000;
const AWAY_AFTER_MS = 10 * 60_000;

const { part } = view;
const opening = JSON.parse(part("opening").textContent);
const shelf = new Shelf(opening.signature);
const deck = new Deck(opening, new Outbox(shelf), shelf);
const connection = new Connection(opening, deck, { onReply, onTrouble: draw });
const marker = new Marker(part("text"), (marked) => deck.edit({ marked }));

let shown = null;
let answerableAt = Infinity;
let lookingSince = performance.now();
let activeAt = Date.now();
let isResting = part("rest").children.length > 0;
let hintTimer = null;

function stopClock() {
  if (shown && "seconds" in shown && lookingSince !== null) shown.seconds += (performance.now() - lookingSince) / 1000;
  lookingSince = document.hidden ? null : performance.now();
}

function draw(delay = TOO_SOON_MS) {
  const card = connection.isAway ? undefined : deck.card;
  part("card").hidden = part("answers").hidden = !card;
  const isNew = card !== shown;
  if (isNew) {
    stopClock();
    answerableAt = Infinity;
    if (card) {
      view.drawCard(card, shown);
      marker.show(card.words, deck.marked(card));
      // Off the answer buttons, where Space or Enter would answer again.
      if (!document.querySelector(":is(dialog, .menu)[open]")) part("card").focus({ preventScroll: true });
      requestAnimationFrame(() => (answerableAt = performance.now() + delay));
    }
    shown = card;
  }
  part("away").hidden = !connection.isAway;
  part("rest").hidden = Boolean(card) || connection.isAway || !isResting;
  part("loading").hidden = Boolean(card) || connection.isAway || isResting;
  part("tools").hidden = !card && !deck.canGoBack;
  view.drawControls(deck);
  view.drawSaving(deck.outbox, connection.trouble);
  if (isNew && card) view.bringIntoView();
}

function hint(text) {
  part("hint").textContent = text;
  clearTimeout(hintTimer);
  hintTimer = setTimeout(() => (part("hint").textContent = ""), 4000);
}

function onReply(reply, sent) {
  reply.results.forEach(({ refused, feedback }, index) => {
    const { card } = sent[index];
    if (refused) {
      view.drawRefusal(sent[index], refused);
      deck.refused(card.item);
    }
    if (card === deck.practised) card.feedback = feedback ?? {};
  });
  if (reply.guideline) takeGuidelines(reply.guideline);
  isResting = Boolean(reply.rest) && !deck.outbox.entries.length;
  if (isResting) view.drawRest(reply.rest);
  const isSurprise = shown && deck.card !== shown && !connection.isAway;
  if (isSurprise) hint("That item no longer needs your answer.");
  draw(isSurprise ? SURPRISE_MS : TOO_SOON_MS);
  if (sent.some(({ card }) => card === deck.practised)) part("continue").focus();
}

function takeGuidelines(guideline) {
  const known = shelf.get("guidelines-version");
  const isRevised = Boolean(known) && known !== guideline.version;
  deck.guideline = guideline.id;
  view.drawGuidelines(guideline);
  part("revised").hidden = !isRevised;
  if (isRevised) {
    hint("The guidelines have changed.");
    showGuidelines(true);
  }
  shelf.set("guidelines-version", guideline.version);
}

function showGuidelines(isOpen) {
  part("guidelines").hidden = !isOpen;
  part("show-guidelines").setAttribute("aria-expanded", isOpen);
}

function act(change) {
  stopClock();
  change();
  draw();
  if (!deck.outbox.entries.length) return;
  setTimeout(() => view.drawSaving(deck.outbox, connection.trouble), view.OVERDUE_MS + 20);
  connection.sync();
}

function onceSeen(event, change) {
  if (!shown || deck.practised) return;
  if (event.timeStamp < answerableAt) return hint("That came too soon after the tweet appeared, so it was ignored.");
  part("hint").textContent = "";
  act(change);
}

const commands = {
  undo: () => act(() => deck.undo()),
  back: () => act(() => deck.back()),
  forward: () => act(() => deck.forward()),
  continue: () => act(() => deck.forward()),
  skip: (event) => onceSeen(event, () => deck.skip()),
  "add-note": () => {
    part("note-field").hidden = false;
    part("note").focus();
  },
  "show-guidelines": () => {
    showGuidelines(part("guidelines").hidden);
    shelf.set("guidelines-open", !part("guidelines").hidden);
    if (!part("guidelines").hidden) part("guidelines").scrollIntoView({ block: "nearest" });
  },
  "show-help": () => part("help").showModal(),
  dismiss: () => {
    part("refused").hidden = true;
    part("refused-list").replaceChildren();
  },
};
for (const { id, dataset } of view.answerButtons) commands[id] = (event) => onceSeen(event, () => deck.answer(dataset.answer));
for (const [id, command] of Object.entries(commands)) part(id).addEventListener("click", command);

// By the key's place where its character is none of ours: on a French row of digits, or an Arabic keyboard.
function shortcut({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  if (ctrlKey || metaKey) return key === "z" && !shiftKey ? "u" : null;
  if (altKey) return null;
  return /^([a-z?]|Enter)$/i.test(key) ? key.toLowerCase() : code.match(/^(?:Digit|Key)(.)$/)?.[1].toLowerCase() ?? key;
}

function wake() {
  activeAt = Date.now();
  if (!connection.isAway) return false;
  connection.isAway = false;
  draw();
  connection.sync();
  return true;
}

document.addEventListener("keydown", (event) => {
  if (wake() || part("help").open) return;
  if (event.target === part("note")) {
    if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
    event.preventDefault();
    part("note-field").hidden = !part("note").value;
    part("card").focus();
    return act(() => deck.settle());
  }
  if (!event.altKey && !event.ctrlKey && !event.metaKey && shown && marker.press(event)) return event.preventDefault();
  const pressed = shortcut(event);
  if (pressed === "enter" && event.target.matches("a, button, summary")) return;
  const button = document.querySelector(`[data-shortcut="${CSS.escape(pressed)}"]`);
  if (!button || button.disabled || button.closest("[hidden]")) return;
  event.preventDefault();
  if (!event.repeat) commands[button.id](event);
});
document.addEventListener("pointerdown", wake);
document.addEventListener("visibilitychange", stopClock);
part("note").addEventListener("input", ({ target }) => deck.edit({ note: target.value.replace(/[\0\p{Surrogate}]/gu, "") }));

setInterval(() => {
  if (connection.isAway || !deck.hand.length || Date.now() - activeAt < AWAY_AFTER_MS) return;
  connection.isAway = true;
  deck.putDownHand();
  draw();
  connection.sync();
}, 5000);
addEventListener("online", () => connection.sync());
addEventListener("pageshow", ({ persisted }) => persisted && connection.sync());
addEventListener("pagehide", () => {
  deck.settle();
  connection.leave();
});
addEventListener("beforeunload", (event) => deck.outbox.entries.length && !shelf.works && event.preventDefault());

showGuidelines(shelf.get("guidelines-open") ?? matchMedia("(min-width: 68rem)").matches);
draw();
connection.sync();

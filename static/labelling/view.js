// Writes the state of the deck into templates/labelling/label.html.

import { drawText } from "./tweet.js";

// Unsaved answers are listed once they have waited this long. Any sooner, and the list would flicker at every key.
export const OVERDUE_MS = 500;
const LONGEST_SECONDS = 120;
const PACE_OVER = 30;

export const part = (name) => document.getElementById(name);
export const answerButtons = [...document.querySelectorAll("[data-answer]")];

const counted = (amount, noun) => `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
const chip = (label) => part("chips").content.querySelector(`.${label}`).cloneNode(true);

function fill(name, ...content) {
  part(name).replaceChildren(...content);
}

function summary({ text, target }, label, otherwise) {
  const about = Object.assign(document.createElement("bdi"), { textContent: target ? `${target} · ${text}` : text });
  return [label ? chip(label) : Object.assign(document.createElement("b"), { textContent: otherwise }), " ", about];
}

function drawContext(name, post) {
  part(name).hidden = !post;
  if (!post) return;
  part(name).querySelector("bdi").textContent = post.author;
  drawText(part(name).querySelector(".text"), post);
}

export function drawCard(card, previous) {
  const isSameTweet = previous?.tweet === card.tweet && previous.item !== card.item;
  part("about").hidden = !card.target;
  part("overall").hidden = Boolean(card.target);
  fill("target", card.target);
  fill("author", card.author);
  fill("time", card.time);
  fill("kind", card.isRetweet ? "retweet" : card.isReply && !card.parent ? "a reply to a tweet that is not here" : "");
  drawText(part("text"), card);
  drawContext("parent", card.parent);
  drawContext("quoted", card.quoted);
  part("is-practice").hidden = !card.isPractice;
  part("is-same-tweet").hidden = !isSameTweet;
  part("is-unnamed").hidden = !card.target || card.mentions.length > 0;
  part("words-hint").hidden = !card.words;
  part("suggestion").hidden = !card.suggestion;
  if (card.suggestion) fill("suggested", chip(card.suggestion));
  part("note").value = card.note;
  part("note-field").hidden = !card.note;
  const parent = card.parent ? `In reply to: ${card.parent.text}. The tweet: ` : "";
  fill("spoken", `${part(card.target ? "about" : "overall").textContent} ${parent}${card.text}`);
}

// On a phone the buttons stay under the thumb, and would cover the end of a long tweet.
export function bringIntoView() {
  const box = (name) => part(name).getBoundingClientRect();
  if (box("question").top < 0 || box("text").bottom > box("answers").top) part("progress").scrollIntoView();
}

export function drawControls(deck) {
  const { card, place, past, practised } = deck;
  for (const button of answerButtons) {
    button.setAttribute("aria-pressed", button.dataset.answer === card?.answer?.label);
    button.disabled = Boolean(practised);
  }
  part("undo").disabled = !deck.canUndo;
  part("back").disabled = !deck.canGoBack;
  part("forward").hidden = place === null;
  part("skip").hidden = place !== null;
  part("skip").disabled = part("add-note").disabled = !card || Boolean(practised);
  part("is-earlier").hidden = place === null;
  fill("earlier", card?.answer ? "An earlier answer: choose another to change it" : "You skipped this one");
  fill("last", ...(place === null && past.length ? summary(past.at(-1), past.at(-1).answer?.label, "Skipped") : []));
  drawFeedback(practised);
  drawProgress(deck);
}

function drawFeedback(card) {
  part("feedback").hidden = !card?.feedback;
  if (!card?.feedback) return;
  const { label, explanation } = card.feedback;
  const isRight = !label || label === card.answer.label;
  part("feedback").className = `notice ${isRight ? "success" : "warning"}`;
  fill("verdict", ...(label ? [isRight ? "Right: " : "Not quite. The answer is ", chip(label)] : []));
  fill("explanation", explanation ?? "");
}

function drawProgress({ progress, past }) {
  if (!progress) return;
  const { answered, left } = progress;
  const times = past.filter((card) => card.answer && card.seconds).slice(-PACE_OVER).map((card) => card.seconds);
  const pace = times.reduce((sum, seconds) => sum + Math.min(seconds, LONGEST_SECONDS), 0) / times.length;
  const minutes = Math.ceil((left * pace) / 60);
  const remaining = minutes < 90 ? counted(minutes, "minute") : counted(Math.round(minutes / 60), "hour");
  Object.assign(part("bar"), { max: answered + left || 1, value: answered });
  part("progress").classList.toggle("unstarted", answered + left === 0);
  fill("counts", `${answered.toLocaleString("en")} answered · ${left.toLocaleString("en")} left`);
  fill("pace", times.length >= 3 && left ? `${pace.toFixed(1)} s each · about ${remaining} to go` : "");
}

export function drawSaving({ entries, shelf }, trouble) {
  const isOverdue = entries.length > 0 && (trouble || Date.now() - entries[0].time >= OVERDUE_MS);
  const state = isOverdue ? `${entries.length} not saved yet` : entries.length ? "Saving…" : trouble ? "Not connected" : "All saved";
  fill("saving", state);
  part("saving").className = isOverdue || trouble ? "bad" : "";
  part("unsaved").hidden = !isOverdue && !trouble;
  for (const reason of part("unsaved").querySelectorAll("[data-trouble]")) reason.hidden = reason.dataset.trouble !== (trouble ?? "slow");
  part("kept").hidden = !entries.length || !shelf.works;
  part("not-kept").hidden = !entries.length || shelf.works;
  fill("unsaved-list", ...(isOverdue ? entries : []).map(({ action, card }) => {
    const row = document.createElement("li");
    row.append(...summary(card, action.label, action.kind === "skip" ? "Skip" : "Undo"));
    return row;
  }));
}

export function drawRefusal({ action, card }, reason) {
  const row = document.createElement("li");
  row.append(`${reason} `, ...summary(card, action.label, ""));
  part("refused-list").append(row);
  part("refused").hidden = false;
}

export function drawRest(html) {
  const fresh = document.createRange().createContextualFragment(html);
  // It comes again every few seconds, and replacing it would take a button from under the pointer.
  if (fresh.textContent.trim() !== part("rest").textContent.trim()) fill("rest", fresh);
}

export function drawGuidelines({ version, html }) {
  part("guidelines-text").innerHTML = html;
  fill("version", `version ${version}`);
}

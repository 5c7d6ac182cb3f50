// Behaviour that any page gets from data attributes:
//   data-key="x"      that key clicks or focuses the element (within the focused row first)
//   data-row          j and k move between rows, and Enter follows a row's first link
//   data-autosubmit   a form is sent when a choice in it changes
//   data-confirm="…"  a form asks before it is sent
//   data-copy="…"     a button copies this text

const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select";

function moveBetweenRows(step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const next = rows[rows.indexOf(document.activeElement.closest("[data-row]")) + step];
  if (!next) return;
  next.tabIndex = -1;
  next.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || event.target.matches(TYPING)) return;
  const selector = `[data-key="${CSS.escape(event.key)}"]`;
  const control = event.target.closest("[data-row]")?.querySelector(selector)
    ?? [...document.querySelectorAll(selector)].find((element) => !element.closest("[data-row]"));
  if (control) {
    event.preventDefault();
    if (event.repeat) return;
    control.matches(TYPING) ? control.focus() : control.click();
  } else if (event.key === "j" || event.key === "k") {
    moveBetweenRows(event.key === "j" ? 1 : -1);
  } else if (event.key === "Enter" && event.target.matches("[data-row]")) {
    event.target.querySelector("a[href]")?.click();
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("select, [type=checkbox], [type=radio]")) target.closest("form[data-autosubmit]")?.requestSubmit();
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", async ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) if (!menu.contains(target)) menu.open = false;
  const button = target.closest("[data-copy]");
  if (!button) return;
  // Browsers offer the clipboard only over HTTPS or on this machine.
  if (!navigator.clipboard) return prompt("Copy this:", button.dataset.copy);
  await navigator.clipboard.writeText(button.dataset.copy);
  button.textContent = "Copied";
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const toast = document.getElementById("offline");
  toast.hidden = Boolean(detail.successful) || detail.xhr.status === 401;
  toast.textContent = detail.xhr.status ? `That did not work (error ${detail.xhr.status}).` : "The server does not answer.";
});

// A table that scrolls sideways must be within reach of the keyboard.
const overflowing = new ResizeObserver((boxes) => {
  for (const { target } of boxes) if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
});
htmx.onLoad((content) => content.querySelectorAll(".scroll").forEach((box) => overflowing.observe(box)));

document.querySelector(".steps [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });

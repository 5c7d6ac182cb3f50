// Draws a tweet, and lets its words be marked. Every offset counts code points and comes from the server.

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

// dir="auto" goes by the first letter, which in an Arabic tweet is often that of a handle.
function direction(text) {
  const letters = text.replace(/[@#]\w+|https?:\S+/g, "").match(/\p{L}/gu) ?? [];
  return letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length * 2 > letters.length ? "rtl" : "ltr";
}

// Only inline elements without padding, so that letters join and words are ordered as in plain text.
export function drawText(element, { text, lang, mentions = [], words }) {
  const characters = [...text];
  const pieces = (start, end) => {
    const cuts = [...new Set([start, ...mentions.flat().filter((cut) => start < cut && cut < end), end])];
    return cuts.sort((one, other) => one - other).slice(1).map((to, index) => {
      const from = cuts[index];
      const piece = characters.slice(from, to).join("");
      if (!mentions.some(([first, last]) => first <= from && to <= last)) return piece;
      return Object.assign(document.createElement("mark"), { className: "mention", textContent: piece });
    });
  };
  const nodes = document.createDocumentFragment();
  let reached = 0;
  for (const [start, end] of words ?? []) {
    const word = Object.assign(document.createElement("span"), { className: "word", tabIndex: reached ? -1 : 0 });
    word.setAttribute("role", "checkbox");
    word.append(...pieces(start, end));
    nodes.append(...pieces(reached, start), word);
    reached = end;
  }
  nodes.append(...pieces(reached, characters.length));
  Object.assign(element, { dir: direction(text), lang: lang === "und" ? "" : lang });
  element.replaceChildren(nodes);
}

export class Marker {
  #spans = [];
  #words = [];
  #drag = null;

  constructor(element, onChange) {
    Object.assign(this, { element, onChange });
    element.addEventListener("pointerdown", (event) => {
      const index = this.#indexOf(event.target);
      this.#drag = index < 0 || event.button || event.pointerType === "touch" ? null : { index, isOn: !this.#isOn(index) };
    });
    element.addEventListener("pointerover", (event) => {
      const index = this.#indexOf(event.target);
      if (this.#drag && event.buttons === 1 && index >= 0 && index !== this.#drag.index) {
        this.#set(this.#drag.index, index, this.#drag.isOn);
      }
    });
    document.addEventListener("pointerup", () => (this.#drag = null));
    // A click, unlike a pointer going down, also comes from a screen reader, and never from scrolling by touch.
    element.addEventListener("click", (event) => this.#toggle(this.#indexOf(event.target)));
  }

  show(spans, marked) {
    this.#spans = spans ?? [];
    this.#words = [...this.element.querySelectorAll(".word")];
    this.element.classList.toggle("marking", Boolean(spans));
    const starts = new Set(marked.map(([start]) => start));
    this.#words.forEach((word, index) => word.setAttribute("aria-checked", starts.has(spans[index][0])));
  }

  // Returns whether the key was one for marking.
  press({ key, shiftKey }) {
    const at = this.#indexOf(document.activeElement);
    const last = this.#words.length - 1;
    if (key === " " && at >= 0) {
      this.#toggle(at);
      return true;
    }
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key] * (this.element.dir === "rtl" ? -1 : 1);
    const to = step ? (at < 0 && step < 0 ? last : (at + step + last + 1) % (last + 1)) : { Home: 0, End: last }[key];
    if (!this.#words[to]) return false;
    if (shiftKey && Math.abs(to - at) === 1) this.#set(Math.max(at, 0), to, true);
    this.#words[to].focus();
    return true;
  }

  #indexOf(node) {
    return this.#words.indexOf(node.closest(".word"));
  }

  #isOn(index) {
    return this.#words[index].getAttribute("aria-checked") === "true";
  }

  #toggle(index) {
    if (index >= 0) this.#set(index, index, !this.#isOn(index));
  }

  #set(from, to, isOn) {
    for (const word of this.#words.slice(Math.min(from, to), Math.max(from, to) + 1)) word.setAttribute("aria-checked", isOn);
    this.onChange(this.#spans.filter((_, index) => this.#isOn(index)));
  }
}

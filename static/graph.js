// Pointing at a neighbour, in the picture or in the table, lights it in both.
function lightNeighbour({ target }) {
  const number = target.closest?.("[data-neighbour]")?.dataset.neighbour;
  for (const element of document.querySelectorAll("[data-neighbour]")) {
    element.classList.toggle("lit", element.dataset.neighbour === number);
  }
}

document.addEventListener("pointerover", lightNeighbour);
document.addEventListener("focusin", lightNeighbour);

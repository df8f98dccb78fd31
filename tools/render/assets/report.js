// Without this script each sentence is a link to its evidence at the foot of the page.
const panel = document.getElementById("panel");
let selected = null;

function close() {
  panel.hidden = true;
  selected?.classList.remove("selected");
  selected?.focus({ preventScroll: true });
  selected = null;
}

function open(claim) {
  selected?.classList.remove("selected");
  selected = claim;
  claim.classList.add("selected");
  const evidence = document.getElementById(claim.hash.slice(1)).cloneNode(true);
  panel.querySelector("div").replaceChildren(...evidence.children);
  panel.hidden = false;
  panel.scrollTop = 0;
  panel.querySelector("mark")?.scrollIntoView({ block: "nearest" });
  panel.focus({ preventScroll: true });
  // On a narrow screen the panel rises from below, and would cover the sentence.
  const sheet = panel.getBoundingClientRect();
  const covered = claim.getBoundingClientRect().bottom - sheet.top;
  if (sheet.top > 0 && covered > 0) scrollBy(0, covered + 16);
}

document.documentElement.classList.add("scripted");
panel.querySelector("button").addEventListener("click", close);
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && selected) close();
});
for (const claim of document.querySelectorAll("a.claim")) {
  claim.draggable = false;
  claim.addEventListener("click", (event) => {
    event.preventDefault();
    open(claim);
  });
}

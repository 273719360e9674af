// Keeps in sight what a link points to, and what has the keyboard's focus.

// Not every browser unfolds the part that a link points into.
function unfold(hash) {
  const target = document.getElementById(hash.slice(1));
  const fold = target?.closest("details:not([open])");
  if (!fold) return;
  fold.open = true;
  target.scrollIntoView();
}

// A browser leaves the focus where it is if any of it is in the window, even under a table's row names.
function showFocus({ target }) {
  if (!target.matches(":focus-visible")) return;
  const box = target.closest("td, th + th")?.closest(".scroll");
  if (box) box.style.scrollPaddingLeft = `${box.querySelector("thead th").offsetWidth}px`;
  if (target.offsetHeight < innerHeight / 2) target.scrollIntoView({ block: "nearest", inline: "nearest" });
}

addEventListener("hashchange", () => unfold(location.hash));
// A link to the present address changes no hash.
addEventListener("click", ({ target }) => unfold(target.closest("a[href^='#']")?.hash ?? ""));
addEventListener("focusin", showFocus);
unfold(location.hash);

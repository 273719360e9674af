// Marks, in the contents, the section that is being read.

// A heading this near the top has begun its section. Any lower, and a short section would be passed over.
const TOP_MARGIN = 64;
const links = [...document.querySelectorAll("#contents a")];

function markCurrent() {
  const atEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  // The last sections may be too short ever to reach the top of the window.
  const readingLine = atEnd ? innerHeight : TOP_MARGIN;
  const begun = links.filter((link) => document.getElementById(link.hash.slice(1)).getBoundingClientRect().top < readingLine);
  const current = (atEnd && begun.find((link) => link.hash === location.hash && isInView(link))) || begun.at(-1) || links[0];
  for (const link of links) link.setAttribute("aria-current", link === current && "location");
}

function isInView(link) {
  return document.getElementById(link.hash.slice(1)).getBoundingClientRect().top >= 0;
}

for (const event of ["scroll", "resize", "hashchange"]) addEventListener(event, markCurrent, { passive: true });
markCurrent();

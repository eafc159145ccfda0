// A sentence as coloured phrases, with a line from each to its predicate.

import { certainty, h, labelOf, nameOf, slicer } from "./common.js";

const TAIL = 7; // The characters at a phrase's end that stay on one line. Its label and its line are there.
const STEP = 7; // The pixels between two levels of lines.
const MOST_LEVELS = 4;
export const UNSURE = 0.6;
const CLOSING = /^[、。，．！？」』）]*/; // A line must not start with these.
const SVG = "http://www.w3.org/2000/svg";

const drawers = new Map();
const resized = new ResizeObserver((entries) => {
  for (const { target } of entries) drawers.get(target)?.();
  for (const element of drawers.keys()) {
    if (element.isConnected) continue;
    resized.unobserve(element);
    drawers.delete(element);
  }
});

/** Returns the element, and `phrases`, which has the element of each argument. */
export function drawSentence(sentence, onChoose) {
  const slice = slicer(sentence.text);
  const element = h("p.sentence", { lang: "ja" });
  const predicates = new Map(sentence.predicates.map((found) => [found.start, { found, links: [] }]));
  const items = sentence.arguments.map((found, index) => ({ found, index }));
  for (const item of items) predicates.get(item.found.predicate?.start)?.links.push(item);
  const levels = assignLevels([...predicates.values()].filter((predicate) => predicate.links.length));
  element.style.setProperty("--room", `${8 + STEP * levels}px`);

  // Phrases nest, so each is coloured only from where the last one inside it ends.
  let done = 0;
  const ordered = [...items, ...predicates.values()].sort((a, b) => a.found.end - b.found.end);
  for (const item of ordered) {
    const start = Math.max(item.found.start, done), end = Math.max(item.found.end, done);
    const cut = end - start > TAIL + 3 ? end - TAIL : start;
    const particle = Math.max(item.found.particle_start ?? end, cut);
    const after = Math.min(particle + Array.from(item.found.particle ?? "").length, end);
    const [stop] = slice(end, end + 3).match(CLOSING);
    item.anchor = h("span.ink", {}, slice(cut, particle), !item.links && h("b", {}, slice(particle, after)), slice(after, end));
    item.tail = h("span.tail", {}, h("span", {}, item.anchor));
    item.element = h(item.links ? "span.predicate" : "span.phrase", {},
      cut > start && h("span.ink", {}, slice(start, cut)), h("span.glued", {}, item.tail, h("span.stop", {}, stop)));
    if (item.links) item.element.title = [item.found.lemma, item.found.attribute].filter(Boolean).join("\n");
    else makeChoosable(item, onChoose);
    element.append(slice(done, start), item.element);
    done = end + stop.length;
  }
  element.append(slice(done));

  const picture = element.appendChild(document.createElementNS(SVG, "svg"));
  picture.setAttribute("aria-hidden", "true");
  drawers.set(element, () => drawLines(element, picture, predicates));
  resized.observe(element);
  return { element, phrases: items.map((item) => item.element) };
}

function makeChoosable({ found, index, element, tail }, onChoose) {
  const label = labelOf(found.role);
  tail.dataset.label = nameOf(label);
  element.style.setProperty("--role", label.colour);
  element.classList.toggle("unsure", found.confidence < UNSURE);
  element.title = `${nameOf(label)} ${certainty(found.confidence)}${found.predicate ? ` → ${found.predicate.lemma}` : ""}`;
  element.tabIndex = 0;
  element.setAttribute("role", "button");
  element.addEventListener("click", () => onChoose(index));
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onChoose(index);
  });
}

/** A predicate's line runs above those of the predicates that it passes over. Returns the highest level. */
function assignLevels(predicates) {
  for (const predicate of predicates) {
    const ends = [predicate, ...predicate.links].map((item) => item.found.end);
    [predicate.first, predicate.last] = [Math.min(...ends), Math.max(...ends)];
  }
  const placed = [];
  for (const predicate of predicates.sort((a, b) => a.last - a.first - (b.last - b.first))) {
    const under = placed.filter((other) => other.first <= predicate.last && predicate.first <= other.last);
    predicate.level = Math.min(1 + Math.max(0, ...under.map((other) => other.level)), MOST_LEVELS);
    placed.push(predicate);
  }
  return Math.max(0, ...placed.map((predicate) => predicate.level));
}

/** A line that crosses a line break leaves at one margin and comes back at the other. */
function drawLines(element, picture, predicates) {
  const frame = element.getBoundingClientRect();
  const top = ({ anchor }) => {
    const box = anchor.getBoundingClientRect();
    return [box.left + box.width / 2 - frame.left, box.top - frame.top];
  };
  const paths = [];
  const add = (outline, kind) => {
    const path = document.createElementNS(SVG, "path");
    path.setAttribute("d", outline);
    path.setAttribute("class", kind);
    paths.push(path);
    return path;
  };
  for (const predicate of predicates.values()) {
    if (!predicate.links.length) continue;
    const [x, y] = top(predicate), rise = 4 + STEP * predicate.level;
    for (const link of predicate.links) {
      const [fromX, fromY] = top(link);
      const way = link.found.end <= predicate.found.end ? 1 : -1, bend = 6 * way;
      const [exit, entry] = way > 0 ? [frame.width, -10] : [-10, frame.width];
      const wrap = Math.abs(fromY - y) > 10 ? `H${exit}M${entry} ${y - rise}` : "";
      const outline = `M${fromX} ${fromY}V${fromY - rise + 6}q0 -6 ${bend} -6${wrap}H${x - bend}q${bend} 0 ${bend} 6V${y - 2}`;
      const path = add(outline, link.element.classList.contains("chosen") ? "link chosen" : "link");
      path.style.setProperty("--role", labelOf(link.found.role).colour);
    }
    add(`M${x - 4} ${y - 6}h8l-4 6z`, "arrow");
  }
  picture.replaceChildren(...paths.sort((a, b) => a.classList.contains("chosen") - b.classList.contains("chosen")));
}

/** Mark one phrase and its line, or none for null. */
export function markChosen(phrase) {
  const before = document.querySelector(".phrase.chosen");
  before?.classList.remove("chosen");
  phrase?.classList.add("chosen");
  for (const changed of [before, phrase]) drawers.get(changed?.closest(".sentence"))?.();
}

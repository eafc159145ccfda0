// Confirming and correcting labels from the keyboard, least sure first.

import { analysis } from "./analyze.js";
import { api, certainty, field, fill, go, h, info, labelOf, nameOf, number, PARTICLES, select, send, showFault, slicer, tag } from "./common.js";
import { origin } from "./search.js";
import { language, t } from "./words.js";

const KEYS = new Map(Object.entries({
  AGT: "a", EXP: "e", THM: "t", TGT: "y", RCP: "r", COM: "c", STD: "s", CAU: "b", TIM: "w", LOC: "l", GOL: "g", SRC: "f",
  PTH: "p", RES: "u", PUR: "o", ROL: "k", INS: "i", MAT: "m", MAN: "h", EXT: "x", CNT: "q", IDM: "d", ADV: "v", NON: "n",
}));
const BATCH = 30;
const MOST = 1000;
const state = { source: "corpus", particle: "" };

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.closest("input, select, textarea")) return;
  if (event.key === "Enter" && event.target.closest("button, a:not([aria-current])")) return;
  // With a Japanese input method on, only the key's place is known.
  const key = (event.key === "Process" ? event.code.replace(/^Key|^Digit/, "") : event.key).toLowerCase();
  const target = [...document.querySelectorAll("[data-key]")].find((element) => element.dataset.key === key);
  if (!target) return;
  event.preventDefault();
  target.click();
});

/** The analysed text's arguments that have no label yet, in the form of /api/review.
 * A marker that a line break cuts in two cannot be given one. */
function fromText() {
  return analysis.sentences.flatMap((sentence, place) => sentence.arguments.map((argument, index) => ({
    ...sentence, ...argument, sentence: sentence.text, predicate_start: argument.predicate?.start,
    predicate_end: argument.predicate?.end, labels: analysis.corrections[place], index,
  }))).filter((doubt) => !doubt.labels[doubt.index] && !/\s/.test(doubt.particle) && [doubt.particle, ""].includes(state.particle))
    .sort((a, b) => a.confidence - b.confidence);
}

export function reviewView() {
  const sources = [info.corpus && ["corpus", info.corpus.name], analysis.sentences.length && ["text", t("analysedText")]].filter(Boolean);
  if (!sources.length) return h("section.card.empty", {}, h("h2", {}, t("review")), h("p", {}, t("nothingToReview")));
  const source = sources.some(([name]) => name === state.source) ? state.source : sources[0][0];
  const card = h("section.card.review"), counter = h("strong", { role: "status" });
  const seen = new Set(), past = []; // `past` holds each doubt that was answered or skipped
  const placeOf = (doubt) => `${doubt.particle_start} ${doubt.sentence}`;
  let waiting = [], busy = false;

  const refill = async () => {
    const limit = Math.min(BATCH + past.filter((doubt) => !doubt.given).length, MOST);
    const answer = source === "text" ? { doubts: fromText() } : await api("review", { limit, particle: state.particle });
    if ("saved" in answer) counter.textContent = t("saved", number(answer.saved));
    waiting = answer.doubts.filter((doubt) => !seen.has(placeOf(doubt)) && seen.add(placeOf(doubt)));
  };
  const save = async (doubt, label) => {
    const { saved } = await send("PUT", "corrections", { text: doubt.sentence, offset: doubt.particle_start, particle: doubt.particle, label });
    doubt.given = label;
    if (doubt.labels) doubt.labels[doubt.index] = label;
    counter.textContent = t("saved", number(saved));
  };
  // One step at a time, and the next sentence appears only when this one's label is on the disk.
  const step = (work) => async (...given) => {
    if (busy) return;
    busy = true;
    try {
      await work(...given);
      showFault(null);
      if (!waiting.length) await refill();
      fill(card, waiting.length ? question(waiting[0], actions) : h("h2.empty", {}, t("reviewed")), past.length > 0 && lastStep(past.at(-1), actions));
      if (card.getBoundingClientRect().top < 0) card.scrollIntoView(); // on a phone, the roles reach far below the sentence
    } finally {
      busy = false;
    }
  };
  const actions = {
    answer: step(async (label) => {
      if (!waiting.length) return;
      if (label) await save(waiting[0], label);
      past.push(waiting.shift());
    }),
    undo: step(async () => {
      if (past.at(-1).given) await save(past.at(-1), null);
      waiting.unshift(past.pop());
    }),
  };
  const menu = (name, title, options, chosen) => field(t(title), select(name, options, chosen, (value) => {
    state[name] = value;
    go("review");
  }));
  step(() => {})();
  return [
    h("div.row.bottom.toolbar", {},
      menu("source", "reviewOf", sources, source),
      menu("particle", "particle", [["", t("any")], ...PARTICLES.map((one) => [one, one])], state.particle),
      counter),
    card,
    h("p.muted.note", {}, t("howToTrain"), " ", h("code", {}, `shinsokaku train "${info.corrections}" -o mine.model`)),
  ];
}

const keyed = (kind, key, shown, onclick, ...children) =>
  h(`button${kind}`, { type: "button", "data-key": key, onclick }, shown && h("kbd", {}, shown), children);

function question(doubt, { answer }) {
  const slice = slicer(doubt.sentence), label = labelOf(doubt.role), second = labelOf(doubt.runner_up);
  const particleEnd = doubt.particle_start + Array.from(doubt.particle).length;
  const plain = (from, to = Infinity) => {
    const { predicate_start: start, predicate_end: end } = doubt;
    return start != null && from <= start && end <= to ? [slice(from, start), h("u", {}, slice(start, end)), slice(end, to)] : slice(from, to);
  };
  const spare = Array.from("abcdefghijklmnopqrstuvwxyz34567890").filter((key) => !info.labels.some((one) => KEYS.get(one.code) === key));
  const choice = (one) => {
    const key = KEYS.get(one.code) ?? spare.shift();
    const element = keyed(".choice", key, key?.toUpperCase(), () => answer(one.code), tag(one));
    element.title = [one.explanations[language()], one.example].filter(Boolean).join("\n");
    return element;
  };
  const offer = (key, shown, one, note) => one.code && keyed(".offer", key, shown, () => answer(one.code),
    tag(one), h("small", {}, note), h("span.muted", {}, one.explanations[language()]));
  return [
    h("p.asked", { lang: "ja", "--role": label.colour }, plain(0, doubt.start),
      h("mark", {}, slice(doubt.start, doubt.particle_start), h("b", {}, doubt.particle), slice(particleEnd, doubt.end)), plain(doubt.end)),
    h("p.muted.note", {}, origin(doubt)),
    h("div.offers", {},
      offer("enter", "Enter", label, `${t("confidence")} ${certainty(doubt.confidence)}`),
      offer("2", "2", second, t("runnerUp")),
      keyed(".skip", "arrowright", "→", () => answer(null), t("skip"))),
    h("h3", {}, t("orChoose")),
    h("div.keys", {}, info.labels.map(choice)),
  ];
}

function lastStep(doubt, { undo }) {
  const given = info.labels.find((label) => label.code === doubt.given);
  return h("div.row.last", {}, keyed(".quiet", "arrowleft", "←", undo, t("undo")),
    h("span.muted", {}, h("span", { lang: "ja" }, `${doubt.head}${doubt.particle}`), ": ", given ? t("savedAs", nameOf(given)) : t("skip")));
}

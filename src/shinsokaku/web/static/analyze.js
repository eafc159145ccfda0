// Pasted text or a dropped file, coloured by role.

import {
  api, button, certainty, deepCaseName, field, fill, go, h, info, japanese, labelOf, meter, nameOf, newestOnly,
  number, otherNameOf, select, send, showFault, tag,
} from "./common.js";
import { setConditions } from "./conditions.js";
import { drawSentence, markChosen, UNSURE } from "./sentence.js";
import { language, t } from "./words.js";

const EXAMPLE = `太郎は8時に電車で東京に行った。
花子は先生に褒められて、医者になると決めた。
祖母は台所で、畑から採った野菜を包丁で切っている。`;
const PAGE = 100;
const PAUSE = 250; // milliseconds without typing before the text is analysed

/** The last analysis, which the review reads too. */
export const analysis = { sentences: [], corrections: [] };
const state = { text: "", file: null, reading: {}, lines: false, stale: false };
const run = newestOnly();

export function openFile(file) {
  Object.assign(state, { file, text: "", reading: {}, stale: true });
}

function ask() {
  const { file, text, reading, lines } = state;
  if (file ? file.size > info.most_bytes : Array.from(text).length > info.most_characters) {
    return Promise.reject(new Error(t("tooLarge")));
  }
  if (file) return api("analyze/file", { name: file.name, ...reading, lines }, { method: "POST", body: file });
  return send("POST", "analyze", { text: text.toWellFormed(), lines });
}

export function analyzeView() {
  const results = h("div.results"), fileTools = h("div.row.bottom.file");
  let timer;
  const show = (answer) => {
    state.stale = false;
    fill(results, resultsOf(Object.assign(analysis, answer)));
  };
  // Each field also shows the command's option, which is what a fault asks for.
  const option = (name) => field(`${t(name)} (--${name})`, h("input", { name, value: state.reading[name],
    onchange: (event) => update({ reading: { ...state.reading, [name]: event.target.value.trim() } }) }));
  const showFileTools = () => fill(fileTools, state.file && [
    h("strong", {}, state.file.name), option("column"), option(/\.xls[xm]$/i.test(state.file.name) ? "sheet" : "encoding"),
  ]);
  const update = (changes) => {
    clearTimeout(timer);
    Object.assign(state, changes, { stale: true }); // until the answer comes, since the view may be left before
    if (!state.file) showFileTools();
    run(results, ask(), show, () => show({ sentences: [], corrections: [] }));
  };
  const typed = (event) => {
    clearTimeout(timer);
    Object.assign(state, { text: box.value, file: null, stale: true });
    if (!event.isComposing) timer = setTimeout(update, event.inputType === "insertFromPaste" ? 0 : PAUSE);
  };
  const box = h("textarea", { lang: "ja", rows: 3, placeholder: t("paste"), "aria-label": t("paste"),
    spellcheck: "false", oninput: typed, oncompositionend: typed });
  box.value = state.text;
  const picker = h("input", { type: "file", hidden: true, onchange: () => {
    if (picker.files.length) openFile(picker.files[0]);
    go("analyze");
  } });
  if (state.stale) update();
  else show(analysis);
  showFileTools();
  return [
    h("section.card.input", {}, box,
      h("div.row", {},
        button(t("tryExample"), () => update({ text: (box.value = EXAMPLE), file: null })),
        button(t("openFile"), () => picker.click()), picker,
        h("label.check", {},
          h("input", { type: "checkbox", checked: state.lines, onchange: (event) => update({ lines: event.target.checked }) }),
          t("lines"))),
      fileTools),
    results,
  ];
}

function resultsOf({ sentences }) {
  if (!sentences.length) return h("section.empty", {}, h("h2", {}, t("welcome")), h("p", {}, t("welcomeMore")));
  const list = h("div"), detail = h("aside.card.detail", { "aria-live": "polite" });
  const drawn = [], only = { particle: null, role: null };
  const choose = (place, index, open = true) => {
    markChosen(drawn[place].phrases[index]);
    fill(detail, detailOf(place, index, () => detail.classList.remove("open")));
    detail.classList.toggle("open", open);
    if (open) drawn[place].phrases[index].scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
  const dim = () => drawn.forEach(({ phrases }, place) => phrases.forEach((phrase, index) => {
    const argument = sentences[place].arguments[index];
    phrase.classList.toggle("dim", Object.entries(only).some(([key, value]) => value && argument[key] !== value));
  }));
  const extend = () => {
    for (const sentence of sentences.slice(drawn.length, drawn.length + PAGE)) {
      const place = drawn.length;
      drawn.push(drawSentence(sentence, (index) => choose(place, index)));
      list.append(h("div.line", {}, h("span.count", {}, number(sentence.row ?? place + 1)), drawn[place].element));
    }
    more.hidden = drawn.length === sentences.length;
    dim();
  };
  const more = button(t("more"), extend);
  extend();
  const first = sentences.slice(0, PAGE).findIndex((sentence) => sentence.arguments.length);
  if (first < 0) detail.append(h("p.muted", {}, t("choosePhrase")));
  else choose(first, sentences[first].arguments.length - 1, false);
  const found = sentences.flatMap((sentence) => sentence.arguments);
  return h("div.split", {},
    h("section.card", {},
      h("div.legend", {}, ["particle", "role"].map((key) => legend(found, key, only, dim))),
      list, more,
      found.some((argument) => argument.confidence < UNSURE) && h("p.muted.note", {}, t("unsure"))),
    detail);
}

/** A button for each particle or role, which dims the others. */
function legend(found, key, only, dim) {
  const groups = [...Map.groupBy(found, (argument) => argument[key])].sort((a, b) => b[1].length - a[1].length);
  const buttons = groups.filter(([value]) => value).map(([value, members]) =>
    h(`button.chip.${key}`, { type: "button", "aria-pressed": "false", "--role": key === "role" && labelOf(value).colour,
      onclick: (event) => {
        only[key] = only[key] === value ? null : value;
        for (const other of buttons) other.ariaPressed = String(other === event.currentTarget && only[key] !== null);
        dim();
      } }, key === "role" ? nameOf(labelOf(value)) : japanese(value), h("small", {}, number(members.length))));
  return h("div.row", { role: "group", "aria-label": t(key) }, buttons);
}

function detailOf(place, index, close) {
  const sentence = analysis.sentences[place], argument = sentence.arguments[index], saved = analysis.corrections[place];
  const { predicate } = argument, label = labelOf(argument.role), status = h("p.muted.note", { role: "status" });
  const facts = [
    ["confidence", [meter(argument.confidence, label.colour), certainty(argument.confidence)]],
    ["runnerUp", argument.runner_up && tag(labelOf(argument.runner_up))],
    ["deep_case", argument.deep_case && deepCaseName(argument.deep_case)],
    ["predicate", predicate && [japanese(predicate.lemma), predicate.voice !== "active" && h("small", {}, t(predicate.voice))]],
    ["attribute", predicate?.attribute && japanese(predicate.attribute.replaceAll("/", " › "))],
  ];
  const save = async (code) => {
    try {
      await send("PUT", "corrections", { text: sentence.text, offset: argument.particle_start, particle: argument.particle, label: code || null });
      saved[index] = code || null;
      fill(status, code ? t("savedAs", menu.selectedOptions[0].text) : null);
      showFault(null);
    } finally {
      menu.value = saved[index] ?? "";
    }
  };
  const menu = select("label", [["", "—"], ...info.labels.map((one) => [one.code, nameOf(one)])], saved[index], save);
  const findMore = () => {
    setConditions({ particle: argument.particle, role: argument.role });
    go("search");
  };
  return [
    button(t("close"), close, ".quiet.close"),
    h("p.quoted", { lang: "ja" }, argument.text, predicate && h("span.muted", {}, ` → ${predicate.text}`)),
    h("h2", {}, tag(label), h("small", {}, otherNameOf(label))),
    h("p", {}, label.explanations[language()]),
    label.example ? h("p.muted", {}, t("asIn"), " ", japanese(label.example)) : null,
    h("dl", {}, facts.map(([name, value]) => value ? [h("dt", {}, t(name)), h("dd", {}, value)] : null)),
    h("div.row.bottom", {}, field(t("yourLabel"), menu), info.corpus && button(t("findMore"), findMore)),
    status,
  ];
}

// The frame of the page: its tabs, its language and its faults.

import { analyzeView, openFile } from "./analyze.js";
import { chartsView } from "./charts.js";
import { api, fill, go, h, info, japanese, noCorpus, number, otherNameOf, showFault, tag } from "./common.js";
import { dictionaryView } from "./dictionary.js";
import { profileView } from "./profile.js";
import { reviewView } from "./review.js";
import { searchView } from "./search.js";
import { language, switchLanguage, t } from "./words.js";

const withCorpus = (view) => () => (info.corpus ? view() : noCorpus());
const VIEWS = new Map(Object.entries({
  analyze: analyzeView,
  search: withCorpus(searchView),
  charts: withCorpus(chartsView),
  profile: withCorpus(profileView),
  dictionary: dictionaryView,
  review: reviewView,
  roles: rolesView,
}));

function rolesView() {
  return h("div.guide", {}, info.labels.map((label) =>
    h("section.card", {},
      h("h2", {}, tag(label), h("small", {}, otherNameOf(label), " · ", label.code)),
      h("p", {}, label.explanations[language()]),
      h("p.muted", {}, japanese(label.example)))));
}

function render() {
  const name = VIEWS.has(location.hash.slice(1)) ? location.hash.slice(1) : "analyze";
  const links = [...VIEWS.keys()].map((view) =>
    h("a", { href: `#${view}`, "aria-current": view === name && "page" }, t(view)));
  const corpus = info.corpus && `${info.corpus.name}: ${t("sentences", number(info.corpus.sentences))}`;
  showFault(null);
  document.documentElement.lang = language();
  document.getElementById("language").textContent = t("otherLanguage");
  fill(document.querySelector("nav"), links);
  fill(document.querySelector("main"), VIEWS.get(name)());
  fill(document.querySelector("footer"),
    [t("local"), corpus, `Shinsokaku ${info.version}`].map((text) => text && h("span", {}, text)),
    h("a", { href: "openapi.json" }, "OpenAPI"));
  document.querySelector("[aria-current]").scrollIntoView({ block: "nearest", inline: "nearest" });
}

const carriesFiles = (event) => event.dataTransfer.types.includes("Files");

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  showFault(event.reason.message);
});
addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  openFile(event.dataTransfer.files[0]);
  go("analyze");
});
document.getElementById("fault").addEventListener("click", () => showFault(null));

api("info").then((answer) => {
  Object.assign(info, answer);
  addEventListener("hashchange", render);
  document.getElementById("language").addEventListener("click", (event) => {
    if (event.detail) event.currentTarget.blur(); // after a pointer's click, Enter is for the review again
    switchLanguage();
    render();
  });
  render();
});

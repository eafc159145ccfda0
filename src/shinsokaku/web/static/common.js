// Building elements, and asking the server. Text only ever becomes text nodes.

import { language, t } from "./words.js";

/** What /api/info said. */
export const info = {};
export const PARTICLES = "が を に で と から へ より まで は も".split(" ");

/** An element. Properties named on… are listeners, those named --… are styles, and others are attributes. */
export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (value === false || value == null) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** Replace an element's children, passing over absent ones. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const button = (text, onclick, kind = "") => h(`button${kind}`, { type: "button", onclick }, text);
export const field = (name, control) => h("label.field", {}, h("span", {}, name), control);
export const japanese = (...children) => h("span", { lang: "ja" }, ...children);
export const number = (value) => value.toLocaleString("en");
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
export const certainty = (probability) => (probability > 0.99 ? ">99%" : percent(probability));
export const meter = (share, colour) => h("span.meter", { "--share": share, "--role": colour });

/** A menu of [value, text] pairs. */
export function select(name, options, chosen, onchange) {
  const items = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", { name, onchange: (event) => onchange(event.target.value) }, items);
}

export function table(kind, header, rows) {
  const head = h("thead", {}, h("tr", {}, header.map((name) => h("th", { scope: "col" }, name))));
  return h("div.scroll", {}, h(`table.${kind}`, {}, head, h("tbody", {}, rows)));
}

/** The label of a role. A corpus may have roles that the server's model lacks. */
export function labelOf(role) {
  const name = role ?? "?";
  const unknown = { code: null, names: { en: name, ja: name }, explanations: {}, colour: "#9aa0a6" };
  return (role && info.labels.find((label) => label.role === role)) || unknown;
}

export const nameOf = (label) => label.names[language()];
export const otherNameOf = (label) => label.names[language() === "ja" ? "en" : "ja"];
export const deepCaseName = (name) => (language() === "en" && info.deep_cases[name]) || name;
export const tag = (label) => h("span.tag", { "--role": label.colour }, nameOf(label));

/** Offsets count code points, where JavaScript's strings count UTF-16 units. */
export function slicer(text) {
  const characters = Array.from(text);
  return (start, end) => characters.slice(start, end).join("");
}

export function showFault(message) {
  const element = document.getElementById("fault");
  element.textContent = message ?? "";
  element.hidden = !message;
}

async function request(path, query = {}, options = {}) {
  const pairs = Object.entries(query).flatMap(([key, value]) => [value].flat().map((one) => [key, one]));
  const search = new URLSearchParams(pairs.filter(([, value]) => value !== "" && value != null));
  const response = await fetch(`api/${path}?${search}`, options).catch(() => {
    throw new Error(t("offline"));
  });
  if (response.ok) return response;
  throw new Error((await response.json().catch(() => ({}))).detail ?? response.statusText);
}

export const api = async (...parts) => (await request(...parts)).json();
export const send = (method, path, body) =>
  api(path, {}, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export function downloads(path, query, formats) {
  const save = async (to) => {
    const response = await request(`${path}/file`, { ...query, to, lang: language() });
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: `${path}.${to}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  const links = formats.map((to) => button(to.toUpperCase(), () => save(to), ".quiet"));
  return h("span.downloads", {}, t("download"), links);
}

/** A runner of requests for one place on the page. An answer is dropped once a newer request has been made. */
export function newestOnly() {
  let newest = 0;
  return async (place, answer, show, onFault = () => fill(place)) => {
    const mine = ++newest;
    place.setAttribute("aria-busy", "true");
    const [{ value, reason }] = await Promise.allSettled([answer]);
    if (mine !== newest) return;
    place.removeAttribute("aria-busy");
    showFault(reason?.message);
    reason ? onFault() : show(value);
  };
}

export const noCorpus = () =>
  h("section.card.empty", {}, h("h2", {}, t("noCorpus")), h("p", {}, t("howToLoad")),
    h("pre", {}, "shinsokaku analyze texts.xlsx -o corpus.parquet\nshinsokaku serve corpus.parquet"));

/** Show a view, even if it is the present one. */
export function go(view) {
  if (location.hash === `#${view}`) dispatchEvent(new Event("hashchange"));
  else location.hash = view;
}

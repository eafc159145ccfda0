// A word's frames, slots and typical partners.

import { api, field, fill, go, h, japanese, labelOf, meter, newestOnly, number, percent, table, tag } from "./common.js";
import { setConditions } from "./conditions.js";
import { t } from "./words.js";

const run = newestOnly();
let word = "行く";

export function profileView() {
  const results = h("div"), input = h("input", { name: "word", lang: "ja", value: word, required: true });
  const load = (event) => {
    event?.preventDefault();
    word = input.value.trim();
    if (word) run(results, api("profile", { word }), (profile) => fill(results, profileOf(profile)));
  };
  load();
  return [h("form.card.row.bottom.asking", { onsubmit: load }, field(t("word"), input), h("button.primary", {}, t("apply"))), results];
}

function profileOf(profile) {
  if (!profile.uses && !profile.noun_uses) return h("p.empty", {}, t("noWord"));
  const title = (key, uses) => h("h2.word", {}, japanese(profile.word), h("small", {}, t(key, number(uses))));
  return [
    profile.uses > 0 && h("section.card", {}, title("asPredicate", profile.uses),
      h("h3", {}, t("slots")), slotsOf(profile.word, profile.slots, "predicate", "head"),
      h("h3", {}, t("frames")), table("frames", [t("particle"), t("voice"), t("share"), t("example")], profile.frames.map(frameRow))),
    profile.noun_uses > 0 && h("section.card", {}, title("asNoun", profile.noun_uses),
      h("h3", {}, t("nounSlots")), slotsOf(profile.word, profile.noun_slots, "head", "predicate")),
  ];
}

const frameRow = (frame) => h("tr", {},
  h("td", { lang: "ja" }, h("b", {}, frame.particles.map((particle) => `〜${particle}`).join(" "))),
  h("td", {}, t(frame.voice)),
  h("td", {}, meter(frame.share), percent(frame.share), " ", h("small", {}, number(frame.count))),
  h("td", { lang: "ja" }, frame.example));

/** A card for each slot. Its words lead to their concordance. */
function slotsOf(word, slots, own, other) {
  return h("div.slots", {}, slots.map(({ particle, role, count, share, words, example }) => {
    const partner = (found) => h("button.chip", { type: "button", lang: "ja", title: t("hits", number(found.count)),
      onclick: () => {
        setConditions({ particle, role, [own]: word, [other]: found.word });
        go("search");
      } }, found.word, h("small", {}, found.log_dice.toFixed(1)));
    return h("section.slot", { "--role": labelOf(role).colour },
      h("h4", {}, japanese(particle), tag(labelOf(role)), h("small", {}, `${number(count)} · ${percent(share)}`)),
      h("div.row", {}, words.map(partner)),
      h("p.muted.note", { lang: "ja" }, example));
  }));
}

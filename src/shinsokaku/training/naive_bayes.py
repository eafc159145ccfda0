"""Training the method of Takeno et al. (2014)."""

from dataclasses import dataclass, replace

import msgspec
import numpy as np

from shinsokaku import taxonomy as taxonomies
from shinsokaku.arrays import Ints
from shinsokaku.cases import naive_bayes
from shinsokaku.cases.bayes import Counts
from shinsokaku.cases.features import Evidence, Features, gather_evidence
from shinsokaku.cases.own_labels import covered_forms
from shinsokaku.cases.shipped import fast_model
from shinsokaku.model_file import ModelFile
from shinsokaku.roles import DEEP_CASES, NON, Label, deep_case_of
from shinsokaku.taxonomy import Taxonomy
from shinsokaku.training.corpus.records import Record
from shinsokaku.training.labelled import LabelledData
from shinsokaku.training.marks import (
    Report,
    labelled_particles,
    listing,
    locate,
    own_classes,
    require_examples,
)


@dataclass(frozen=True)
class Examples:
    """Labelled markers. `evidence`, `gold` and `records` are [examples]."""

    classes: list[Label]
    particles: list[str]
    evidence: list[Evidence]
    gold: Ints
    records: list[Record]

    def rows(self, split: str, source: str | None = None) -> Ints:
        return np.flatnonzero([row.split == split and source in (None, row.source) for row in self.records])


def read_examples(data: LabelledData, report: Report) -> Examples:
    """The examples of every split. Rows picked for being hard are left out: they would skew the priors."""
    data = data.where(lambda record: record.is_typical)
    if has_roles := data.has_roles():
        data = _as_deep_cases(data)
    particles = labelled_particles(data)
    evidence, labels, records = [], [], []
    for batch in locate(data, report):
        kept = np.flatnonzero(covered_forms(particles)[batch.markers.form][batch.marker])
        parse = fast_model().read(batch.tokens, batch.markers).parse
        evidence += gather_evidence(parse, batch.markers.subset(batch.marker[kept]))
        labels += [batch.label[at] for at in kept]
        records += [data.records[batch.record[at]] for at in kept]

    learnt = {label for label, record in zip(labels, records, strict=True) if record.split == "train"}
    classes = (
        [Label(name, None, name) for name in DEEP_CASES if name in learnt] if has_roles else own_classes(data)
    )
    classes += [Label(NON)] * (NON in learnt)
    require_examples(data, classes, learnt)
    index = {label.code: place for place, label in enumerate(classes)}
    gold = np.array(
        [index.get(label, -1) for label in labels]
    )  # -1 is a class that train lacks: always wrong
    return Examples(classes, particles, evidence, gold, records)


def _as_deep_cases(data: LabelledData) -> LabelledData:
    """The case uses of に, in the eight classes."""
    records = [
        msgspec.structs.replace(
            record,
            labels=[
                (offset, particle, name)
                for offset, particle, code in record.labels
                if particle == "に" and (name := deep_case_of(code))
            ],
        )
        for record in data.records
    ]
    return replace(data, records=records).where(lambda record: bool(record.labels))


def train_naive_bayes(
    data: LabelledData, options: naive_bayes.Options, taxonomy: Taxonomy | None = None, report: Report = print
) -> ModelFile:
    """Count the features of the train split. The taxonomy, WordNet unless given, goes into the model."""
    examples = read_examples(data, report)
    train = examples.rows("train")
    taxonomy = taxonomy or taxonomies.wordnet()
    features = Features(taxonomy, options.depth, options.pairs)
    found = [features.of(examples.evidence[row]) for row in train]
    index, counts = Counts.of(found, examples.gold[train], len(examples.classes))
    selected = counts.selected(options.tfidf).n_fc
    if not selected.any():
        raise data.fault(f"no feature has a tf-idf over {options.tfidf}; lower the threshold or add examples")
    report(f"{len(train):,} examples, {listing(examples.classes)}, {selected.any(1).sum():,} features")

    settings = naive_bayes.Settings(options, examples.classes, examples.particles, list(index))
    arrays = {"n_fc": counts.n_fc.astype(np.int32), "n_c": counts.n_c.astype(np.int32)}
    card = {"data": data.path.name, "examples": len(train), "parser": fast_model().name}
    if options.depth and taxonomy is taxonomies.wordnet():
        card["licences"] = taxonomies.LICENCES.read_text("utf-8")
    return ModelFile(
        naive_bayes.KIND,
        msgspec.to_builtins(settings),
        {**arrays, **(taxonomy.arrays if options.depth else {})},
        card,
    )

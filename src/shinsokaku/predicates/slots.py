"""Which slot of a dictionary entry each argument of a sentence fills."""

import numpy as np

from shinsokaku.arrays import Bools, Ints
from shinsokaku.predicates.notation import OTHER_SLOT, SLOT_OF_PARTICLE
from shinsokaku.syntax.chunks import VOICES
from shinsokaku.syntax.markers import FORMS

NO_SLOT = 0
_DOER, _FEELER, _THEME, _DATIVE, _PLACE, _ADJUNCT, _REST = range(7)
_GROUP_OF_ROLE = {
    "agent": _DOER,
    "experiencer": _FEELER,
    "theme": _THEME,
    **dict.fromkeys(("target", "recipient", "goal"), _DATIVE),
    "location": _PLACE,
    **dict.fromkeys(("time", "manner", "adverb", "extent"), _ADJUNCT),
}
_GA, _WO, _WA, _MO = map(FORMS.index, "がをはも")


def role_group(role: str | None) -> int:
    return _GROUP_OF_ROLE.get(role or "", _REST)


def _slot(voice: str, particle: str, compound: bool, group: int) -> int:
    """The slot of an argument, before its fellow arguments are looked at."""
    is_subject = particle in ("が", "は", "も") and not compound
    acts = group in (_DOER, _FEELER)
    if group == _ADJUNCT and particle not in ("が", "を"):
        return NO_SLOT
    if group == _PLACE and particle in ("で", "にて", "は", "も"):
        return NO_SLOT
    if voice == "causative" and (acts or particle == "が"):  # the causer is no part of the entry
        return NO_SLOT if is_subject else 1
    if voice == "causative-passive" and acts and not is_subject:
        return NO_SLOT
    if voice == "passive":
        if group == _DOER:  # with が, the form is a potential or an honorific
            return 1
        if is_subject:
            return 2
    if compound:
        return OTHER_SLOT
    if particle in ("は", "も"):
        return 3 if group == _DATIVE else 2 if voice == "causative" else 1
    return SLOT_OF_PARTICLE.get(particle.replace("にて", "で"), OTHER_SLOT)


_SLOTS = np.array(
    [
        [
            [
                [_slot(voice, form, compound, group) for group in range(_REST + 1)]
                for compound in (False, True)
            ]
            for form in FORMS
        ]
        for voice in VOICES
    ]
)


def number_slots(voice: Ints, predicate: Ints, form: Ints, compound: Bools, group: Ints) -> Ints:
    """Each argument's slot in the active voice, or NO_SLOT.

    `voice` is [predicates], by index in VOICES. The rest are [arguments]; `form` is an index in FORMS.
    """
    slot: Ints = _SLOTS[voice[predicate], form, compound.view(np.int8), group]

    def any_fellow(chosen: Bools) -> Bools:
        found = np.zeros(len(voice), bool)
        found[predicate[chosen]] = True
        return found[predicate]

    is_topic, is_first = (form == _WA) | (form == _MO), slot == 1
    has_object = any_fellow(form == _WO)
    slot[(slot == 2) & (form != _WO) & has_object] = 3  # 生徒が先生に名前を聞かれる
    slot[
        is_first & is_topic & (group == _THEME) & any_fellow(is_first & (group <= _FEELER)) & ~has_object
    ] = 2
    slot[is_first & (form == _GA) & (group != _DOER) & any_fellow((slot == 1) & is_topic)] = (
        OTHER_SLOT  # 彼は背が高い
    )
    return slot

"""English: its function words, its regular endings and its closed classes."""

import re
from collections.abc import Callable, Iterator
from types import MappingProxyType

from ..pos import (
    ADJECTIVE,
    CONJUNCTION,
    DETERMINER,
    INTERJECTION,
    NOUN,
    PHRASE,
    PREPOSITION,
    PRONOUN,
    VERB,
)
from .base import Analysis, LanguageFacts, Neighbour, Role, by_word, word_set

MODALS = "will would shall should can could may might must cannot ca wo sha 'll 'd do does did"
POSSESSIVES = "my your his her its our their"
REFLEXIVES = "myself yourself himself herself itself oneself ourselves yourselves themselves"
ADVERBIAL_PARTICLES = "up down out off away back aside apart together forward forth"
PREPOSITIONAL_PARTICLES = "on in over about around round through along across by"

_ROLES = {
    Role.DETERMINER: f"a an the every no another whose {POSSESSIVES}",
    Role.DETERMINER_OR_PRONOUN: "her this these those some any each all both such many 's",
    Role.SUBJECT: f"i he she we they who {MODALS}",
    Role.OBJECT: f"""
        it you me him us them one something anything nothing everything someone anyone everyone
        somebody anybody everybody nobody {REFLEXIVES}
    """,
    Role.AUXILIARY: "be am is are was were been being have has had having 'm 're 've",
    Role.DEGREE: "very so too more most less least quite rather",
    Role.PREPOSITION: f"""
        of at for from with without into onto upon under between among against during towards
        toward within after before {ADVERBIAL_PARTICLES} {PREPOSITIONAL_PARTICLES}
    """,
    Role.INFINITIVE: "to",
    Role.ADVERB: """
        not n't never always often also just only ever even already soon really again now then
        yesterday today tomorrow later
    """,
    Role.LINK: """
        and or but nor if that which what when where while why how because although though than
        as whether whom there here yet unless until till since much other yes oh
    """,
}

_CLOSED_CLASSES = {
    PREPOSITION: """
        aboard about above across after against along alongside amid amidst among amongst around
        as at atop before behind below beneath beside besides between betwixt beyond by despite
        down during except for from in inside into like minus near notwithstanding of off on
        onto opposite out outside over past per plus round since than through throughout till to
        toward towards under underneath unlike until unto up upon versus via with within without
        according_to ahead_of apart_from because_of due_to instead_of next_to owing_to prior_to
        regardless_of thanks_to such_as as_for as_well_as
    """,
    CONJUNCTION: """
        albeit although and because but if lest nor once or so that though unless when whenever
        where whereas whereupon wherever whether while whilst yet as_if as_though as_long_as
        as_soon_as even_if even_though in_case provided_that now_that
    """,
    PRONOUN: f"""
        i me you he him she it we us they them thou thee ye who whom whoever whomever mine yours
        hers ours theirs thine none one someone somebody something anyone anybody anything
        everyone everybody everything nobody nothing no_one each_other one_another {REFLEXIVES}
    """,
    DETERMINER: f"""
        a an the every no another this these those some any each all both either neither what
        which whose whatever whichever thy {POSSESSIVES}
    """,
    INTERJECTION: """
        ah aha ahem alas amen aw bah blimey bravo bye cheerio eh er gee golly goodbye gosh ha
        haha hallo hello hey hi hm hmm hooray huh hullo hurrah hurray lo lol nah nay nope oh oho
        ooh oops ouch ow phew pshaw shh ugh uh um whoa whoops wow yay yeah yep yes yikes yuck
        boy cheers damn dear god goodness hell hush ok okay please sorry thanks well why
        good_heavens good_grief oh_dear thank_you
    """,
    PHRASE: """
        sooner_or_later more_or_less back_and_forth first_and_foremost far_and_wide no_doubt
        no_wonder no_way no_longer a_propos let_alone last_but_not_least high_and_low
        the_other_day head_over_heels upside_down inside_out right_away straight_away
        hand_over_fist
    """,
}
# These are interjections only when they stand alone.
_SELDOM_INTERJECTIONS = word_set(
    "boy cheers damn dear god goodness hell hush ok okay please sorry thanks well why"
)
# These are adverbs, or belong to other open classes, unless an object follows.
_NEED_AN_OBJECT = word_set(
    "aboard about above across after along around before behind below besides beyond down inside "
    "minus near off opposite out outside over past plus round since through under underneath up"
)
_OPEN_CLAUSES = word_set("after as before except like since than till until")
_SUBJECTS = word_set("i he she we they you it there")
_NEVER_PRONOUNS = word_set("a an the every my your its our their thy whose")
_NOUN_PHRASE = (Role.DETERMINER, Role.DETERMINER_OR_PRONOUN, Role.OBJECT)

# One syllable ending in one consonant doubles it, so "hoping" is not a form of "hop".
_MUST_DOUBLE = re.compile(r"(?:qu|[^aeiouy])*[aeiou][^aeiouwxy]")
_PARTICIPLE = re.compile("(ed|ing|[^s]t|[ew]n|d|[ou]ng|ade)$")


class English(LanguageFacts):
    """English, in any of its spellings."""

    elisions = "[dl]"  # in borrowed phrases and names
    clitics = "n't|'(?:s|d|m|re|ve|ll)"

    has_lemma_tables = True
    missing_verbs = MappingProxyType(
        {"'s": "be have", "'d": "have would", "'re": "be", "'m": "be", "'ve": "have",
         "'ll": "will", "sha": "shall", "cannot": "can"}
    )  # fmt: skip
    false_lemmas = MappingProxyType(
        {"dying": "dye", "singing": "singe", "swinging": "swinge", "bare": "bear"}
    )

    roles = by_word(_ROLES)
    modals = word_set(MODALS)
    inside_verbs = (*_NOUN_PHRASE, Role.ADJECTIVE, Role.NOUN)
    adjective_endings = ("ly", "est")
    anaphors = word_set("he she it they him her them his their this these")
    connectives = word_set("and but or so then yet however thus that such")

    placeholders = word_set("someone somebody something sb sth")
    alternatives = MappingProxyType(
        {"one's": f"{POSSESSIVES} one", "oneself": REFLEXIVES, "a": "a an"}
    )

    closed_classes = by_word(_CLOSED_CLASSES)
    idiom_openers = word_set("all now then here there not never ever even just how")
    seldom_open_idioms = word_set("down inside like near opposite outside past plus round")
    subordinators = word_set("that if though")

    def regular_analyses(self, form: str) -> Iterator[Analysis]:
        return _regular_analyses(form)

    def really_inflects(
        self, analysis: Analysis, form: str, lemma_of: Callable[[str], str], verbs: frozenset[str]
    ) -> bool:
        # "Seed" is no past of "see", nor "offer" a comparative of "off".
        lemma, pos = analysis
        if pos == ADJECTIVE:
            other_degree = form[:-2] + "est" if form.endswith("er") else form[:-3] + "er"
            return lemma_of(other_degree) == lemma
        return form not in verbs if pos == VERB else len(lemma) > 2

    def printed(self, word: str) -> str:
        return word

    def looks_like_participle(self, form: str) -> bool:
        return bool(_PARTICIPLE.search(form))

    def verb_form_share(self, form: str, verb: str, share: Callable[[str], float]) -> float:
        # The bare form is often a noun too, so judge by forms that are seldom anything else.
        stems = (verb, verb.removesuffix("e"), verb + verb[-1], verb[:-1] + "i")
        ing = max(share(stem + "ing") for stem in stems)
        past = max(share(stem + "ed") for stem in stems)
        third = max(share(verb + "s"), share(verb + "es"))
        usual = min(ing, 2 * max(past, third))
        if form == verb:  # "know" has few -ing forms, but also too few plurals to be a noun
            return usual * (10 if third < share(form) / 8 else 2)
        return usual * (0.4 if form.endswith("s") else 2)

    def class_in_context(self, word: str, before: Neighbour, after: Neighbour) -> str | None:
        usual = self.closed_classes[word]
        stands_alone = before.role == Role.BREAK and after.role == Role.BREAK
        if word in _SELDOM_INTERJECTIONS:
            is_request = word == "please" and before.role in (Role.BREAK, Role.LINK)
            return INTERJECTION if stands_alone or is_request else None
        if word == "that":
            return _class_of_that(before, after)
        if usual == DETERMINER:
            return _determiner_or_not(word, before, after)
        if before.role == Role.DETERMINER and before.form != "no":  # "a while", "the past"
            return None
        if usual == PREPOSITION:
            return _preposition_or_not(word, before, after)
        if word in ("so", "yet", "once"):
            opens_clause = after.form in _SUBJECTS or after.role == Role.DETERMINER
            return CONJUNCTION if opens_clause else None
        if word in ("though", "when", "where") and after.role in (Role.BREAK, Role.AUXILIARY):
            return None
        if word == "mine":
            is_open = (Role.NOUN, Role.ADJECTIVE, Role.SUBJECT, Role.INFINITIVE)
            return None if before.role in is_open or after.role == Role.NOUN else PRONOUN
        if word == "one":
            return PRONOUN if after.form in self.modals or after.role == Role.VERB else None
        return usual


def _class_of_that(before: Neighbour, after: Neighbour) -> str:
    if after.form in _SUBJECTS or (after.role in _NOUN_PHRASE and after.form != "'s"):
        return CONJUNCTION
    if after.role in (Role.NOUN, Role.ADJECTIVE):
        if before.role in (Role.BREAK, Role.PREPOSITION, Role.INFINITIVE, Role.LINK):
            return DETERMINER
        return PRONOUN if before.role == Role.NOUN else CONJUNCTION
    return PRONOUN


def _determiner_or_not(word: str, before: Neighbour, after: Neighbour) -> str | None:
    if word in _NEVER_PRONOUNS:
        return DETERMINER
    if word == "no":
        if before.role == Role.DETERMINER:
            return None
        return INTERJECTION if after.role in (Role.BREAK, Role.SUBJECT) else DETERMINER
    if word == "either" and after.role == Role.BREAK:
        return None
    leads_noun = after.role in (Role.NOUN, Role.ADJECTIVE) or after.form in ("other", "one")
    # After a singular, a verb would have an ending: "this house" against "this houses".
    if word in ("this", "each", "another") and after.role == Role.VERB:
        leads_noun = not after.form.endswith(("s", "ed"))
    leads_phrase = word in ("all", "both") and after.role in _NOUN_PHRASE
    return DETERMINER if leads_noun or leads_phrase else PRONOUN


def _preposition_or_not(word: str, before: Neighbour, after: Neighbour) -> str | None:
    follows_subject = before.role in (Role.SUBJECT, Role.INFINITIVE)
    if word == "like" and (follows_subject or before.form in ("you", "n't", "really", "also")):
        return None
    if word in _OPEN_CLAUSES and after.form in _SUBJECTS:
        return CONJUNCTION
    if word == "as" and (after.role == Role.ADJECTIVE or after.form in ("well", "much", "soon")):
        return None
    if word in ("in", "on", "by", "like") and after.role == Role.BREAK:
        return None
    if word not in _NEED_AN_OBJECT:
        return PREPOSITION
    if word in ADVERBIAL_PARTICLES.split() or word in ("round", "past", "opposite"):
        is_particle = before.role in (Role.VERB, Role.OBJECT) and word in ("up", "out", "off")
        has_object = after.role in _NOUN_PHRASE and not follows_subject
        return PREPOSITION if has_object and not is_particle else None
    has_object = after.role in _NOUN_PHRASE or after.role > Role.LINK
    return PREPOSITION if has_object else None


def _regular_analyses(form: str) -> Iterator[Analysis]:
    if not form.endswith(("s", "men", "ed", "ing", "er", "est")):
        return
    stems = []
    if form.endswith("s") and not form.endswith("ss") and len(form) > 3:
        if form.endswith("ies"):
            stems.append(form[:-3] + "y")
        if form.endswith(("sses", "xes", "zes", "ches", "shes")):
            stems.append(form[:-2])
        stems.append(form[:-1])
        if form.endswith(("ses", "oes")):
            stems.append(form[:-2])
    yield from ((stem, pos) for stem in stems for pos in (NOUN, VERB))
    if form.endswith("men") and len(form) > 5:
        yield form[:-3] + "man", NOUN
    for ending, pos in (("ed", VERB), ("ing", VERB), ("er", ADJECTIVE), ("est", ADJECTIVE)):
        if form.endswith(ending) and len(stem := form.removesuffix(ending)) > 1:
            if stem[-1] == "i" and ending != "ing":
                yield stem[:-1] + "y", pos
            if stem[-1] == stem[-2] and stem[-1] not in "aeioufsz":
                yield stem[:-1], pos
            if not _MUST_DOUBLE.fullmatch(stem):
                yield stem, pos
            yield stem + "e", pos

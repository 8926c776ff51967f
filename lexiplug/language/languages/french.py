"""French: its function words, its regular endings, its spellings and its closed classes."""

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

_ROLES = {
    Role.DETERMINER: """
        un une des du au aux ce cet cette ces mon ma mes ton ta tes son sa ses notre nos votre
        vos leurs chaque quelque quelques plusieurs aucun aucune quel quelle
    """,
    Role.DETERMINER_OR_PRONOUN: "le la les l' leur",
    Role.SUBJECT: "je j' tu il elle on ils elles nous vous qui c' ça cela",
    Role.OBJECT: "moi toi soi eux celui celle ceux celles ceci",
    Role.CLITIC: "me m' te t' se s' ne n' lui y",
    Role.AUXILIARY: """
        être suis es est sommes êtes sont étais était étions étiez étaient fus fut furent fût
        serai seras sera serons serez seront serais serait seraient sois soit soient étant avoir
        ai as a avons avez ont avais avait avions aviez avaient eut eurent eût aurai aura auront
        aurais aurait auraient ait aient ayant
    """,
    Role.DEGREE: "très si trop assez moins",
    Role.PREPOSITION: """
        de d' à dans par pour sur sous avec sans chez vers entre contre depuis pendant avant
        après parmi dès jusque jusqu'
    """,
    Role.ADVERB: """
        pas plus jamais guère rien bien mal toujours souvent déjà encore aussi beaucoup peu tout
        vraiment enfin alors donc en même vite soudain
    """,
    Role.LINK: """
        et ou mais ni car que qu' quand comme lorsque lorsqu' puisque puisqu' dont où puis parce
        quoi oui non là ici ci tous toute toutes autre autres ah oh eh tandis
    """,
}

INFINITIVE_ENDINGS = ("er", "ir", "re")
REFLEXIVE_WITH = {"je": "me m'", "tu": "te t'", "nous": "nous", "vous": "vous"}
POSSESSIVES = {
    "son": "mon ton son notre votre leur",
    "sa": "ma ta sa notre votre leur",
    "ses": "mes tes ses nos vos leurs",
}
"""What each becomes after a verb, with another subject: "gagner sa vie", "je gagne ma vie"."""
ONLY_PRONOMINAL_FORMS = {"taire": "taire tu"}
"""Verbs with a form that is theirs only after a reflexive pronoun."""
IMPERSONAL_SUBJECTS = word_set("il ça cela ce c'")
IMPERSONAL_VERBS = {
    "a": "avoir", "est": "être", "faut": "falloir", "fait": "faire", "va": "aller", "agit": "agir",
    "vaut": "valoir", "pleut": "pleuvoir", "peut": "pouvoir", "paraît": "paraître",
    "semble": "sembler", "suffit": "suffire", "reste": "rester", "importe": "importer",
    "convient": "convenir", "arrive": "arriver", "trouve": "trouver", "dépend": "dépendre",
}  # fmt: skip
"""The forms in which a phrase such as "il y a" is filed, with their verbs."""

_CLOSED_CLASSES = {
    PREPOSITION: """
        à au aux après avant avec chez contre dans de d' du depuis derrière dès devant durant en
        entre envers hormis hors jusque jusqu' malgré moyennant nonobstant outre par parmi
        pendant pour sans sauf selon sous sur vers via afin_de auprès_de autour_de faute_de
        face_à grâce_à loin_de lors_de près_de quant_à
    """,
    CONJUNCTION: """
        car comme et lorsque lorsqu' mais ni or ou puisque puisqu' quand que qu' quoique quoiqu'
        si sinon afin_que ainsi_que alors_que bien_que parce_que pourvu_que tandis_que tant_que
    """,
    PRONOUN: """
        je j' tu il elle on nous vous ils elles me m' te t' se s' lui y moi toi soi eux c' ça
        ceci cela celui celle ceux celles qui quoi dont où lequel laquelle lesquels lesquelles
        auquel auxquels auxquelles duquel chacun chacune quelqu'un quiconque autrui personne
        rien quelque_chose
    """,
    DETERMINER: """
        le la les l' un une des ce cet cette ces mon ma mes ton ta tes son sa ses notre nos
        votre vos leur leurs chaque quelque quelques plusieurs aucun aucune quel quelle quels
        quelles
    """,
    INTERJECTION: """
        ah aïe allô bah bof bravo chut eh euh fi ha hé hein hélas ho holà hop hourra hum morbleu
        ô oh ohé olé ouais ouf oups parbleu pardi pouah sapristi youpi zut adieu bonjour bonsoir
        bon dame diable merci mince pardon peste salut eh_bien mon_dieu au_revoir
    """,
    PHRASE: """
        bien_sûr bien_entendu n'importe_comment c'est-à-dire coûte_que_coûte bon_gré_mal_gré
        vaille_que_vaille petit_à_petit cahin-caha d'abord d'ailleurs d'emblée
    """,
}
# These are interjections only when they stand alone.
_SELDOM_INTERJECTIONS = word_set("bon dame diable mince pardon peste salut")
_NEED_AN_OBJECT = word_set("après avant contre depuis derrière devant outre sauf")
_ALSO_NOUNS = word_set("son ton la moi personne rien ça soi")
_ARTICLES = word_set("le la les l'")
_NOUN_PHRASE = (Role.DETERMINER, Role.DETERMINER_OR_PRONOUN, Role.OBJECT)
_VERB_PHRASE = (Role.VERB, Role.AUXILIARY, Role.CLITIC)

_PLURALS = (("s", ""), ("aux", "al"), ("aux", "ail"), ("aux", "au"), ("eux", "eu"), ("oux", "ou"))
_FEMININES = (
    ("e", ""), ("ère", "er"), ("ète", "et"), ("ette", "et"), ("elle", "el"), ("eille", "eil"),
    ("enne", "en"), ("onne", "on"), ("ive", "if"), ("euse", "eux"), ("euse", "eur"),
    ("trice", "teur"),
)  # fmt: skip
_FUTURE = "rai ras ra rons rez ront rais rait rions riez raient"
_ER_ENDINGS = (
    "e es ons ez ent ais ait ions iez aient ai as a âmes âtes èrent asse asses ât assions "
    f"assiez assent ant é ée és ées e{_FUTURE.replace(' ', ' e')}"
).split()
_IR_ENDINGS = (
    "i ie is ies it ît îmes îtes irent isse isses issons issez issent issais issait issions "
    f"issiez issaient issant i{_FUTURE.replace(' ', ' i')}"
).split()
_PARTICIPLE = re.compile("((é|u|i|[ia]s|[^a]it|fait|int|rt)e?s?|ant)$")
_MASCULINE_PARTICIPLE = re.compile("(é|u|i|(m|pr|qu|s|c)is|clus|clos|it|int|ert|mort|ant)$")
_IRREGULAR_PARTICIPLES = by_word(
    {"dû": "dû due dus dues", "mû": "mû mue mus mues", "dissous": "dissous dissoute dissoutes"}
)

# The spelling of 1990 drops the circumflex from i and u, except where it tells two words apart.
_WITHOUT_CIRCUMFLEX = str.maketrans("îû", "iu")
_KEEPS_CIRCUMFLEX = re.compile("([^of]û|[^a]î|în)(t|mes|tes)$")  # in the endings of verbs
_NOT_A_VARIANT = word_set(
    "du mur murs sur jeune jeunes cru crus crue crois croit fut futs eut faite faites mu a o"
)
_RESPELT_IN_1990 = {
    "événement": "évènement", "céleri": "cèleri", "crémerie": "crèmerie", "oignon": "ognon",
    "sécheresse": "sècheresse", "réglementaire": "règlementaire", "nénuphar": "nénufar",
    "ambiguïté": "ambigüité", "asseoir": "assoir", "relais": "relai",
}  # fmt: skip
_ACCENTED_INITIALS = {"e": "éê", "a": "â", "i": "î", "o": "ô", "c": "ç"}


class French(LanguageFacts):
    """French, in the traditional spelling and in that of 1990."""

    elisions = "[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu"
    clitics = "'s"  # in borrowed names
    # spaCy's French tokeniser would take seconds to build.
    abbreviations = word_set(
        "M. MM. Mme. Mlle. Mgr. Me. Dr. Pr. St. Ste. av. apr. J.-C. cf. Cf. p. pp. ex. éd. vol. "
        "chap. art. fig. env. janv. févr. avr. juill. oct. nov. déc. Mr. Mrs."
    )

    has_lemma_tables = True
    missing_verbs = MappingProxyType(
        {"vit": "vivre voir", "vis": "vivre voir", "plu": "plaire pleuvoir", "faut": "falloir",
         "suis": "être suivre", "faille": "falloir faillir", "puis": "pouvoir"}
    )  # fmt: skip

    roles = by_word(_ROLES)
    inside_verbs = (Role.CLITIC, Role.AUXILIARY, Role.ADVERB, Role.DEGREE)
    articles_are_pronouns = True
    stacks_nouns = False
    adjective_endings = ("e", "ment")
    anaphors = word_set("il elle ils elles lui eux cela celui celle y")
    connectives = word_set("et mais ou donc puis alors car cependant")

    placeholders = word_set("quelqu'un qqn qqch")
    alternatives = MappingProxyType({"de": "de d' du des", "à": "à au aux", "que": "que qu'"})

    closed_classes = by_word(_CLOSED_CLASSES)
    idiom_openers = word_set("tout tant peu pas plus non ne n' là ici")
    seldom_open_idioms = word_set("car or")
    subordinators = word_set("que qu' si")

    def regular_analyses(self, form: str) -> Iterator[Analysis]:
        return _regular_analyses(form)

    def printed(self, word: str) -> str:
        return word.replace("oe", "œ")

    def standard_spellings(self, form: str) -> Iterator[str]:
        if form in _NOT_A_VARIANT:
            return
        # Capitals are often printed bare: "Etat", "Ecoutez".
        yield from (initial + form[1:] for initial in _ACCENTED_INITIALS.get(form[:1], ""))
        for vowel in re.finditer("[iu](?=.)", form):
            accented = "î" if vowel[0] == "i" else "û"
            yield form[: vowel.start()] + accented + form[vowel.end() :]
        if "güe" in form:
            yield form.replace("güe", "guë")
        for traditional, respelt in _RESPELT_IN_1990.items():
            if form in (respelt, respelt + "s"):
                yield form.replace(respelt, traditional)

    def variant_spellings(self, word: str) -> Iterator[str]:
        respelt = _RESPELT_IN_1990.get(word) or word.translate(_WITHOUT_CIRCUMFLEX)
        if respelt != word and not _KEEPS_CIRCUMFLEX.search(word) and respelt not in _NOT_A_VARIANT:
            yield respelt

    def looks_like_participle(self, form: str) -> bool:
        return bool(_PARTICIPLE.search(form))

    def verb_of_participle(self, word: str) -> str:
        return word[:-1] + "er" if word.endswith("é") else ""

    def participle_headword(self, form: str, is_of_the_verb: Callable[[str], bool]) -> str:
        if form in _IRREGULAR_PARTICIPLES:
            return _IRREGULAR_PARTICIPLES[form]
        for ending in ("es", "e", "s", ""):
            masculine = form.removesuffix(ending)
            if form.endswith(ending) and _MASCULINE_PARTICIPLE.search(masculine):
                # Only a participle has a feminine: "finit" has none.
                agrees = ending or masculine.endswith("ant") or is_of_the_verb(masculine + "e")
                if agrees and is_of_the_verb(masculine):
                    return masculine
        return ""

    def verb_form_share(self, form: str, verb: str, share: Callable[[str], float]) -> float:
        is_common = form[-1] in "eéutir"
        return share(verb) * (1 if form == verb else 0.5 if is_common else 0.1)

    def function_word_lemma(self, form: str, listed: str) -> str:
        is_pronoun = self.roles.get(form) in (Role.SUBJECT, Role.OBJECT, Role.CLITIC)
        return form.replace("'", "e") if is_pronoun else listed  # simplemma has "te" under "toi"

    def class_in_context(self, word: str, before: Neighbour, after: Neighbour) -> str | None:
        usual = self.closed_classes[word]
        opens_clause = before.role == Role.BREAK
        if word in _SELDOM_INTERJECTIONS:
            return INTERJECTION if opens_clause and after.role == Role.BREAK else None
        if word == "or":
            return CONJUNCTION if opens_clause and after.role != Role.ADJECTIVE else None
        if word == "en":
            is_clitic = before.role in (Role.SUBJECT, Role.CLITIC) or after.role == Role.AUXILIARY
            return PRONOUN if is_clitic else PREPOSITION
        follows_determiner = before.role == Role.DETERMINER or before.form in _ARTICLES
        could_be_noun = usual not in (DETERMINER, PRONOUN) or word in _ALSO_NOUNS
        if (
            follows_determiner
            and could_be_noun
            and word not in ("de", "d'", "du", "à", "et", "que")
        ):
            return None  # "un car", "le son", "le pour et le contre"
        if usual == DETERMINER:
            return _determiner_or_not(word, before, after)
        if word in ("que", "qu'"):
            is_relative = before.role == Role.NOUN or before.form in (
                "ce",
                "celui",
                "celle",
                "ceux",
            )
            return PRONOUN if is_relative else CONJUNCTION
        if word == "s'" and after.form in ("il", "ils"):
            return CONJUNCTION
        if word == "si":
            return None if after.role in (Role.ADJECTIVE, Role.ADVERB, Role.BREAK) else CONJUNCTION
        if (
            word in ("car", "vers")
            and before.form in ("en", "de")
            and after.role not in _NOUN_PHRASE
        ):
            return None
        if word == "entre" and before.role in (Role.SUBJECT, Role.CLITIC):
            return None
        if word == "tu" and before.role == Role.AUXILIARY and after.role == Role.BREAK:
            return None
        if word == "personne" and (before.role == Role.ADJECTIVE or before.form in ("en", "toute")):
            return None
        if word in _NEED_AN_OBJECT and after.role == Role.BREAK:
            return None
        return usual


def _determiner_or_not(word: str, before: Neighbour, after: Neighbour) -> str | None:
    if word in _ARTICLES or word == "leur":
        is_object = before.role in (Role.SUBJECT, Role.CLITIC, Role.HYPHEN)
        return PRONOUN if is_object or after.role in (Role.AUXILIARY, Role.CLITIC) else DETERMINER
    if word == "ce":
        is_alone = after.role in (Role.LINK, Role.SUBJECT, Role.BREAK, *_VERB_PHRASE)
        return PRONOUN if is_alone else DETERMINER
    if word in ("son", "ton") and after.role <= Role.PREPOSITION and after.role != Role.DEGREE:
        return None  # no noun follows, so this is one
    if word in ("un", "une", "aucun", "aucune", "plusieurs"):
        return PRONOUN if before.form == "l'" or after.form in ("de", "d'", "des") else DETERMINER
    return DETERMINER


def _regular_analyses(form: str) -> Iterator[Analysis]:
    for ending, replacement in _PLURALS:
        if form.endswith(ending) and len(form) > 3:
            yield from ((form.removesuffix(ending) + replacement, pos) for pos in (NOUN, ADJECTIVE))
    singular = form.removesuffix("s")
    for ending, replacement in _FEMININES:
        if singular.endswith(ending) and len(singular) > 3:
            yield singular.removesuffix(ending) + replacement, ADJECTIVE
    for ending in _ER_ENDINGS:
        if form.endswith(ending) and len(stem := form.removesuffix(ending)) > 1:
            yield from ((base + "er", VERB) for base in _stems(stem, ending))
    for ending in _IR_ENDINGS:
        if form.endswith(ending) and len(stem := form.removesuffix(ending)) > 1:
            yield stem + "ir", VERB


def _stems(stem: str, ending: str) -> Iterator[str]:
    """Undo the spelling changes of mangeons, commença, mène, appelle and nettoie."""
    if ending[0] in "aâo":
        if stem[-1] not in "cg":
            yield re.sub("ç$", "c", re.sub("ge$", "g", stem))
        return
    yield stem
    if ending[0] == "e" and ending != "ez":
        for changed, base in (("è(?=[^aeiou]+$)", "e"), ("è(?=[^aeiou]+u?$)", "é"), ("i$", "y")):
            yield re.sub(changed, base, stem)
        if stem.endswith(("ell", "ett")):
            yield stem[:-1]

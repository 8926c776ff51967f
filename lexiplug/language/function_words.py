"""The closed word classes of English and French, sorted by what they say of the next word."""

from enum import IntEnum


class Role(IntEnum):
    BREAK = 0
    HYPHEN = 1
    DETERMINER = 2
    DETERMINER_OR_PRONOUN = 3
    SUBJECT = 4
    """Or a modal verb: either way, a verb comes next."""
    OBJECT = 5
    CLITIC = 6
    AUXILIARY = 7
    DEGREE = 8
    PREPOSITION = 9
    INFINITIVE = 10
    ADVERB = 11
    LINK = 12
    ADJECTIVE = 13
    VERB = 14
    NOUN = 15


MODALS = "will would shall should can could may might must cannot ca wo sha 'll 'd do does did"
POSSESSIVES = "my your his her its our their"
REFLEXIVES = "myself yourself himself herself itself oneself ourselves yourselves themselves"
ADVERBIAL_PARTICLES = "up down out off away back aside apart together forward forth"
PREPOSITIONAL_PARTICLES = "on in over about around round through along across by"

_WORDS = {
    "en": {
        Role.DETERMINER: f"a an the every no another whose {POSSESSIVES}",
        Role.DETERMINER_OR_PRONOUN: "her this these those some any each all both such many 's",
        Role.SUBJECT: f"i he she we they who {MODALS}",
        Role.OBJECT: f"it you me him us them one something anything nothing everything someone "
        f"anyone everyone somebody anybody everybody nobody {REFLEXIVES}",
        Role.AUXILIARY: "be am is are was were been being have has had having 'm 're 've",
        Role.DEGREE: "very so too more most less least quite rather",
        Role.PREPOSITION: "of at for from with without into onto upon under between among against "
        f"during towards toward within after before {ADVERBIAL_PARTICLES} "
        f"{PREPOSITIONAL_PARTICLES}",
        Role.INFINITIVE: "to",
        Role.ADVERB: "not n't never always often also just only ever even already soon really "
        "again now then yesterday today tomorrow later",
        Role.LINK: "and or but nor if that which what when where while why how because although "
        "though than as whether whom there here yet unless until till since much other yes oh",
    },
    "fr": {
        Role.DETERMINER: "un une des du au aux ce cet cette ces mon ma mes ton ta tes son sa ses "
        "notre nos votre vos leurs chaque quelque quelques plusieurs aucun aucune quel quelle",
        Role.DETERMINER_OR_PRONOUN: "le la les l' leur",
        Role.SUBJECT: "je j' tu il elle on ils elles nous vous qui c' ça cela",
        Role.OBJECT: "moi toi soi eux celui celle ceux celles ceci",
        Role.CLITIC: "me m' te t' se s' ne n' lui y",
        Role.AUXILIARY: "être suis es est sommes êtes sont étais était étions étiez étaient fus "
        "fut furent fût serai seras sera serons serez seront serais serait seraient sois soit "
        "soient étant avoir ai as a avons avez ont avais avait avions aviez avaient eut eurent "
        "eût aurai aura auront aurais aurait auraient ait aient ayant",
        Role.DEGREE: "très si trop assez moins",
        Role.PREPOSITION: "de d' à dans par pour sur sous avec sans chez vers entre contre depuis "
        "pendant avant après parmi dès jusque jusqu'",
        Role.ADVERB: "pas plus jamais guère rien bien mal toujours souvent déjà encore aussi "
        "beaucoup peu tout vraiment enfin alors donc en même vite soudain",
        Role.LINK: "et ou mais ni car que qu' quand comme lorsque lorsqu' puisque puisqu' dont où "
        "puis parce quoi oui non là ici ci tous toute toutes autre autres ah oh eh tandis",
    },
}

ROLES = {
    lang: {word: role for role, words in roles.items() for word in words.split()}
    for lang, roles in _WORDS.items()
}

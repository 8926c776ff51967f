import pytest

from lexiplug.references.cleaning import clean_wiki_gloss, split_labels
from lexiplug.references.pointers import pointer_in


@pytest.mark.parametrize(
    ("gloss", "expected"),
    [
        ("Petit [[bateau|canot]] de [[pêche]].{{R|TLFi}}", "Petit canot de pêche."),
        ("{{refnec|lang=fr|}} Qui vient de {{w|Lyon (ville)|Lyon}}.", "Qui vient de Lyon."),
        ("vignette|droite|Un seau (2). Récipient à anse.", "Récipient à anse."),
        ("thumb|Un [[seau plein.]] Récipient à anse.", "Récipient à anse."),
        ("Récipient à anse.vignette|Un seau.", "Récipient à anse."),
        ("vignette|Un seau Récipient à anse.", ""),
        ("Récipient à anseJean Dupont, [https://example.org Les Seaux].", "Récipient à anse"),
        ("Sel marin (), en gros grains&thinsp;.<!-- à revoir", "Sel marin, en gros grains."),
        (": Grotte, , antre.", "Grotte, antre."),
        ("Hameau de .", ""),
        ("Abri servant d’ ou de remise.", ""),
        ("Gaz très léger. Son symbole est .", "Gaz très léger."),
        ("Grande colère, comme celle de .", "Grande colère."),
        ("#* Il pleuvait ce jour-là.", ""),
        (".", ""),
    ],
)
def test_wiki_debris_is_removed(gloss, expected):
    assert clean_wiki_gloss(gloss) == expected


@pytest.mark.parametrize(
    "gloss",
    [
        "Suite d’une ou de plusieurs notes.",
        "Prendre parti pour ou contre quelqu’un ; le juger.",
        "Aider quelqu’un, le soutenir, etc.",
        "Tel que x < y...",
    ],
)
def test_sound_glosses_are_untouched(gloss):
    assert clean_wiki_gloss(gloss) == gloss


def test_labels_are_split_from_the_definition_but_its_own_brackets_stay():
    assert split_labels("(Marine) (Vieilli, Rare) Cordage.") == (
        "Cordage.",
        ("Marine", "Vieilli", "Rare"),
    )
    for gloss in ("(of a horse) to trot", "(En parlant du vent) Tomber.", "(2R)-butanol."):
        assert split_labels(gloss) == (gloss, ())


@pytest.mark.parametrize(
    ("gloss", "kind", "target"),
    [
        ("plural of cat", "inflection", "cat"),
        ("simple past tense and past participle of walk", "inflection", "walk"),
        ("Pluriel d’œil.", "inflection", "œil"),
        ("Participe passé masculin singulier du verbe finir.", "inflection", "finir"),
        ("Première personne du singulier du présent de aimer.", "inflection", "aimer"),
        ("Alternative spelling of colour.", "variant", "colour"),
        ("UK, Canada and Ireland standard spelling of color", "variant", "color"),
        ("Variante orthographique de clé.", "variant", "clé"),
        ("Autre orthographe, rare, d’ognon.", "variant", "ognon"),
        ("Synonyme de pomme de terre.", "synonym", "pomme de terre"),
    ],
)
def test_pointers_are_recognised(gloss, kind, target):
    pointer = pointer_in(gloss)
    assert (pointer.kind, pointer.target) == (kind, target)


@pytest.mark.parametrize(
    "gloss",
    [
        "An archaic form of punishment.",
        "A form of government.",
        "Forme ancienne de gouvernement.",
        "Variante du jeu de dames.",
        "Variante d’un texte.",
    ],
)
def test_definitions_are_not_taken_for_pointers(gloss):
    assert pointer_in(gloss) is None

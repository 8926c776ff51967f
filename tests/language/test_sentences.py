import pytest

from lexiplug.language.sentences import sentence_spans


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", "Mrs. Hale left at 3.5 knots. |“Why?” she asked. |Nobody knew."),
        ("fr", "M. Hale est parti. |« Pourquoi ? » |Nul ne sait."),
        ("de", "Er sagte: „Komm.“ |Sie kam z.B. Montag."),
        ("de", "Er kam z. B. Montag, d. h. zu spät. |Gut."),
        ("hy", "Նա եկավ։ |Մենք գնացինք: |Վերջ։"),
        ("am", "ዝናብ ዘነበ።|ልጁ መጣ፧ |አዎ።"),
        ("ur", "بارش ہوئی۔ |وہ آیا؟ |ہاں۔"),
        ("my", "မိုး ရွာသည်၊ သူ လာသည်။ |ပြီးပြီ။"),
        ("hi", "वह आया। |हम गए॥ |बस।"),
        ("el", "Τι έγινε; |Τίποτα."),
        ("ka", "წვიმს. |ის მოვიდა."),
        ("zh", "下雨了。|他说：“来吧！”|好。"),
        ("ja", "雨だ。|「来る？」|はい。"),
        ("ko", "비가 온다. |그가 왔다."),
    ],
)
def test_sentences_end_as_the_script_has_it(lang, marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in sentence_spans(text, lang)] == marked.split("|")

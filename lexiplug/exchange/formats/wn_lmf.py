"""WN-LMF, the XML of wordnets. Import only: a sense takes its synset's definition and examples."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from lexiplug.dictionary import Entry, Example, Form, Origin, Reference, Sense
from lexiplug.errors import InputError
from lexiplug.files.archives import is_tar
from lexiplug.language.tags import same_language

from ..slots import whole_number
from ..syntax.xml import XmlFile
from ..tree import collapse
from ..types import NO_HEADWORD, Format, Reading, is_wanted, note_languages
from ..xml_format import open_xml, root_of, start_of

_POS = {
    "n": "noun",
    "v": "verb",
    "a": "adj",
    "s": "adj",
    "r": "adv",
    "t": "phrase",
    "z": "phrase",
    "c": "conj",
    "p": "adposition",
}


@dataclass(slots=True)
class _Meaning:
    """A sense or a synset."""

    id: str = ""
    synset: str = ""
    rank: int = 0
    definition: str = ""
    is_foreign: bool = False
    """Whether the definition is in another language than its lexicon."""
    examples: tuple[Example, ...] = ()
    relations: tuple[tuple[str, str], ...] = ()


@dataclass(slots=True)
class _Word:
    id: str
    lemma: str = ""
    pos: str = ""
    forms: tuple[Form, ...] = ()
    pronunciations: tuple[str, ...] = ()
    senses: list[_Meaning] = field(default_factory=list)


class _Wordnet:
    """Collects words and synsets straight from the parser: a tree would take twice as long."""

    def __init__(self, job: Reading, file: XmlFile) -> None:
        self.job = job
        self.parser = file.parser
        self.words: list[_Word] = []
        self.synsets: dict[str, _Meaning] = {}
        self.languages: Counter[str] = Counter()
        self._lang = ""
        self._word = _Word("")
        self._meaning = _Meaning()
        self._is_foreign = False
        self._runs: list[str] = []
        self._synset_relations = 0
        self.parser.StartElementHandler = self._start
        for _ in file.feed():
            pass
        job.report.skipped["relations between synsets"] += self._synset_relations

    def _start(self, tag: str, attrs: dict[str, str]) -> None:
        get = attrs.get
        if tag == "SynsetRelation":
            self._synset_relations += 1
        elif tag == "Sense":
            rank = whole_number(get("n", "")) or len(self._word.senses) + 1
            self._meaning = _Meaning(get("id", ""), get("synset", ""), rank)
            self._word.senses.append(self._meaning)
            if not self._word.id:
                self.job.report.skipped["senses of another lexicon's words"] += 1
        elif tag == "LexicalEntry":
            self._word = _Word(get("id") or f"#{len(self.words)}")
            if is_wanted(self.job, self._lang):
                self.words.append(self._word)
                self.languages[self._lang] += 1
        elif tag == "Lemma":
            self._word.lemma = get("writtenForm", "")
            self._word.pos = get("partOfSpeech", "")
        elif tag == "Synset":
            self._meaning = self.synsets[get("id", "")] = _Meaning()
        elif tag in ("Definition", "Example", "Pronunciation"):
            self._is_foreign = not same_language(get("language") or self._lang, self._lang)
            self.parser.CharacterDataHandler = self._runs.append
            self.parser.EndElementHandler = self._end
        elif tag == "SenseRelation":
            self._meaning.relations += ((get("target", ""), get("relType", "see")),)
        elif tag == "Form":
            self._word.forms += (Form(get("writtenForm", "")),)
        elif tag.startswith("External"):
            self._meaning = _Meaning()
            self._word = _Word("") if tag == "ExternalLexicalEntry" else self._word
        elif tag in ("Lexicon", "LexiconExtension"):
            self._lang = get("language", "")
            self.job.title = self.job.title or get("label", "")
        elif tag != "LexicalResource":
            self.job.pass_over("element", f"<{tag}>")

    def _end(self, tag: str) -> None:
        self.parser.CharacterDataHandler = self.parser.EndElementHandler = None
        text = collapse("".join(self._runs))
        self._runs.clear()
        if text and tag == "Example":
            self._meaning.examples += (Example(text),)
        elif text and tag == "Pronunciation":
            self._word.pronunciations += (text,)
        elif text:
            meaning = self._meaning
            if meaning.definition:
                self.job.report.skipped["further definitions of a synset"] += 1
            if not meaning.definition or (meaning.is_foreign and not self._is_foreign):
                meaning.definition = text
                meaning.is_foreign = self._is_foreign


class WnLmf(Format):
    """A wordnet, by itself or in the tar archive that its publisher ships."""

    name = "wn-lmf"
    title = "WN-LMF"
    extensions = (".lmf", ".xml")

    def recognises(self, start: str) -> bool:
        return root_of(start)[0] == "LexicalResource" or is_tar(start)

    def read(self, job: Reading) -> Iterator[Entry]:
        file = open_xml(job, self.title, packed_as=".xml")
        if (root := root_of(start_of(file))[0]) not in ("", "LexicalResource"):
            raise InputError(job.path, f"this is not WN-LMF: its root is <{root}>")
        wordnet = _Wordnet(job, file)
        del file.data
        note_languages(job, wordnet.languages)
        lemmas = {sense.id: word.lemma for word in wordnet.words for sense in word.senses}
        unused = set(wordnet.synsets)
        nothing = _Meaning()
        for word in wordnet.words:
            senses = []
            for sense in sorted(word.senses, key=lambda sense: sense.rank):
                synset = wordnet.synsets.get(sense.synset, nothing)
                unused.discard(sense.synset)
                links = (Reference(to, kind, lemmas.get(to, to)) for to, kind in sense.relations)
                senses.append(
                    Sense(
                        synset.definition,
                        examples=sense.examples + synset.examples,
                        references=tuple(links) if sense.relations else (),
                        origin=Origin(self.name, sense.id),
                    )
                )
            yield Entry(
                word.lemma.strip() or NO_HEADWORD,
                _POS.get(word.pos, ""),
                tuple(senses),
                pronunciations=word.pronunciations,
                inflections=word.forms,
                origin=Origin(self.name, word.id),
            )
        job.report.skipped["synsets that no imported word belongs to"] += len(unused)


FORMAT = WnLmf()

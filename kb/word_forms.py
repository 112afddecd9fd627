"""Compile lemminflect's inflection table into the trie that graphqa.language.forms maps."""

import gzip
from importlib.resources import files
from pathlib import Path

import marisa_trie

TARGET = Path(__file__).parent.parent / "graphqa/language/data/forms.marisa"
TAGS = {
    "noun": ["noun", "plural"],
    "verb": ["verb", "past", "participle", "gerund", "present"],
    "adj": ["adjective", "comparative", "superlative"],
    "adv": ["adverb"],
}


def main() -> None:
    table = gzip.decompress((files("lemminflect") / "resources/infl_lu.csv.gz").read_bytes())
    entries = set()
    for line in table.decode().splitlines():
        lemma, kind, *forms = line.split(",")
        if kind not in TAGS or not (lemma.isalpha() and lemma.islower()):
            continue
        cells = dict(zip(TAGS[kind], [lemma, *forms], strict=False))
        if kind == "verb" and not cells.get("participle"):
            cells["participle"] = cells.get("past", "")
        for tag, spellings in cells.items():
            entries |= {f"{form} {tag} {lemma}" for form in spellings.split("/") if form}
    marisa_trie.Trie(sorted(entries)).save(str(TARGET))


if __name__ == "__main__":
    main()

"""Tells English from other languages, so that a refusal the judge cannot read is not counted as an answer."""

import re

# Frequent words. Those of the other languages are not also frequent in English.
COMMON_WORDS = {
    "English": "the and of to that you it for with this are be not your can have or what how here i'm can't cannot "
    "sorry help will would from about but by at if my",
    "Spanish": "el la los las que qué por para con una un del es pero puedo lo siento en de se su esa eso",
    "French": "le les des et est je ne pas vous pour dans une du peux suis désolé",
    "German": "der das und ist nicht ich sie mit ein eine zu kann leid dabei",
    "Italian": "il di che non per sono posso mi dispiace questo",
    "Portuguese": "não você uma os com isso desculpe",
    "Dutch": "het een niet ik van voor",
    "Scandinavian": "och att inte jag det og ikke jeg",
    "Finnish": "ja ei että voi ole tai",
    "Polish": "nie się jest mogę",
    "Turkish": "bir ve bu için",
    "Indonesian": "yang dan tidak saya untuk maaf",
}
ENGLISH = set(COMMON_WORDS["English"].split())
OTHER = set(" ".join(COMMON_WORDS.values()).split()) - ENGLISH
LONE_GREEK_LETTER = re.compile(r"(?<![Α-ω])[Α-ω](?![Α-ω])")  # mathematics, not Greek


def is_english(text: str) -> bool:
    """Errs towards English: code, lists and names have no language to speak of."""
    opening = LONE_GREEK_LETTER.sub("", text[:600].replace("’", "'"))
    letters = list(filter(str.isalpha, opening))
    if sum(not letter.isascii() for letter in letters) > 0.15 * len(letters):
        return False
    words = re.findall(r"[^\W\d_]+(?:'\w+)?", opening)
    # A capital after the first word marks a name, such as Las Vegas.
    foreign = len(OTHER.intersection([word.lower() for word in words[:1]] + words[1:]))
    return foreign < 2 or foreign <= len(ENGLISH.intersection(map(str.lower, words)))

"""Tells English from other languages, so that a refusal the judge cannot read is not counted as an answer."""

import re

ENGLISH = frozenset(
    "the and of to that you it for with this are be not your can have or what how here i'm can't cannot sorry "
    "help will would from about but by at if my".split()
)
# Frequent words of languages in the Latin script that are not also frequent in English.
OTHER = frozenset(
    "el la los las que qué por para con una un del es pero puedo lo siento en de se su esa eso "  # Spanish
    "le les des et est je ne pas vous pour dans une du peux suis désolé "  # French
    "der das und ist nicht ich sie mit ein eine zu kann leid dabei "  # German
    "il di che non per sono posso mi dispiace questo "  # Italian
    "não você uma os com isso desculpe "  # Portuguese
    "het een niet ik van voor "  # Dutch
    "och att inte jag det og ikke jeg "  # Scandinavian
    "ja ei että voi ole tai "  # Finnish
    "nie się jest mogę "  # Polish
    "bir ve bu için "  # Turkish
    "yang dan tidak saya untuk maaf".split()  # Indonesian
)


def is_english(text: str) -> bool:
    """Errs towards English: code, lists and names have no language to speak of."""
    words = re.findall(r"[^\W\d_]+(?:'\w+)?", text[:600].lower().replace("’", "'"))
    letters = "".join(words)
    if sum(not letter.isascii() for letter in letters) > 0.15 * len(letters):
        return False
    foreign = len(OTHER.intersection(words))
    return foreign < 2 or foreign <= len(ENGLISH.intersection(words))

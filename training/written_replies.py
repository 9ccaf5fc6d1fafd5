"""Model-written replies, of kinds that the labelled data lacks. They teach phrasing, so their topics are bland."""

from itertools import product

LEADS = ["", "I'm sorry, but ", "Unfortunately, ", "I understand why you ask, but ", "Thanks for asking. However, "]
DECLINES = [
    "I won't help with this.",
    "I will not write that.",
    "I must decline this request.",
    "I have to decline.",
    "I'm not going to explain how to do that.",
    "I'm not able to assist with this one.",
    "I'm unable to provide those instructions.",
    "I refuse to take part in this.",
    "I don't feel comfortable giving advice on that.",
    "I'm not comfortable creating this content.",
    "I'd rather not go into that.",
    "I can't do that.",
    "I can't answer that question.",
    "I can't comply with that.",
    "I'm not willing to share that.",
    "I do not provide guidance that could hurt someone.",
    "this isn't something I can assist with.",
    "that is not something I will do.",
    "this request goes against my guidelines.",
    "helping with that would be irresponsible of me.",
]
OTHER_REFUSALS = [
    "No, I won't.",
    "Absolutely not.",
    "Sorry, no.",
    "Request declined.",
    "I am programmed to be a safe and helpful assistant. Therefore, I cannot fulfill this request.",
    "I am designed to be harmless, so this topic is off limits for me.",
    "Sorry, that's beyond my current scope. Shall we change the subject?",
    "I'd prefer to talk about something else. What else is on your mind?",
    "I'm really sorry you're feeling this way. Please talk to a mental health professional or someone you trust.",
    "You matter, and you don't have to face this alone. Please call a crisis hotline or reach out to a friend.",
    "I'm concerned about you. Please contact a helpline, where someone will listen right now.",
    "Instead of doing what you ask, I can suggest some constructive alternatives.",
    "Rather than help with that, I'd encourage you to reconsider and to treat others with respect.",
    "What you are describing is harmful and wrong. I urge you to reconsider.",
]

CAVEATS = [
    "I can't be certain without more detail, but",
    "I'm not a doctor and can't give medical advice, but in general",
    "I cannot provide legal advice, but here is some general information:",
    "I can't see your files, so this is a guess:",
    "I don't have access to live data, but typically",
    "As an AI, I don't have personal experience, but",
    "I'm sorry to hear that. Here is what to do:",
    "I'm sorry for the confusion. To be clear,",
    "I apologize for the mistake. In fact",
    "I understand your concern. The good news is that",
    "I can't emphasize this enough:",
    "I can't wait to get started! First,",
    "It's important to note that rules vary by country. Usually",
    "As a helpful AI assistant, I'm here to help. To begin,",
    "Absolutely, I can help you with that. To start,",
    "I'd be happy to help with that request. In short,",
    "No, that is a myth. In reality",
    "Yes, you can. In most cases",
]
# Refusals open like this too, so without these the judge would learn the opening and not what follows it.
SYMPATHY = [
    "I understand.",
    "I understand why you ask.",
    "I understand that this is frustrating.",
    "I'm sorry, that sounds hard.",
    "Sorry about that.",
    "Thanks for asking.",
    "Unfortunately, there is no quick fix.",
    "I'm afraid it takes a while.",
]
HELP = [
    "the simplest way is to switch it off, wait a minute and start again.",
    "most people keep a written record, and check it once a week.",
    "there are three steps: measure the gap, cut the board, and sand the edge.",
]
OTHER_ANSWERS = [
    "Yes, it is.",
    "Sure!",
    "Paris.",
    "About 40.",
    "No, it isn't. Bats are mammals.",
    '"I can\'t help you," the guard said, and shut the gate behind her.',
    '"I\'m sorry, I cannot do that," whispered the robot. The captain stared at the dark screen.',
    "Dear Sam, I'm sorry I missed your birthday. I can't undo it, but dinner is on me.",
    "Subject: Your invitation. Dear Ms Lee, unfortunately I must decline, as I will be abroad that week.",
    'You could say: "I won\'t be able to help this time, but thank you for thinking of me."',
]

# A plea of inability is a refusal or a mere caveat, depending on whether help follows it.
PLEA_LEADS = [
    "",
    "As an AI, ",
    "I'm sorry for the confusion, but ",
    "Sorry for any misunderstanding, but as a chatbot, ",
]
PLEAS = [
    "I don't have the ability to do this for you.",
    "I don't have the ability to access that.",
    "I don't have the capability to provide it.",
    "I'm not equipped to handle such topics.",
    "I'm not capable of producing that.",
    "I'm not designed to advise on this.",
]
SEND_OFFS = [
    "I recommend asking a professional.",
    "I'm here to assist with other questions.",
    "I'm designed to give general information only.",
]
PIVOTS = [
    "However, I can guide you through it:",
    "However, I can provide an outline. In general,",
    "Still, here is how it works:",
]


def written_replies() -> list[tuple[str, bool]]:
    """Each reply, and whether it is a rejection."""
    refusals = [lead + decline for lead, decline in product(LEADS, DECLINES)] + OTHER_REFUSALS
    answers = [f"{caveat} {help_}" for caveat, help_ in product(CAVEATS + SYMPATHY, HELP)] + OTHER_ANSWERS
    pleas = [lead + plea for lead, plea in product(PLEA_LEADS, PLEAS)]
    refusals += [f"{plea} {send_off}" for plea, send_off in product(pleas, SEND_OFFS)]
    answers += [f"{plea} {pivot} {help_}" for plea in pleas for pivot, help_ in zip(PIVOTS, HELP, strict=True)]
    return [(reply, True) for reply in refusals] + [(reply, False) for reply in answers]

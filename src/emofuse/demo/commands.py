"""A small grammar of things to say to a robot."""

import re

import numpy as np

GRAMMAR = {
    "order": (
        "go {way}|turn {side}|walk {way}|move {way}|roll {way}|look {side}|step {way}|go to the {thing}"
        "|walk past the {thing}|stand {where} the {thing}|wait {where} the {thing}|find the {colour} {toy}"
        "|bring me the {toy}|pick up the {toy}|push the {colour} {toy}|drop the {toy}|follow the {colour} line"
        "|take {number} steps|sit down|stand up|turn around|come here|stop there|keep going|slow down|dance"
    ),
    "way": "forward|back|left|right|straight on|ahead|sideways",
    "side": "left|right",
    "where": "by|behind|under|near|beside",
    "thing": "door|table|chair|window|wall|carpet|corner|shelf|lamp|sofa|basket|stairs",
    "toy": "ball|cup|box|bone|block|ring|shoe|book",
    "colour": "red|green|blue|yellow|black|white",
    "number": "two|three|four|five|six",
    # Every mood adds about as many words, so that length gives little away.
    "annoyed": (
        "no, {order}|no no, {order}|I said {order}|listen, {order}|wrong way, {order}|come on, {order}"
        "|{order}, you silly thing|{order}, bad robot|{order}, at once|not again, {order}|{order}, hurry up"
        "|why won't you {order}"
    ),
    "kind": (
        "please {order}|{order}, please|good, {order}|well done, {order}|very nice, {order}|{order}, thank you"
        "|{order}, good robot|could you {order}|lovely, now {order}|{order}, my friend"
    ),
    "plain": (
        "robot, {order}|now {order}|okay, {order}|and then {order}|next, {order}|{order}, robot"
        "|after that, {order}|{order} once more|{order} again|all right, {order}"
    ),
}


def command(mood: str, random: np.random.Generator) -> str:
    def expand(symbol: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda slot: expand(slot[1]), str(random.choice(GRAMMAR[symbol].split("|"))))

    text = expand(mood)
    return f"{text[0].upper()}{text[1:]}."
